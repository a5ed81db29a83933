"""What the reader shows: a store's pages, or a folder's Markdown files, behind one small protocol."""

import contextlib
import mimetypes
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol
from urllib.parse import quote, unquote

from webfold.errors import PageError, UsageError
from webfold.export.layout import Layout, lay_out
from webfold.export.names import MEDIA, as_fragment
from webfold.markdown.reading import plain_text
from webfold.options import Options
from webfold.retrieve.cache import Report
from webfold.retrieve.corpus import folder_index, store_index, store_state
from webfold.retrieve.documents import read_bytes, text_of, titled_markdown
from webfold.retrieve.files import documents_under, kind_of
from webfold.retrieve.index import Index
from webfold.retrieve.stored import finished_site
from webfold.store.database import FOLDER_STORE, Store, store_in
from webfold.urls import host

PAGES = "/page/"
SUMMARY_LINE = re.compile(r"^( *)[-*] (?:\[(.*)\]\(([^()\s]*(?:\([^()\s]*\)[^()\s]*)*)\)|(.+))$", re.MULTILINE)
FIELD = r'\A---\n(?:\w+: .*\n){{0,12}}?{}: "?([^"\n]*)'
TITLE_BYTES = 4000


class Line(NamedTuple):
    """A line of the contents. With no name, it labels the lines under it."""

    level: int
    title: str
    name: str


class Leaf(NamedTuple):
    title: str
    markdown: str
    lang: str | None
    url: str | None


class Shelf(Protocol):
    title: str
    lines: list[Line]

    def is_current(self) -> bool: ...
    def leaf(self, name: str) -> Leaf | None: ...
    def image(self, name: str) -> tuple[str, bytes] | None: ...
    def index(self) -> contextlib.AbstractContextManager[Index]: ...
    def name_of(self, key: str) -> str:
        """The name of the page that the index knows by this key."""


def href(name: str, fragment: str = "", query: str = "") -> str:
    search = f"?q={quote(query, safe='')}" if query else ""
    return PAGES + quote(name, errors="replace") + search + (as_fragment(fragment) if fragment else "")


@contextlib.contextmanager
def open_shelf(path: Path, report: Report) -> Iterator[Shelf]:
    if path.is_dir() and path.name != FOLDER_STORE.parent.name:
        yield FolderShelf(path, report)
        return
    state = store_state(path := store_in(path))
    with Store(path) as store, lay_out(finished_site(store)) as layout:
        yield StoreShelf(layout, state, report)


class StoreShelf:
    def __init__(self, layout: Layout, state: str, report: Report) -> None:
        self.layout, self.site, self.state, self.report = layout, layout.site, state, report
        items = list(layout.contents())
        self.lines = [Line(item.level, item.title, item.name) for item in items]
        self.ids = {item.name: item.id for item in items if item.id is not None}
        self.title = next(self.site.entries()).title or host(layout.home) or self.site.store.path.stem

    def is_current(self) -> bool:
        return store_state(self.site.store.path) == self.state

    def leaf(self, name: str) -> Leaf | None:
        if (page_id := self.ids.get(name)) is None:
            return None
        page = self.site.page(page_id)
        markdown = self.site.draft(page_id).render(link=self._link, image=self._image, anchor=str)
        return Leaf(page.title or name, markdown, page.lang, page.url)

    def _link(self, url: str) -> str:
        if not (landing := self.layout.landing(url)):
            return url
        return href(landing.name, landing.anchor)

    def _image(self, url: str) -> str:
        return href(f"{MEDIA}/{name}") if (name := self.site.media_name(url)) else url

    def image(self, name: str) -> tuple[str, bytes] | None:
        name = name.removeprefix(f"{MEDIA}/")
        if not self.site.store.value("SELECT 1 FROM media_files WHERE name = ?", name):
            return None
        return self.site.media_file(name)[1:]

    def index(self) -> contextlib.AbstractContextManager[Index]:
        return store_index(self.site.store.path, self.report)

    def name_of(self, key: str) -> str:
        return "" if (page_id := self.site.locate(key)) is None else self.layout.name(page_id)


class FolderShelf:
    """Files are read when they are asked for, so an edit shows at once."""

    def __init__(self, folder: Path, report: Report) -> None:
        self.folder, self.report, self.options = folder.resolve(), report, Options()
        self.title, self.state = self.folder.name, self._state()
        self.names = set(documents_under(self.folder, ["markdown"], report))
        if not self.names:
            raise UsageError(f"{folder} holds no Markdown: give a folder or a store that webfold wrote")
        self.lines = list(self._summary())
        self.lines += self._tree(self.names - {"SUMMARY.md", *(line.name for line in self.lines)})

    def _state(self) -> list[int]:
        return [path.stat().st_mtime_ns for path in (self.folder, self.folder / "SUMMARY.md") if path.exists()]

    def is_current(self) -> bool:
        return self._state() == self.state

    def _summary(self) -> Iterator[Line]:
        indents: list[int] = []
        for indent, title, target, label in SUMMARY_LINE.findall(self._text("SUMMARY.md") or ""):
            name = posixpath.normpath(unquote(re.sub(r"\\(?=[()])", "", target))) if target else ""
            if label or name in self.names:
                indents = [outer for outer in indents if outer < len(indent)] + [len(indent)]
                yield Line(len(indents) - 1, plain_text(f"# {title or label}"), name)

    def _tree(self, names: set[str]) -> Iterator[Line]:
        def order(name: str) -> list[tuple[int, str]]:
            *folders, file = name.lower().split("/")
            return [*((2, folder) for folder in folders), (not file.startswith(("index.", "readme.")), file)]

        above: list[str] = []
        for name in sorted(names, key=order):
            folders = name.split("/")[:-1]
            for level, folder in enumerate(folders):
                if folders[: level + 1] != above[: level + 1]:
                    yield Line(level, folder + "/", "")
            above = folders
            yield Line(len(folders), titled_markdown((self._text(name) or "")[:TITLE_BYTES])[0] or name, name)

    def _bytes(self, name: str) -> bytes | None:
        """Nothing hidden, and nothing outside the folder, even through a link."""
        try:
            path = (self.folder / name).resolve()
            if any(part.startswith(".") for part in path.relative_to(self.folder).parts) or not path.is_file():
                return None
            return read_bytes(path, self.options.max_page_mb)
        except ValueError, OSError, PageError:
            return None

    def _text(self, name: str) -> str | None:
        with contextlib.suppress(PageError):
            return None if (data := self._bytes(name)) is None else text_of(data, errors="replace")
        return None

    def leaf(self, name: str) -> Leaf | None:
        if kind_of(name) != "markdown" or (text := self._text(name)) is None:
            return None
        title, markdown = titled_markdown(text)
        lang, url = (field[1] if (field := re.match(FIELD.format(key), text)) else None for key in ("lang", "url"))
        return Leaf(title or name, markdown, lang, url)

    def image(self, name: str) -> tuple[str, bytes] | None:
        kind = mimetypes.guess_file_type(name)[0] or ""
        return (kind, data) if kind.startswith("image/") and (data := self._bytes(name)) is not None else None

    def index(self) -> contextlib.AbstractContextManager[Index]:
        return folder_index(self.folder, self.options, lambda _: None, ["markdown"])

    def name_of(self, key: str) -> str:
        return key
