"""ZIM, the offline format that Kiwix reads."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from libzim.writer import Compression, ContentProvider, Creator, FileProvider, Hint, Item, StringProvider

from webfold import __version__
from webfold.export import html
from webfold.export.artwork import icon_png
from webfold.export.book import STYLESHEET, Book, href, link, provenance
from webfold.export.book_details import Details
from webfold.export.layout import Layout, lay_out
from webfold.export.names import SUMMARY, name_for
from webfold.options import Options
from webfold.store.finished import FinishedSite, MediaFile
from webfold.terminal import counted, one_line

CONTENTS = f"{SUMMARY}.html"
ICON_SIZE = 48
MOST_WORKERS = 2  # Each one's compressor takes about 100 MB.
TAG_OR_SAMPLE_LINK = re.compile(r'<[^<>"]*(?:"[^"]*"[^<>"]*)*>|(\b(?:href|src) *)=')

type Place = tuple[int, str, str]  # A page's id, name and title.


class Entry(Item):  # type: ignore[misc]
    def __init__(self, path: str, type: str, content: str | bytes | Path, title: str = "") -> None:
        super().__init__()
        self.path, self.type, self.content, self.title = path, type, content, one_line(title)
        if isinstance(content, Path):  # The contents name every page, and would turn up in every search.
            self.get_indexdata = lambda: None

    def get_path(self) -> str:
        return self.path

    def get_title(self) -> str:
        return self.title

    def get_mimetype(self) -> str:
        return self.type

    def get_contentprovider(self) -> ContentProvider:
        return FileProvider(self.content) if isinstance(self.content, Path) else StringProvider(self.content)

    def get_hints(self) -> dict[Hint, int]:
        return {Hint.FRONT_ARTICLE: self.type == "text/html"}


def write(site: FinishedSite, path: Path, options: Options) -> None:
    details = Details.of(site, "zim", options)
    creator = Creator(path).config_indexing(True, details.language).set_mainpath(CONTENTS)
    creator.config_nbworkers(min(os.process_cpu_count() or 1, MOST_WORKERS))
    creator.config_compression(Compression.none if options.no_compress else Compression.zstd)

    def add_image(name: str, file: MediaFile) -> None:
        creator.add_item(Entry(name, file.type, file.data))

    with lay_out(site) as layout, running(creator):
        book = Book(layout, path_of, add_image, ("PNG", "JPEG", "GIF", "WEBP"), options.images != "remote")
        describe(creator, details, site.seed)
        creator.add_item(Entry(STYLESHEET, "text/css", html.stylesheet()))
        write_contents(book, details, contents := path.with_name("contents.html"))
        creator.add_item(Entry(CONTENTS, "text/html", contents, details.full_title))
        for before, place, after in with_neighbours(layout):
            add_page(creator, book, details, place, turning_links(place, before, after))


@contextlib.contextmanager
def running(creator: Creator) -> Iterator[None]:
    """libzim reports its last steps on standard output, which is kept for data, and its failures as RuntimeError."""
    try:
        with contextlib.ExitStack() as quiet, creator:
            try:
                yield
            finally:
                quiet.enter_context(standard_output_discarded())
    except RuntimeError as error:
        raise OSError(one_line(str(error))[:200]) from error


@contextlib.contextmanager
def standard_output_discarded() -> Iterator[None]:
    sys.stdout.flush()
    with open(os.devnull, "wb") as nowhere, open(os.dup(1), "wb") as original:
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 1)


def path_of(page_id: int, name: str) -> str:
    return f"{name}.html"


def describe(creator: Creator, details: Details, seed: str) -> None:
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
        creator.add_metadata(name, value)
    creator.add_illustration(ICON_SIZE, icon_png(details.icon, ICON_SIZE))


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


def add_page(creator: Creator, book: Book, details: Details, place: Place, turning: str) -> None:
    page_id, name, title = place
    page, path = book.layout.site.page(page_id), path_of(page_id, name)
    body = (
        f"<header>{link(CONTENTS, path, details.title)}</header>\n{book.body(*place)}\n"
        f'<footer><p class="turn">{turning}</p>{provenance(page)}</footer>'
    )
    text = html.document(title, body, lang=page.lang or details.language_tag, stylesheet_href=href(STYLESHEET, path))
    creator.add_item(Entry(path, "text/html", without_sample_links(text), title))
    for alias in page.aliases:
        if book.layout.claim(other := name_for(alias, book.layout.home)):
            creator.add_redirection(path_of(page_id, other), one_line(title), path, {Hint.FRONT_ARTICLE: False})


def without_sample_links(page: str) -> str:
    """zimcheck takes `href="x"` in a code sample for a link, unless the equals sign is written as a reference."""
    return TAG_OR_SAMPLE_LINK.sub(lambda found: f"{found[1]}&#61;" if found[1] else found[0], page)
