"""What the library does with no crawl: converting one page, and reading a store."""

import os
from collections.abc import Iterator
from pathlib import Path

from webfold.errors import PageError, UsageError
from webfold.limits import MEGABYTE
from webfold.options import Options
from webfold.page import Page, timestamp

HTML_OPTIONS = ("select", "drop", "extractor", "title_heading", "wrap", "links", "save_html", "max_page_mb")


def convert_html(html: str | bytes, url: str | None = None, **options: object) -> Page:
    """One page's content as Markdown, with no request. Without `url`, relative links stay as they are written."""
    from webfold.conversion import Recipe
    from webfold.convert import convert
    from webfold.extract.document import decode, is_binary
    from webfold.urls import resolve

    checked = Options.read(options)
    if unfit := [name for name in options if name not in HTML_OPTIONS]:
        raise UsageError(f"{unfit[0]} is an option of a crawl: one page takes {', '.join(HTML_OPTIONS)}")
    if not isinstance(html, str | bytes):
        raise UsageError(f"cannot convert a {type(html).__name__}: give the page's HTML, as str or bytes")
    if url and not (url := resolve(url, "")):
        raise UsageError("bad url: give a whole one, such as https://example.com/docs/")
    if len(html) > checked.max_page_mb * MEGABYTE:
        raise PageError(f"the page is over {checked.max_page_mb:g} MB: raise max_page_mb")
    if isinstance(html, bytes) and is_binary(html):
        raise PageError("these bytes are not HTML: give a web page")
    text = decode(html) if isinstance(html, bytes) else html.removeprefix("\ufeff")
    conversion = convert(text.encode(errors="replace"), url, Recipe.of(checked))
    if checked.select in conversion.unmatched:
        raise PageError(f"select {checked.select!r} matches nothing: check it against the page's HTML")
    return conversion.to_page(url or "", checked, fetched=timestamp(), html=text if checked.save_html else None)


def read_store(path: str | os.PathLike[str]) -> Iterator[Page]:
    """The pages of a pack, a book or a folder that webfold wrote, one at a time and shallowest first."""
    from webfold.store.database import Store, store_in
    from webfold.store.finished import FinishedSite

    def pages(store: Store) -> Iterator[Page]:
        with store:
            yield from FinishedSite(store).pages()

    # Opened here, so that a wrong path fails at the call and not at the first page.
    return pages(Store(store_in(Path(path).expanduser())))
