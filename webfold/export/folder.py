"""A folder of Markdown files."""

import json
import re
from pathlib import Path

from webfold.options import Options
from webfold.page import Page
from webfold.store.finished import FinishedSite
from webfold.urls import path_and_query


def front_matter(page: Page) -> str:
    names = ("title", "url", "fetched", "word_count", "reading_time")
    return "---\n" + "".join(f"{name}: {json.dumps(getattr(page, name))}\n" for name in names) + "---\n\n"


def write(site: FinishedSite, path: Path, options: Options) -> None:
    for page in site.pages():
        name = re.sub(r"[^\w/-]", "_", path_and_query(page.url).removesuffix(".html")).lstrip("/")
        file = path / (name + ("index.md" if name[-1:] in ("", "/") else ".md"))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(front_matter(page) + page.markdown, encoding="utf-8")
