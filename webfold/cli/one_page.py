"""One page from a URL, a file or standard input."""

import argparse
import os
import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from webfold.errors import EXIT_DONE, EXIT_INTERRUPTED, PageError, UsageError
from webfold.limits import MEGABYTE
from webfold.options import Options
from webfold.page import Page, timestamp
from webfold.terminal import one_line

if TYPE_CHECKING:
    from webfold.markdown.draft import Draft
    from webfold.store.finished import FinishedSite

# A last part with one of these is a mistyped file's name, not a host.
FILE_NAME = re.compile(r"^[./~]|^[^/.]*(/|$)|^[^/]*\.(x?html?|md|markdown|txt|pdf)$", re.IGNORECASE)


class Reading(NamedTuple):
    page: Page | None  # None if the run was interrupted.
    draft: Draft | None
    exit_status: int


def is_url(source: str) -> bool:
    if source == "-" or os.path.exists(source):
        return False
    return "://" in source or bool(re.match(r"[^/]+:\d+(/|$)", source)) or not FILE_NAME.search(source)


def name_of(source: str) -> str:
    from webfold.urls import without_password

    return "standard input" if source == "-" else without_password(source)


def read_page(source: str, args: argparse.Namespace, options: Options, base: str | None = None) -> Reading:
    if is_url(source):
        return fetch_page(source, args, options)
    return convert_local(read_bytes(source, options), source, args, options, checked_base(base))


def fetch_page(url: str, args: argparse.Namespace, options: Options, *, takes_text: bool = False) -> Reading:
    from webfold.cli.running import run_job
    from webfold.job import Job

    found: list[tuple[Page, Draft]] = []

    def take(site: FinishedSite) -> None:
        found.extend((site.page(entry.id), site.draft(entry.id)) for entry in site.entries())

    job = Job.for_site(url, replace(options, no_fold=True, pdfs=True), use=take, one_page=True, takes_text=takes_text)
    outcome = run_job(job, args, summarise=False)
    page, draft = found[0] if found else (None, None)
    return Reading(page, draft, outcome.exit_status)


def read_bytes(source: str, options: Options) -> bytes:
    limit = int(options.max_page_mb * MEGABYTE)
    try:
        with open(0 if source == "-" else source, "rb", closefd=source != "-") as file:
            body = file.read(limit + 1)
    except OSError as error:
        mend = "use `webfold batch` for a folder" if os.path.isdir(source) else "give a URL, a file or -"
        raise PageError(f"cannot read {source} ({error.strerror}): {mend}") from None
    if len(body) > limit:
        raise PageError(f"{source} is over {options.max_page_mb:g} MB: raise --max-page-mb")
    return body


def checked_base(given: str | None) -> str | None:
    """The URL in its usual spelling, with no password."""
    from webfold.urls import resolve

    if given and not (given := resolve(given, "")):
        raise UsageError("bad --base: give a whole URL, such as https://example.com/docs/")
    return given


def convert_local(body: bytes, source: str, args: argparse.Namespace, options: Options, base: str | None) -> Reading:
    from webfold.conversion import Recipe
    from webfold.convert import convert
    from webfold.extract.document import decode, is_binary, is_pdf

    if options.images not in (None, "remote"):
        raise UsageError("one local page is read with no requests: give its URL, or use `webfold batch --images`")
    name, recipe = name_of(source), Recipe.of(options)
    was_rendered = False
    try:
        if is_pdf(body):
            from webfold.extract.pdf import pdf_to_html

            html, recipe = pdf_to_html(body), recipe.for_pdf()
        elif is_binary(body) or not body.strip():
            raise PageError("it is neither HTML nor PDF" if body.strip() else "it is empty")
        elif options.renders_all:
            if (rendered := render_local(body, source, args, options)) is None:
                return Reading(None, None, EXIT_INTERRUPTED)
            html, was_rendered = rendered, True
        else:
            html = decode(body)
        conversion = convert(html.encode(errors="replace"), base, recipe)
    except PageError as error:
        raise PageError(f"cannot read {name}: {error}") from None
    for css in conversion.unmatched:
        if css == options.select:
            raise PageError(f"--select {css!r} matches nothing in {name}: check it against the page's HTML")
        print(one_line(f"--drop {css!r} matches nothing in {name}."), file=sys.stderr)
    path = None if source == "-" else os.fsencode(source).decode(errors="replace")
    page = conversion.to_page(
        base or "", options, source=path, fetched=timestamp(), html=html if options.save_html else None
    )
    return Reading(replace(page, rendered=was_rendered), conversion.draft, EXIT_DONE)


def render_local(body: bytes, source: str, args: argparse.Namespace, options: Options) -> str | None:
    """The page's HTML once its scripts have run. None if the run was interrupted."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from webfold.cli.running import run_job
    from webfold.job import Job

    found: list[str | None] = [None]

    def take(site: FinishedSite) -> None:
        found.extend(site.page(entry.id).html for entry in site.entries())

    with TemporaryDirectory() as empty:
        path = Path(source).resolve()
        if source == "-" or not path.is_file():  # A pipe has no folder to take scripts from.
            path = Path(empty).resolve() / "page.html"
            path.write_bytes(body)
        as_it_is = replace(options, select="body", drop=(), extractor="auto", save_html=True)
        run_job(Job.for_files(path.parent, as_it_is, use=take, one_file=path), args, summarise=False)
    return found[-1]
