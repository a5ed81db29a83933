"""ZIM, the offline format that Kiwix reads."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from webfold import __version__
from webfold.export import html
from webfold.export.artwork import icon_png
from webfold.export.book import STYLESHEET, Book, href, link, provenance
from webfold.export.book_details import Details
from webfold.export.layout import Layout, lay_out
from webfold.export.names import SUMMARY, name_for
from webfold.export.zim_packer import ADD_ENTRY, ADD_REDIRECT, Send, packing
from webfold.options import Options
from webfold.store.finished import FinishedSite, MediaFile
from webfold.terminal import counted, one_line

CONTENTS = f"{SUMMARY}.html"
ICON_SIZE = 48
TAG_OR_SAMPLE_LINK = re.compile(r'<[^<>"]*(?:"[^"]*"[^<>"]*)*>|(\b(?:href|src) *)=')

type Place = tuple[int, str, str]  # A page's id, name and title.


def write(site: FinishedSite, path: Path, options: Options) -> None:
    details = Details.of(site, "zim", options)
    with lay_out(site) as layout, packing(path, CONTENTS, details.language, compress=not options.no_compress) as send:

        def add_image(name: str, file: MediaFile) -> None:
            send(ADD_ENTRY, name, file.type, file.data)

        book = Book(layout, path_of, add_image, ("PNG", "JPEG", "GIF", "WEBP"), options.images != "remote")
        describe(send, details, site.seed)
        send(ADD_ENTRY, STYLESHEET, "text/css", html.stylesheet())
        write_contents(book, details, contents := path.with_name("contents.html"))
        searchable = False  # The contents name every page, and would turn up in every search.
        send(ADD_ENTRY, CONTENTS, "text/html", contents, details.full_title, searchable)
        for before, place, after in with_neighbours(layout):
            add_page(send, book, details, place, turning_links(place, before, after))


def path_of(page_id: int, name: str) -> str:
    return f"{name}.html"


def describe(send: Send, details: Details, seed: str) -> None:
    metadata = {
        "Name": f"{re.sub(r'[^\w.-]+', '-', details.name.lower())}_{details.language_tag}_all",
        "Title": details.title,
        "Description": details.description,
        "Language": details.language,
        "Creator": details.creator,
        "Publisher": "webfold",
        "Date": details.date.isoformat(),
        "Scraper": f"webfold {__version__}",
        "Tags": "_ftindex:yes;_videos:no",
        **({} if seed.startswith("file:") else {"Source": seed}),
    }
    for name, value in metadata.items():
        send("add_metadata", name, value)
    send("add_illustration", ICON_SIZE, icon_png(details.icon, ICON_SIZE))


def write_contents(book: Book, details: Details, path: Path) -> None:
    before, after = html.frame(details.full_title, lang=details.language_tag, stylesheet_href=STYLESHEET)
    size = f"{counted(len(book.layout.site), 'page')} from {html.text(details.name)}, {details.date}"
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{before}<h1>{html.text(details.full_title)}</h1>\n<p>{html.text(details.description)}</p>\n")
        file.writelines(chain([f'<p class="source">{size}</p>\n<nav>'], book.contents(CONTENTS), ["</nav>", after]))


def with_neighbours(layout: Layout) -> Iterator[tuple[Place | None, Place, Place | None]]:
    before = place = None
    for after in chain(layout.pages(), [None]):
        if place:
            yield before, place, after
        before, place = place, after


def turning_links(place: Place, before: Place | None, after: Place | None) -> str:
    neighbours = ((before, "prev", "← Previous"), (after, "next", "Next →"))  # Titles here would mislead the search.
    return "".join(link(path_of(*to[:2]), path_of(*place[:2]), label, rel) for to, rel, label in neighbours if to)


def add_page(send: Send, book: Book, details: Details, place: Place, turning: str) -> None:
    page_id, name, title = place
    page, path = book.layout.site.page(page_id), path_of(page_id, name)
    body = (
        f"<header>{link(CONTENTS, path, details.title)}</header>\n{book.body(*place)}\n"
        f'<footer><p class="turn">{turning}</p>{provenance(page)}</footer>'
    )
    text = html.document(title, body, lang=page.lang or details.language_tag, stylesheet_href=href(STYLESHEET, path))
    send(ADD_ENTRY, path, "text/html", without_sample_links(text), one_line(title))
    for alias in page.aliases:
        if book.layout.claim(other := name_for(alias, book.layout.home)):
            send(ADD_REDIRECT, path_of(page_id, other), one_line(title), path)


def without_sample_links(page: str) -> str:
    """zimcheck takes `href="x"` in a code sample for a link, unless the equals sign is written as a reference."""
    return TAG_OR_SAMPLE_LINK.sub(lambda found: f"{found[1]}&#61;" if found[1] else found[0], page)
