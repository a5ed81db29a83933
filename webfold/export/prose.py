"""Pieces that several formats share: the contents as Markdown, a page under its title, and the site's own name."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from webfold.export.layout import Layout
from webfold.markdown.draft import HEADING, Draft, destination, escape_text, mark
from webfold.markdown.escape import plain_line
from webfold.options import Options
from webfold.store.finished import FinishedSite
from webfold.urls import host

OPENING_CHARACTERS = 200  # Room for anchors, a logo or a date above a page's own title.


class About(NamedTuple):
    name: str  # The host, or the name of a local folder.
    title: str
    description: str
    author: str


def about(site: FinishedSite) -> About:
    """What the home page says of the site."""
    home = next(site.pages(), None)
    name = plain_line(host(site.seed) or unquote(site.seed.rstrip("/").rpartition("/")[2])) or "site"
    if home is None:
        return About(name, name, "", name)
    title = plain_line(home.title or "") or plain_line(home.site_name or "") or name
    description = plain_line(home.metadata.get("description") or home.excerpt or "")
    return About(name, title, description, plain_line(home.site_name or home.byline or "") or name)


def place_of(site: FinishedSite, path: str) -> str:
    """What `Draft.render` takes as `place`, for the file at this path. Only saved pages link to files on this disk."""
    return Path(path).expanduser().resolve().as_uri() if site.seed.startswith("file:") else ""


def link_numbers(options: Options) -> dict[str, int] | None:
    """What `Draft.render` takes as `references`, for one file."""
    return {} if options.links == "reference" else None


def markdown_link(title: str, target: str) -> str:
    label = escape_text(f"a {plain_line(title) or target}")[2:]  # It opens no line, so `1.` needs no backslash.
    return f"[{label}]({destination(target)})"


def contents_list(layout: Layout, target: Callable[[str], str]) -> Iterator[str]:
    """The lines of a nested list of every page. `target` turns a page's name into a link's target."""
    for level, title, page_id, name in layout.contents():
        yield f"{'  ' * level}- {escape_text(title) if page_id is None else markdown_link(title, target(name))}\n"


def under_title(draft: Draft, title: str) -> Draft:
    """The draft with a level-1 heading at its top: its own if it has one there, or else the title."""
    has_own = mark(HEADING, 0) in draft.text[:OPENING_CHARACTERS] and draft.outline[0].level == 1
    return draft if has_own else draft.titled(title)


def as_section(draft: Draft, title: str, url: str) -> Draft:
    """A page as one of many in a file: it opens with a heading, and then says where it is from."""
    opening = draft.text.partition(mark(HEADING, 0))[0].split("\0")[::2]
    draft = draft.titled(title) if "".join(opening).strip() else under_title(draft, title)
    heading, _, rest = draft.text.partition("\n")
    source = f"Source: <{destination(url).replace('\\', '')}>"
    return replace(draft, text=f"{heading}\n\n{source}\n\n{rest.lstrip('\n')}")
