"""The text dump: each page's address, title and plain text."""

from collections.abc import Iterable
from pathlib import Path

from webfold.markdown.escape import plain_line
from webfold.options import Options
from webfold.page import Page
from webfold.store.finished import FinishedSite

RULE_WIDTH = 80


def write(site: FinishedSite, path: Path, options: Options) -> None:
    write_pages(site.pages(), path)


def write_pages(pages: Iterable[Page], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for page in pages:
            file.write(f"URL: {plain_line(page.url)}\nTitle: {plain_line(page.title or '') or 'N/A'}\n")
            file.write(f"{'-' * RULE_WIDTH}\n{page.text}\n\n{'=' * RULE_WIDTH}\n\n")
