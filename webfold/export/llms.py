"""`llms.txt` and `llms-full.txt`, after the convention at llmstxt.org."""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise

from webfold.export.layout import Item, Layout
from webfold.export.prose import about, as_section, markdown_link
from webfold.markdown.draft import escape_text
from webfold.store.finished import FinishedSite

END = Item(0, "", None, "")


def heading(site: FinishedSite) -> str:
    facts = about(site)
    return f"# {escape_text(facts.title)}\n\n> {escape_text(facts.description or f'The pages of {facts.name}.')}\n"


def index(layout: Layout) -> Iterator[str]:
    """The site's name and summary, the pages that are in no section, then a flat list of links for each section."""
    yield heading(layout.site)
    section_level = int(sum(item.level == 0 for item in layout.contents()) == 1)

    def items(*, lone: bool) -> Iterator[Item]:
        for item, following in pairwise(chain(layout.contents(), [END])):
            if lone == (item.level < section_level or max(item.level, following.level) <= section_level):
                yield item

    for number, item in enumerate(items(lone=True)):
        yield "\n## Pages\n\n" * (number == 0) + entry(layout, item)
    for item in items(lone=False):
        yield f"\n## {escape_text(item.title)}\n\n" * (item.level == section_level) + entry(layout, item)


def entry(layout: Layout, item: Item) -> str:
    if item.id is None:
        return ""
    note = escape_text(layout.site.page(item.id).excerpt or "")
    return f"- {markdown_link(item.title, item.name + '.md')}{note and ': '}{note}\n"


def full_text(layout: Layout, image: Callable[[str], str], place: str) -> Iterator[str]:
    """Every page under its title and address. Links stay absolute, so any part can be quoted alone."""
    yield heading(layout.site)
    for page_id, _, title in layout.pages():
        section = as_section(layout.site.draft(page_id), title, layout.url(page_id))
        yield "\n---\n\n" + section.render(image=image, place=place)
