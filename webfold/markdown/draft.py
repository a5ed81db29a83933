"""A page's Markdown, with marks where each format puts its own link targets, images, anchors and heading levels."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from webfold.markdown.escape import escape_text, plain_line, without_controls
from webfold.markdown.tokens import ANCHORS, BARE_LINK, BLOCK_ANCHORS, HEADING, IF_REFERENCES, LINK, MARK, mark
from webfold.urls import seen_from

__all__ = ["HEADING", "LINK", "MARK", "Draft", "Heading", "anchor_tags", "destination", "escape_text", "mark"]

UNSAFE_IN_TARGET = re.compile(r"[\x00-\x20\x7f-\x9f<>()\\|`&](?:(?<!&)|(?=#?\w+;))")
SIMPLE_PARENTHESES = re.compile(r"[^()]*(?:\([^()]*\)[^()]*)*")
NOT_IN_SLUG = re.compile(r"[^\w\- ]")
LIST_MARKERS = re.compile(r"[^> ]")
ATTRIBUTE_ESCAPES = {ord(character): f"&#{ord(character)};" for character in '&"<>|`$\n\r\f'}


class Heading(NamedTuple):
    level: int
    text: str
    ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    links: list[tuple[str, str]]
    images: list[tuple[str, str]]
    places: list[tuple[str, ...]] = field(default_factory=list)  # The source ids at each anchor mark.
    outline: list[Heading] = field(default_factory=list)

    def render(
        self,
        *,
        link: Callable[[str], str] | None = None,
        image: Callable[[str], str | None] | None = None,
        anchor: Callable[[str], str | None] | None = None,
        heading_slugs: bool = False,
        demote: int = 0,
        references: dict[str, int] | None = None,
        place: str = "",
    ) -> str:
        """The Markdown, ending in one newline unless it is empty.

        With `references`, links are numbered, and the targets that this page adds to it are defined at the page's end.
        `place` is the URL where the Markdown lies. If that is a file's, links to other files start from there.
        """
        parts = self.text.replace(IF_REFERENCES, "" if references is None else "\\").split(MARK)
        links, slugs, definitions = self.links, Slugs(), list[str]()
        written: dict[str, str] = {}
        if place.startswith("file:"):
            link, image = starting_from(place, link or str), starting_from(place, image or str)

        def target_of(url: str) -> str:
            target = destination(link(url) if link else url)
            if references is None:
                return f"({target})"
            if target not in references:
                references[target] = len(references) + 1
                definitions.append(f"[{references[target]}]: {target}\n")
            return f"[{references[target]}]"

        for position in range(1, len(parts), 2):
            kind, index = parts[position][0], int(parts[position][1:])
            if kind == LINK:
                url = links[index][1]
                result = written.get(url) or written.setdefault(url, target_of(url))
            elif kind == ANCHORS:
                result = anchor_tags(self.places[index], anchor) if anchor else ""
            elif kind == BLOCK_ANCHORS:
                result = own_line(anchor_tags(self.places[index], anchor), parts, position) if anchor else ""
            elif kind == HEADING:
                level, text, ids = self.outline[index]
                tags = anchor_tags(ids, anchor, slugs.next(text) if heading_slugs else None) if anchor else ""
                result = own_line(tags, parts, position) + "#" * min(level + demote, 6)
            elif kind == BARE_LINK:
                text, url = links[index]
                result = target_of(url)
                result = f"<{text}>" if result == f"({text})" else f"[{escape_text(text)}]{result}"
            else:
                alt, url = self.images[index]
                source = image(url) if image else url
                result = escape_text(alt) if source is None else f"![{escape_text(alt)}]({destination(source)})"
            parts[position] = result
        markdown = "".join(parts).rstrip("\n")
        return "".join([markdown, "\n\n" if definitions else "\n", *definitions]) if markdown else ""

    def anchors(self) -> set[str]:
        return set[str]().union(*self.places, *(heading.ids for heading in self.outline))

    def headings(self) -> list[Heading]:
        return list(self.outline)

    def titled(self, title: str) -> Self:
        """The draft with a level-1 heading of that title first, unless it already opens with one."""
        if not (title := plain_line(title)):
            return self
        opens_with_heading = re.match(f"(?:\0{BLOCK_ANCHORS}\\d+\0)*\0{HEADING}", self.text)
        if opens_with_heading and self.outline[0].text.casefold() == title.casefold():
            return replace(self, outline=[self.outline[0]._replace(level=1), *self.outline[1:]])
        text = re.sub(f"\0{HEADING}(\\d+)\0", lambda old: mark(HEADING, int(old[1]) + 1), self.text)
        return replace(
            self,
            text=f"{mark(HEADING, 0)} {escape_text(title)}\n\n{text}",
            outline=[Heading(1, title, ()), *self.outline],
        )

    def dumps(self) -> bytes:
        import orjson

        return orjson.dumps((self.text, self.links, self.images, self.places, list(map(tuple, self.outline))))

    @classmethod
    def loads(cls, data: bytes) -> Self:
        import orjson

        text, *tables, outline = orjson.loads(data)
        links, images, places = (list(map(tuple, table)) for table in tables)
        return cls(text, links, images, places, [Heading(level, name, tuple(ids)) for level, name, ids in outline])


class Slugs:
    """The ids that GitHub gives a file's headings, asked for in order."""

    def __init__(self) -> None:
        self.repeats: dict[str, int] = {}

    def next(self, heading: str) -> str:
        slug = stem = NOT_IN_SLUG.sub("", heading.lower()).replace(" ", "-")
        while slug in self.repeats:
            self.repeats[stem] += 1
            slug = f"{stem}-{self.repeats[stem]}"
        self.repeats[slug] = 0
        return slug


def starting_from[T: (str, str | None)](place: str, target_of: Callable[[str], T]) -> Callable[[str], T]:
    return lambda url: (target := target_of(url)) and seen_from(target, place)


def destination(url: str) -> str:
    """A URL in a form that cannot end its link, or its table cell, early."""
    if not UNSAFE_IN_TARGET.search(url):
        return url or "<>"
    balanced = SIMPLE_PARENTHESES.fullmatch(url)

    def protect(match: re.Match[str]) -> str:
        if match[0] in "()":
            return match[0] if balanced else "\\" + match[0]
        return "&amp;" if match[0] == "&" else "".join(f"%{byte:02X}" for byte in match[0].encode())

    return UNSAFE_IN_TARGET.sub(protect, url)


def anchor_tags(ids: tuple[str, ...], anchor: Callable[[str], str | None], provided: str | None = None) -> str:
    tags = ""
    for name in map(anchor, ids):
        if name and name != provided:
            tags += f'<a id="{without_controls(name).translate(ATTRIBUTE_ESCAPES)}"></a>'
    return tags


def own_line(tags: str, parts: list[str], position: int) -> str:
    """Anchors as a paragraph before a block, inside whatever lists and quotations hold that block."""
    if not tags:
        return ""
    margin = LIST_MARKERS.sub(" ", parts[position - 1].rpartition("\n")[2])
    return f"{tags}\n{margin.rstrip()}\n{margin}"
