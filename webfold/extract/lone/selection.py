"""From the passages that look like content to a selection that reads well: a title, no holes, nothing half kept."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress
from operator import mul

from webfold.extract.lone.chrome import chrome_around
from webfold.extract.lone.cues import role_mask
from webfold.extract.lone.features import Features
from webfold.extract.lone.passages import HEADINGS, Box, Layout

LISTS = frozenset(("ul", "ol", "dl"))
TABLES = frozenset(("table", "tbody"))
WRITING = frozenset(("p", "pre", "table", "blockquote", "figure", "details", "section", *LISTS, *HEADINGS))
LABELS = frozenset(("caption", "dt", "summary", *HEADINGS))
EXHIBIT_NAME = re.compile(
    r"\b(?:math|katex|MathJax|equation|admonition|callout|footnotes?|tabpanel|tablist|tabbed)(?![a-z])"
)
SPEAKER = role_mask("speaker")
SPEAKER_BYTES = range(3, 60)
SHORTEST_SENTENCE_BYTES = 40
PARAGRAPH_BYTES = 150
MOST_CAPTION_PASSAGES = 2
NEARLY_ALL = 0.8
DOUBTFUL = 0.2
RULED_OUT = 0.05


class Selection:
    def __init__(self, layout: Layout, features: Features) -> None:
        self.layout = layout
        self.passages = layout.passages
        self.sizes = features.sizes
        self.title, self.in_title = features.title, features.in_title
        self.chrome = chrome_around(layout, features.names.own_roles)
        self.roles = features.names.own_roles
        self.kept = [False] * len(self.passages)
        self.chances = [DOUBTFUL] * len(self.passages)
        self.children: list[list[Box]] = [[] for _ in layout.boxes]
        for box in layout.boxes:
            if box.parent is not None:
                self.children[box.parent.index].append(box)

    def keep_likely(self, chances: list[float], threshold: float) -> None:
        self.chances = chances
        self.kept = [chance >= threshold for chance in chances]

    def keep_all_of(self, box: Box) -> None:
        """But for the chrome in it. Chrome around it is overruled."""
        outermost = box.index if box.parent is None else box.parent.index
        for index in range(box.start, box.stop):
            chrome = self.chrome[index]
            self.kept[index] |= chrome is None or chrome.index <= outermost

    def keep_around(self, found: Sequence[int]) -> None:
        """Keep the box that holds these passages, and its fellows if it is one section of several."""
        found = [index for index in found if self.chrome[index] is None] or found
        first, last = (min(found), max(found)) if found else (0, len(self.kept) - 1)
        region = [box for box in self.layout.boxes if box.start <= first and last < box.stop][-1]
        while (parent := region.parent) is not None and region.tag not in ("main", "article"):
            name = _name(region)
            has_fellows = name[1] and sum(_name(box) == name for box in self.children[parent.index]) > 1
            is_part = has_fellows or region.tag in WRITING or region.tag in ("li", "dd")
            if not is_part and self.layout.size(region) < NEARLY_ALL * self.layout.size(parent):
                break
            region = parent
        self.keep_all_of(region)
        for index in found:
            self.kept[index] = True

    def mended(self) -> list[bool]:
        """Whether to keep each passage. A page that seems to have no content keeps everything."""
        if not any(self.kept):
            return [True] * len(self.kept)
        self._keep_title()
        self._keep_like_paragraphs()
        self._fill_regions()
        self._close_gaps()
        self._keep_exhibits()
        self._keep_labels()
        self._keep_speakers()
        return self.kept

    def _keep_title(self) -> None:
        """The title heading, unless it is the site's name."""
        title = self.passages[self.title]
        if title.box.tag not in HEADINGS:
            return
        headings = [at for at, passage in enumerate(self.passages) if self.kept[at] and passage.box.tag in HEADINGS]
        has_rival = any(self.in_title[at] or self.passages[at].box.tag == "h1" for at in headings)
        if self.chrome[self.title] is None:
            self.kept[self.title] |= bool(self.in_title[self.title]) or not has_rival
        else:
            self.kept[self.title] |= not title.linked and not has_rival

    def _keep_like_paragraphs(self) -> None:
        """Paragraphs marked up just as the kept ones are. The scorer tires towards the end of a long page."""
        boxes = {index: self.passages[index].box for index, size in enumerate(self.sizes) if size > PARAGRAPH_BYTES}
        kinds = {index: (_name(box), box.parent and _name(box.parent)) for index, box in boxes.items()}
        kept_kinds = Counter(kind for index, kind in kinds.items() if self.kept[index])
        for index, kind in kinds.items():
            self.kept[index] |= kept_kinds[kind] > 1 and self._is_possible(index, RULED_OUT)

    def _fill_regions(self) -> None:
        """Where nearly all of a box is kept, what lies between needs evidence against it."""
        totals = [0, *accumulate(map(mul, self.sizes, self.kept, strict=True))]
        done = 0
        for box in self.layout.boxes:
            if box.start >= done and totals[box.stop] - totals[box.start] >= NEARLY_ALL * self.layout.size(box):
                done = box.stop
                held = [index for index in range(box.start, box.stop) if self.kept[index]]
                for index in range(held[0], held[-1]):
                    self.kept[index] |= self._is_possible(index, DOUBTFUL)

    def _close_gaps(self) -> None:
        """Restore the items missing from a list or table, and the writing among kept pieces of writing."""
        counts = [0, *accumulate(self.kept)]
        for box, children in zip(self.layout.boxes, self.children, strict=True):
            if len(children) < 2 or not 0 < counts[box.stop] - counts[box.start] < box.stop - box.start:
                continue
            is_held = [counts[child.stop] > counts[child.start] for child in children]
            for at in _run_of(box, children, is_held):
                if not is_held[at]:
                    self.keep_all_of(children[at])

    def _keep_exhibits(self) -> None:
        """Code, formulas, tables, call-outs, tabs and figures in the content or right beside it."""
        first, last = self._span()
        for box in self.layout.boxes:
            start = box.start
            if start > last + 1 or box.stop < first or self.kept[start] or self.chrome[start] is not None:
                continue
            get = box.element.get
            if box.tag in ("pre", "math"):
                self.kept[start] = True
            elif box.tag == "table" and self.passages[start].whole:
                self.kept[start] = first < start < last or self.chances[start] >= DOUBTFUL
            elif (start > first and EXHIBIT_NAME.search(f"{get('class')} {get('role')}")) or (
                box.images and box.stop - start <= MOST_CAPTION_PASSAGES and self._is_figure(box)
            ):
                self.keep_all_of(box)

    def _keep_labels(self) -> None:
        first, last = self._span()
        for index in reversed(range(max(first - 1, 0), last)):
            is_label = self.passages[index].box.tag in LABELS and self.chrome[index] is None
            self.kept[index] |= is_label and self.kept[index + 1]
        for index in range(first + 1, last):  # What a sentence that ends in a colon leads up to.
            is_sentence = self.kept[index - 1] and self.sizes[index - 1] > SHORTEST_SENTENCE_BYTES
            if is_sentence and self.passages[index - 1].text.endswith(":"):
                self.kept[index] |= self.chrome[index] is None

    def _keep_speakers(self) -> None:
        """In a thread, the name before each post, without which the posts would run together."""
        names = {box.start for box in self.layout.boxes if self.roles[box.index] & SPEAKER}
        speakers, waiting = [], None
        for index in range(self.title + 1, len(self.kept)):
            if self.kept[index] and waiting is not None:
                speakers.append(waiting)
                waiting = None
            elif waiting is None and index in names and not self.kept[index] and self.sizes[index] in SPEAKER_BYTES:
                waiting = index
        if len(speakers) > 1:
            for index in speakers:
                self.kept[index] = True

    def _is_figure(self, box: Box) -> bool:
        before, after = box.start > 0 and self.kept[box.start - 1], any(self.kept[box.stop : box.stop + 1])
        if box.tag == "figure":
            return before or after
        return before and after and all(passage.linked < 0.5 for passage in self.passages[box.start : box.stop])

    def _is_possible(self, index: int, least_chance: float) -> bool:
        return self.chrome[index] is None and self.chances[index] >= least_chance

    def _span(self) -> tuple[int, int]:
        return self.kept.index(True), len(self.kept) - 1 - self.kept[::-1].index(True)


def _run_of(box: Box, children: Sequence[Box], is_held: Sequence[bool]) -> Sequence[int]:
    """The children that read as one run with those that are held."""
    held = list(compress(range(len(children)), is_held))
    if box.tag in LISTS and 2 * len(held) >= len(children):
        return range(len(children))
    if box.tag in LISTS or box.tag in TABLES:  # The first and last rows of a layout table are often chrome.
        return range(held[0], held[-1]) if held else ()
    if not any(children[at].tag in WRITING for at in held):
        return ()
    first, last = held[0], held[-1]
    while first and _is_plain_writing(children[first - 1]):
        first -= 1
    while last + 1 < len(children) and _is_plain_writing(children[last + 1]):
        last += 1
    return [at for at in range(first, last + 1) if children[at].tag in WRITING]


def _is_plain_writing(box: Box) -> bool:
    return box.tag in WRITING and box.element.get("class") is None


def _name(box: Box) -> tuple[str, str | None]:
    return box.tag, box.element.get("class")
