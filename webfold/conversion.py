"""A converted page, as a worker hands it back and as the store keeps it."""

from dataclasses import dataclass
from typing import Any, Self

import orjson

from webfold.markdown.draft import Draft
from webfold.packing import pack, unpack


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
