"""Finished blocks. A plain string is a paragraph; the classes say how other blocks may be joined."""

import re
from dataclasses import dataclass

from webfold.markdown.tokens import HEADING, MARK

LINE_WITH_TEXT = re.compile(r"\n(?=[^\n])")
HARD_BREAK = "  \n"
LARGEST_NUMBER = 999_999_999  # CommonMark reads no more digits than this.


class Block(str):
    """Anything but a paragraph."""

    __slots__ = ()


class Item(Block):
    __slots__ = ("blocks", "marker")
    marker: str
    blocks: list[str]


class List(Block):
    __slots__ = ("items",)
    items: list[Item]


@dataclass(slots=True)
class Numbering:
    """The markers of the list that is being written."""

    sign: str
    number: int | None = None
    step: int = 1

    def next(self, value: int | None) -> str:
        if self.number is None:
            return f"{self.sign} "
        number = self.number if value is None else value
        self.number = number + self.step
        return f"{min(max(number, 0), LARGEST_NUMBER)}{self.sign} "


def numbering_after(previous: str, start: int | None, step: int) -> Numbering:
    """Two lists in a row would be read as one if they had the same sign."""
    usual, other = ("-", "*") if start is None else (".", ")")
    taken = isinstance(previous, List) and previous.items[-1].marker[-2] == usual
    return Numbering(other if taken else usual, start, step)


def whole_number(text: str | None) -> int | None:
    digits = re.match(r"\s*([-+]?[0-9]{1,9})", text) if text else None
    return int(digits[1]) if digits else None


def is_tight(blocks: list[str]) -> bool:
    """Whether an item needs no blank line: it is one block, or a paragraph and a list that may interrupt it."""
    if len(blocks) != 2:
        return len(blocks) < 2
    first, second = blocks
    if isinstance(first, Block) or not isinstance(second, List):
        return False
    return second.items[0].marker in ("- ", "1. ") and bool(second.items[0].blocks)


def make_item(marker: str, blocks: list[str]) -> Item:
    text = ("\n" if is_tight(blocks) else "\n\n").join(blocks)
    if "\n" in text:
        text = LINE_WITH_TEXT.sub("\n" + " " * len(marker), text)
    item = Item(marker + text if text else marker.rstrip())
    item.marker, item.blocks = marker, blocks
    return item


def is_heading(block: str) -> bool:
    return block.startswith(MARK + HEADING)


def make_list(blocks: list[str]) -> list[str]:
    """Join a list's items. What stands between them goes into the item before, and what precedes them stays outside."""
    outside: list[str] = []
    groups: list[tuple[Item, list[str]]] = []
    for block in blocks:
        if isinstance(block, Item):
            groups.append((block, []))
        else:
            (groups[-1][1] if groups else outside).append(block)
    items = [make_item(item.marker, item.blocks + strays) if strays else item for item, strays in groups]
    if not any(item.blocks for item in items):
        return outside
    if all(item.marker[0] in "-*" and any(map(is_heading, item.blocks)) for item in items):
        # Bullets around whole sections are a page's layout.
        return [*outside, *(block for item in items for block in item.blocks)]
    result = List(("\n" if all(is_tight(item.blocks) for item in items) else "\n\n").join(items))
    result.items = items
    return [*outside, result]


def on_one_line(blocks: list[str]) -> str | None:
    """Paragraphs and lists as a pipe table's cell can hold them, or None if there is anything else."""
    parts = []
    for position, block in enumerate(blocks):
        if isinstance(block, List):
            items = [on_one_line(item.blocks) for item in block.items]
            if None in items:
                return None
            start = whole_number(block.items[0].marker)
            opening = "ul" if start is None else "ol" if start == 1 else f'ol start="{start}"'
            parts.append(f"<{opening}>{''.join(f'<li>{item}</li>' for item in items)}</{opening[:2]}>")
        elif isinstance(block, Block):
            return None
        else:
            follows_paragraph = position and not isinstance(blocks[position - 1], Block)
            parts.append(("<br>" if follows_paragraph else "") + block.replace(HARD_BREAK, "<br>"))
    return "".join(parts)
