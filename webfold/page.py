"""The record of one finished page."""

import time
from dataclasses import dataclass, field
from typing import Any, TypedDict


class Link(TypedDict):
    text: str
    url: str
    internal: bool


class Image(TypedDict):
    alt: str
    url: str


@dataclass(kw_only=True)
class Page:
    """One page as Markdown with absolute links, and what is known about it."""

    url: str
    aliases: list[str] = field(default_factory=list)
    source: str | None = None
    title: str | None = None
    byline: str | None = None
    site_name: str | None = None
    excerpt: str | None = None
    lang: str | None = None
    published: str | None = None
    fetched: str = ""
    word_count: int = 0
    reading_time: int = 0
    depth: int = 0
    status_code: int = 200
    rendered: bool = False
    content_hash: str = ""
    markdown: str = ""
    links: list[Link] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    metadata: dict[str, str] = field(default_factory=dict)
    html: str | None = None

    @property
    def text(self) -> str:
        """The page as plain text."""
        from webfold.markdown.reading import plain_text

        return plain_text(self.markdown)

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON and JSONL hold it. `html` is there only when it was saved."""
        return {name: value for name, value in vars(self).items() if name != "html" or value is not None}


def timestamp() -> str:
    """Now, as `fetched` holds it."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
