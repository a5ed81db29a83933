"""`chunk`: one document to retrieval chunks."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from webfold.cli.arguments import FETCHING, add_options, options_from
from webfold.cli.one_page import checked_base, convert_local, fetch_page, is_url, name_of, read_bytes
from webfold.errors import EXIT_DONE, PageError, PlainTextError
from webfold.options import Options
from webfold.page import Page
from webfold.terminal import one_line

KINDS = ("html", "markdown", "text", "pdf")
# A README may open with a tag too, so a fragment of HTML must also end with one and have no Markdown heading.
HTML_FRAGMENT = re.compile(rb"\s*<[a-zA-Z](?!.*\n#{1,6} ).*>\s*", re.DOTALL)


def define_chunk(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE|URL|- [options]"
    parser.add_argument("source", metavar="FILE|URL|-", help="HTML, Markdown, text or PDF; - is standard input")
    parser.add_argument("--jsonl", action="store_true", help="print one JSON record a chunk")
    parser.add_argument("--type", choices=KINDS, help="what a local source holds, where its name and start mislead")
    parser.add_argument("--base", metavar="URL", help="a local source's address, for its links and its chunks' URLs")
    add_options(parser, "chunks", "extractor", "select", "drop", *FETCHING)
    parser.epilog = "webfold chunk guide.pdf --size 2000 --jsonl\nwebfold chunk https://example.com/post --overlap 200"
    parser.set_defaults(run=run_chunk)


def run_chunk(args: argparse.Namespace) -> int:
    import orjson

    from webfold.retrieve.chunks import chunks_of

    options, status = options_from(args), EXIT_DONE
    if is_url(args.source):
        try:
            page, draft, status = fetch_page(args.source, args, options, takes_text=True)
        except PlainTextError as text:
            is_markdown = text.media_type.endswith("markdown")
            kind = args.type or ("markdown" if is_markdown else kind_of_source(urlsplit(text.url).path, text.body))
            chunks = file_chunks(text.body, kind, text.url, text.url, args, options)
        else:
            if not (page and draft):
                return status
            chunks = chunks_of(page, draft, options)
    else:
        base, body = checked_base(args.base), read_bytes(args.source, options)
        chunks = file_chunks(body, args.type or kind_of_source(args.source, body), args.source, base, args, options)
    chunk = None
    for chunk in chunks:
        sys.stdout.write(orjson.dumps(chunk).decode() + "\n" if args.jsonl else readable(chunk))
    if chunk is None:
        raise PageError(f"{name_of(args.source)} holds no text: there is nothing to split")
    return status


def file_chunks(
    body: bytes, kind: str, place: str, base: str | None, args: argparse.Namespace, options: Options
) -> Iterator[dict[str, Any]]:
    from webfold.extract.document import is_pdf
    from webfold.retrieve.chunks import chunks_of, chunks_of_markdown, chunks_of_text
    from webfold.retrieve.documents import text_of, titled_markdown

    source = None if base else os.fsencode(place).decode(errors="replace")
    if kind in ("html", "pdf"):
        if kind == "pdf" and body and not is_pdf(body):
            raise PageError(f"cannot read {name_of(place)}: it is a broken PDF, or no PDF: get the file again")
        page, draft, _ = convert_local(body, place, args, options, base)
        assert page and draft
        page.source = source
        return chunks_of(page, draft, options)
    try:
        text = text_of(body)
    except PageError as error:
        raise PageError(f"cannot read {name_of(place)}: {error}") from None
    title, text = titled_markdown(text) if kind == "markdown" else (None, text)
    page = Page(url=base or "", source=source, title=title, markdown=text)
    return (chunks_of_markdown if kind == "markdown" else chunks_of_text)(page, options)


def kind_of_source(source: str, body: bytes) -> str:
    from webfold.extract.document import is_pdf, looks_like_html
    from webfold.retrieve.files import kind_of

    if is_pdf(body):
        return "pdf"
    if os.path.splitext(source)[1] and (kind := kind_of(source)):
        return kind
    return "html" if looks_like_html(body) or HTML_FRAGMENT.fullmatch(body) else "markdown"


def readable(chunk: dict[str, Any]) -> str:
    label = " · ".join([f"chunk {chunk['index']}", f"{len(chunk['text']):,} characters"])
    path = " > ".join(chunk["headings"])
    return one_line(f"----- {label}{f' · {path}' if path else ''} -----") + f"\n{chunk['text']}\n\n"
