"""One Markdown file: the contents, then each page as a section."""

from functools import partial
from pathlib import Path

from webfold.export.layout import Layout, lay_out
from webfold.export.media import image_source
from webfold.export.names import as_fragment
from webfold.export.prose import about, as_section, contents_list, link_numbers, place_of
from webfold.markdown.draft import anchor_tags, escape_text
from webfold.options import Options
from webfold.store.finished import FinishedSite

MOST_REMEMBERED_TARGETS = 50_000


class LinkNumbers(dict[str, int]):
    """Numbers for reference-style links. It can forget targets, which then get new numbers, to keep memory flat."""

    forgotten = 0

    def __len__(self) -> int:
        return self.forgotten + super().__len__()

    def trim(self) -> None:
        if super().__len__() > MOST_REMEMBERED_TARGETS:
            self.forgotten = len(self)
            self.clear()


def write(site: FinishedSite, path: Path, options: Options) -> None:
    numbers = None if link_numbers(options) is None else LinkNumbers()
    place = place_of(site, options.out or "-")  # An output with no path of its own lies in the current folder.
    with lay_out(site) as layout, path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"# {escape_text(about(site).title)}\n\n## Contents\n\n")
        file.writelines(contents_list(layout, lambda name: as_fragment(anchor_id(name))))
        for page_id, name, title in layout.pages():
            markdown = as_section(site.draft(page_id), title, layout.url(page_id)).render(
                link=partial(link_target, layout),
                image=partial(image_source, site, mode=options.images),
                anchor=layout.anchors_to_write(page_id, partial(anchor_id, name)),
                demote=1,
                references=numbers,
                place=place,
            )
            file.write(f"\n---\n\n{anchor_tags((name,), anchor_id)}\n\n{markdown}")
            if numbers is not None:
                numbers.trim()


def anchor_id(name: str, anchor: str = "") -> str:
    """No name and no heading's own id holds a colon, so these clash with neither."""
    return f"page:{name}:{anchor}" if anchor else f"page:{name}"


def link_target(layout: Layout, url: str) -> str:
    landing = layout.landing(url)
    return as_fragment(anchor_id(landing.name, landing.anchor)) if landing else url
