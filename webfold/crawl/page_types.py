"""Whether a response is a page, told from its headers where possible so that a large file is not downloaded."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from w3lib.encoding import http_content_type_encoding

from webfold.crawl.fetcher import header
from webfold.errors import PlainTextError
from webfold.extract.document import PDF_TYPE, is_binary, is_pdf, looks_like_html
from webfold.options import Options
from webfold.reasons import Reason, Refusal

UTF8_HTML = "text/html; charset=utf-8"
HTML_TYPES = ("text/html", "application/xhtml+xml")
# Servers that do not know what they are sending say one of these.
VAGUE_TYPES = ("", "application/octet-stream", "application/xml", "text/xml")
# Reading a small body costs less than the new connection that hanging up would.
SMALL_BODY = 256 * 1024


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def page_type(response: Response, options: Options) -> str:
    """The content type to read the body with. Raises a Refusal if it is no page."""
    content_type = header(response, b"Content-Type")
    kind = media_type(content_type)
    if kind == PDF_TYPE or is_pdf(response.body):
        if not options.pdfs:
            raise Refusal(Reason.PDF)
        return PDF_TYPE
    if kind in HTML_TYPES and not response.body:
        raise Refusal(Reason.NOT_A_PAGE, "an empty answer")
    if "download_stopped" not in response.flags and (
        (kind in HTML_TYPES and not is_binary(response.body))
        or (kind in VAGUE_TYPES and looks_like_html(response.body))
    ):
        return content_type or ""
    raise Refusal(Reason.NOT_A_PAGE, "binary data" if kind in HTML_TYPES else kind)


def stop_at_plain_text(url: str, response: Response) -> None:
    content_type, body = header(response, b"Content-Type"), response.body
    kind = media_type(content_type)
    if kind in HTML_TYPES or is_binary(body) or is_pdf(body):
        return
    is_text = not looks_like_html(body) if kind in VAGUE_TYPES else kind.startswith("text/")
    if is_text:
        encoding = http_content_type_encoding(content_type)
        raise PlainTextError(url, kind, body.decode(encoding, "replace").encode() if encoding else body)


class PageTypeFilter:
    """Hangs up on a body that was asked for as a page and is plainly something else."""

    def __init__(self, pdfs: bool) -> None:
        self.wanted = (*HTML_TYPES, *([PDF_TYPE] if pdfs else []))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler.settings.getbool("WEBFOLD_PDFS"))
        crawler.signals.connect(extension.check_headers, signals.headers_received)
        return extension

    def check_headers(self, headers: Headers, body_length: int | str, request: Request) -> None:
        kind = media_type((headers.get(b"Content-Type") or b"").decode("latin-1"))
        if kind in self.wanted or not request.meta.get("wants_page"):
            return
        if isinstance(body_length, int):
            hang_up = body_length > SMALL_BODY and not (
                PDF_TYPE in self.wanted and request.url.lower().endswith(".pdf")
            )
        else:
            hang_up = True
        if hang_up and kind:
            raise StopDownload(fail=False)
