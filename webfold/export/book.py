"""The pages of a book, which ZIM and EPUB both hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote

from w3lib.url import parse_data_uri

from webfold.export import html
from webfold.export.book_images import book_image
from webfold.export.layout import Layout
from webfold.export.names import MEDIA, relative
from webfold.export.prose import under_title
from webfold.markdown.escape import plain_line
from webfold.packing import digest
from webfold.page import Page
from webfold.store.finished import MediaFile

STYLESHEET = f"{MEDIA}/style.css"


@dataclass
class Book:
    layout: Layout
    path_of: Callable[[int, str], str]  # A page's path in the book, from its id and name.
    add_image: Callable[[str, MediaFile], None]  # Called once for each image, with its path in the book.
    image_formats: tuple[str, ...]
    with_images: bool
    xml: bool = False
    images: dict[bytes, str | None] = field(default_factory=dict)

    def body(self, page_id: int, name: str, title: str) -> str:
        path = self.path_of(page_id, name)
        markdown = under_title(self.layout.site.draft(page_id), title).render(
            link=partial(self._link, source=path),
            image=partial(self._image, source=path),
            anchor=self.layout.anchors_to_write(page_id, plain_id),
        )
        return html.article(markdown, xml=self.xml)

    def contents(self, source: str) -> Iterator[str]:
        """Nested lists of every page, for the file at `source`."""
        items = (
            (
                level,
                f"<span>{html.text(title)}</span>"
                if page_id is None
                else link(self.path_of(page_id, name), source, title),
            )
            for level, title, page_id, name in self.layout.contents()
        )
        return html.nested_list(items)

    def _link(self, url: str, source: str) -> str:
        if not (landing := self.layout.landing(url)):
            return url
        path, fragment = self.path_of(landing.id, landing.name), landing.anchor and f"#{plain_id(landing.anchor)}"
        return fragment if fragment and path == source else href(path, source) + fragment

    def _image(self, url: str, source: str) -> str | None:
        embedded = url.startswith("data:")
        name = url if embedded else self.with_images and self.layout.site.media_name(url)
        if not name:
            return url
        if (key := digest(name.encode())) not in self.images:
            self.images[key] = self._add(embedded_bytes(url) if embedded else self.layout.site.media_file(name).data)
        if path := self.images[key]:
            return href(path, source)
        return None if embedded else url

    def _add(self, data: bytes) -> str | None:
        if (key := digest(data)) not in self.images:
            file = book_image(data, self.image_formats)
            self.images[key] = file and f"{MEDIA}/{file.name}"
            if file:
                self.add_image(f"{MEDIA}/{file.name}", file)
        return self.images[key]


def embedded_bytes(data_uri: str) -> bytes:
    try:
        return parse_data_uri(data_uri).data
    except ValueError:
        return b""


def plain_id(anchor: str) -> str:
    """An id that needs no escaping in a link, since readers differ on that. Distinct anchors keep distinct ids."""
    return quote(anchor, safe="").replace("~", "%7E").replace("%", "~")


def href(path: str, source: str) -> str:
    return quote(relative(path, source))


def link(path: str, source: str, label: str, rel: str = "") -> str:
    shown = html.text(plain_line(label) or path)
    return f'<a href="{href(path, source)}"{rel and f' rel="{rel}"'}>{shown}</a>'


def provenance(page: Page) -> str:
    """A line that says where and when the page was read."""
    url = None if page.source else html.strict_url(page.url)
    place = f'<a href="{html.text(url)}">{html.text(url)}</a>' if url else html.text(page.url.rpartition("/")[2])
    return f'<p class="source">From {place}, {html.text(page.fetched[:10])}</p>'
