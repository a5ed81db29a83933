"""The record that an outline keeps for each block of a page, and its stored form."""

import struct
from enum import IntEnum
from functools import partial
from typing import NamedTuple


class Role(IntEnum):
    """What a block's markup or opening words claim that it is. A claim is weighed against what the site shows."""

    NONE = 0
    MAIN = 1
    AUTHORED = 2  # A call-out, footnotes, tabs: parts of the text that often repeat or look like menus.
    HEADER = 3
    CONTENTS = 4
    SIDEBAR = 5
    FOOTER = 6
    MENU = 7
    BREADCRUMBS = 8
    PAGER = 9
    RELATED = 10
    PROMOTION = 11
    STAMP = 12
    CONTROL = 13


FIRST_CHROME_ROLE = int(Role.CONTENTS)

SURE_TITLE = 2  # The least rank of a heading that can be trusted to open the content.
FORMAL_TITLE = 3  # The least rank of one that is still trusted when a few pages share it.

# Flags.
PROSE = 1  # A paragraph, list, heading or the like: what an author writes, where templates are built of boxes.
LOOSE = 2  # Text and inline elements with no block of their own, so the text around them belongs to the block too.
HEADING = 4
HEADED = 8  # It opens with a heading.
CODE = 16  # It holds a code block.
RULED = 32  # It follows a horizontal rule, with no heading or long text between.
TWIN = 64  # A sibling has the same tag and classes.
IN_PAGE = 128  # Its links lead to places on the same page.
PICTURE = 256  # It has no text, only an image or a player.
CLASSED = 512


class Block(NamedTuple):
    """One element, or a run of siblings. Sizes are in bytes of text without white space."""

    start: int  # It covers its parent's child elements from `start` to `stop - 1`.
    stop: int
    first_child: int  # The blocks inside it are `first_child` to `end_child - 1`: none if it was not looked into.
    end_child: int
    name: int  # A hash of its tag, id, classes and place among the siblings that share them.
    place: int  # A hash of its tag and place alone, for when its name is on too few pages to mean anything.
    kind: int  # A hash of its tag and classes.
    digest: int  # A hash of its text.
    opening: int  # A hash of the first few letters.
    offset: int  # How much text precedes it on the page.
    size: int
    linked: int  # How much of the text is in links and controls.
    links: int
    role: int
    flags: int


class Heading(NamedTuple):
    """A heading that may be the page's title."""

    block: int  # The innermost block that holds it.
    digest: int
    rank: int  # The higher, the likelier.


class Outline(NamedTuple):
    shape: int  # The same for pages whose outermost boxes have the same classes.
    identity: int  # The same for copies of a page, whatever links surround them.
    family: int  # The same for pages whose heads name the same style sheets and generator.
    title: int  # A hash of its <title>.
    headings: list[Heading]
    blocks: list[Block]  # The body is first, and each block precedes those inside it.


_HEAD = struct.Struct("<IIIIB")
_HEADING = struct.Struct("<HIH")
_BLOCK = struct.Struct("<IIHHIIIIHIIIIBH")
_as_block = partial(tuple.__new__, Block)  # Skips the Python-level constructor, which would double the cost of a plan.


def pack(shape: int, identity: int, family: int, title: int, headings: list[Heading], blocks: list[list[int]]) -> bytes:
    """Each of `blocks` holds the fields of a `Block`, in order."""
    parts = [_HEAD.pack(shape, identity, family, title, len(headings))]
    parts += [_HEADING.pack(*heading) for heading in headings]
    parts += [_BLOCK.pack(*block) for block in blocks]
    return b"".join(parts)


def peek(outline: bytes) -> tuple[int, int]:
    """The page's shape and identity."""
    shape, identity, *_ = _HEAD.unpack_from(outline)
    return shape, identity


def unpack(outline: bytes) -> Outline:
    shape, identity, family, title, count = _HEAD.unpack_from(outline)
    split = _HEAD.size + count * _HEADING.size
    headings = [Heading(*fields) for fields in _HEADING.iter_unpack(outline[_HEAD.size : split])]
    return Outline(shape, identity, family, title, headings, list(map(_as_block, _BLOCK.iter_unpack(outline[split:]))))
