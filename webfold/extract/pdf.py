"""A PDF as a page of HTML, so that it takes the same way to Markdown as any other page."""

import re
import threading
from contextlib import closing
from html import escape
from typing import Any

from webfold.errors import PageError
from webfold.limits import MAX_PDF_PAGES

PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe.
NO_TITLE = re.compile(r"untitled|\(?anonymous\)?|.*\.(?:docx?|dvi|pdf|tex|odt|html?|indd|ps)", re.IGNORECASE)
FIRST_HEADING = re.compile(r"<h[1-6] [^>]*>([^<]*)")


def pdf_to_html(data: bytes) -> str:
    """Headings carry ids such as `page=3`. PageError says whether the file is encrypted, scanned or broken."""
    import pypdfium2

    try:
        with PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            return _html_of(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise PageError("the PDF is encrypted: save a copy without its password (qpdf --decrypt)") from None
        raise PageError("the PDF is broken or cut short: get the file again, or repair it (qpdf)") from None


def _html_of(document: Any) -> str:
    from webfold.extract.pdf_blocks import Typesetting, title_key
    from webfold.extract.pdf_layout import lines_of
    from webfold.extract.pdf_lines import runs_on

    if len(document) > MAX_PDF_PAGES:
        raise PageError(f"the PDF has more than {MAX_PDF_PAGES:,} pages: split it")
    pages = []
    for page in document:
        with closing(page), closing(page.get_textpage()) as text_page:
            pages.append(runs_on(text_page.raw))
    if not (lines := lines_of(pages)):
        raise PageError("the PDF holds no text, so it is probably scanned: add a text layer with OCR (ocrmypdf)")
    bookmarks = {
        ((target.get_index() or 0) + 1, title_key(_lenient(bookmark.get_title)))
        for bookmark in document.get_toc()
        if (target := bookmark.get_dest())
    }
    body = "\n".join(Typesetting(lines, bookmarks).html())
    title, author = (escape(_lenient(document.get_metadata_value, key)) for key in ("Title", "Author"))
    if not title or NO_TITLE.fullmatch(title):
        title = heading[1] if (heading := FIRST_HEADING.search(body)) else ""
    byline = f'<meta name="author" content="{author}">' if author and not NO_TITLE.fullmatch(author) else ""
    head = f'<meta charset="utf-8"><title>{title}</title>{byline}'
    return f"<!doctype html><html><head>{head}</head><body><main>\n{body}\n</main></body></html>"


def _lenient(read: Any, *arguments: str) -> str:
    """A title that is not valid UTF-16 is no reason to refuse the text."""
    try:
        return " ".join(read(*arguments).replace("\0", "").split())
    except UnicodeDecodeError:
        return ""
