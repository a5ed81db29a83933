"""A converted page, as a worker hands it back and as the store keeps it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import orjson

from webfold.markdown.draft import Draft
from webfold.packing import pack, unpack
from webfold.page import Image, Link, Page
from webfold.urls import from_site_root, host

if TYPE_CHECKING:
    from webfold.options import Options


class Recipe(NamedTuple):
    """The options that decide how a page is converted."""

    select: str | None = None
    drop: tuple[str, ...] = ()
    extractor: str = "auto"
    wrap: int = 0
    title_heading: bool = False

    @classmethod
    def of(cls, options: Options) -> Self:
        return cls._make(getattr(options, name) for name in cls._fields)

    def for_pdf(self) -> Self:
        """A PDF's text has no chrome left in it, and no markup for a user's selectors to name."""
        return self._replace(select="body", drop=())


@dataclass(frozen=True, slots=True)
class Conversion:
    draft: Draft
    fields: dict[str, Any]  # Those of the record's fields that the page's HTML decides.
    tokens: int = 0
    folded_share: float = 0.0
    kept_blocks: int = 0
    shared_blocks: tuple[str, ...] = ()  # Keys of the folded blocks that belong in CHROME.md.
    folded_blocks: int = 0
    unmatched: tuple[str, ...] = ()  # The user's selectors that matched nothing on this page.

    def dumps(self) -> bytes:
        rest = {name: getattr(self, name) for name in self.__slots__ if name != "draft"}
        return pack(orjson.dumps(rest) + b"\n" + self.draft.dumps())

    @classmethod
    def loads(cls, data: bytes) -> Self:
        rest, _, draft = unpack(data).partition(b"\n")
        return cls(Draft.loads(draft), **orjson.loads(rest))

    def to_page(
        self,
        url: str,
        options: Options,
        *,
        image: Callable[[str], str] | None = None,
        is_internal: Callable[[str], bool] | None = None,
        **record_fields: Any,
    ) -> Page:
        """The record, with absolute links. Unless `is_internal` says otherwise, the page's host is the site."""
        draft, own_host = self.draft, host(url)
        is_internal = is_internal or (lambda link: ":" not in link.partition("/")[0] or host(link) == own_host)
        return Page(
            url=url,
            markdown=draft.render(image=image, references={} if options.links == "reference" else None, place=url),
            links=[Link(text=text, url=from_site_root(link), internal=is_internal(link)) for text, link in draft.links],
            images=[Image(alt=alt, url=source) for alt, source in draft.images],
            **self.fields,
            **record_fields,
        )
