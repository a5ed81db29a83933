"""The page that `crawl --report` writes: each layout, the blocks folded from it, and samples with those shaded."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from lxml import etree
from markupsafe import Markup

from webfold.export.atomic import replacing
from webfold.export.shading import excerpt, selector_of, shaded
from webfold.extract.document import Element, parse
from webfold.extract.fold import FoldedBlock, mark
from webfold.extract.runs import UNREAD, text_of
from webfold.extract.template import Template
from webfold.terminal import counted, one_line

MOST_LAYOUTS = 30
MOST_BLOCKS = 60  # For each layout, as are the next three.
FEWEST_SAMPLES = 2
MOST_SAMPLES = 4
MOST_LISTED = 8
LARGEST_SAMPLE = 400_000  # Bytes of HTML without its scripts and styles.
ALONE, OTHERS = "alone", "others"


@dataclass(slots=True)
class Row:
    """The blocks of a layout that look alike and were folded for one reason."""

    selector: str
    reason: str
    text: str
    pages: int = 0
    varies: bool = False


@dataclass(slots=True)
class Layout:
    pages: int = 0
    text: int = 0
    folded: int = 0
    regions: Counter[str] = field(default_factory=Counter)
    urls: list[str] = field(default_factory=list)
    rows: dict[tuple[str, str], Row] = field(default_factory=dict)
    samples: dict[str, Markup] = field(default_factory=dict)
    shown: set[tuple[str, str]] = field(default_factory=set)  # The rows that some sample shows.

    def add(self, url: str, body: Element, region: Element, blocks: list[FoldedBlock]) -> None:
        self.pages += 1
        self.text += len(text_of(body))
        self.folded += sum(len(text_of(block.element)) for block in blocks)
        if (selector := selector_of(region)) in self.regions or len(self.regions) < MOST_BLOCKS:
            self.regions[selector] += 1
        if len(self.urls) < MOST_LISTED:
            self.urls.append(url)
        rows = {(selector_of(block.element), block.reason): block for block in blocks}
        for key, block in rows.items():
            text = excerpt(block.element)
            if key in self.rows or len(self.rows) < MOST_BLOCKS:
                row = self.rows.setdefault(key, Row(*key, text))
                row.pages += 1
                row.varies |= text != row.text
        wanted = len(self.samples) < (FEWEST_SAMPLES if self.shown.issuperset(rows) else MOST_SAMPLES)
        if wanted and len(etree.tostring(body)) <= LARGEST_SAMPLE:
            self.samples[url] = shaded(body, blocks)
            self.shown.update(rows)


def write_report(path: Path, template: Template, pages: Callable[[], Iterable[tuple[str, bytes, bytes]]]) -> None:
    """`pages` yields each page's URL, outline and HTML in UTF-8."""
    layouts = _survey(template, pages())
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"counted": counted, "one_line": one_line}
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    ordered = sorted(layouts.items(), key=lambda item: (item[0] == ALONE, item[0] == OTHERS, -item[1].pages))
    html = environment.from_string(source).render(
        layouts=ordered, everything=layouts.values(), ALONE=ALONE, OTHERS=OTHERS
    )
    with replacing(path) as written:
        written.write_text(html, encoding="utf-8", errors="replace")


def _survey(template: Template, pages: Iterable[tuple[str, bytes, bytes]]) -> dict[int | str, Layout]:
    layouts: dict[int | str, Layout] = {}
    for url, outline, html in pages:
        plan, root = template.plan(outline), parse(html)
        etree.strip_elements(root, *UNREAD, with_tail=False)
        key = (
            ALONE
            if not plan.known
            else plan.layout
            if plan.layout in layouts or len(layouts) < MOST_LAYOUTS
            else OTHERS
        )
        region, blocks = mark(root, plan)
        layouts.setdefault(key, Layout()).add(url, next(root.iterchildren("body")), region, blocks)
    return layouts
