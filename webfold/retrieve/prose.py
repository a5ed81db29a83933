"""Cutting prose to a length, at the most natural place within reach."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

SENTENCE_END = re.compile(r"[.!?][\"')\]*_]*\s+|[。！？]")
BREAKS = (re.compile(r"\n\s*\n"), SENTENCE_END, re.compile(r"\n"), re.compile(r"\s+|[、，]"))


def cut(text: str, size: int, whole: Sequence[tuple[int, int]] = (), first: int | None = None) -> Iterator[str]:
    """Slices that add up to the text. Without its closing spaces each has at most `size` characters, or `first`.

    `whole` lists, in order, ranges such as links, which are cut only when nothing else will do.
    """
    start, room = 0, first or size
    while len(text) - start > room:
        end = _best_end(text, start, room, whole)
        yield text[start:end]
        start, room = end, size
    if start < len(text):
        yield text[start:]


def _best_end(text: str, start: int, room: int, whole: Sequence[tuple[int, int]]) -> int:
    def is_free(position: int) -> bool:
        before = bisect_left(whole, (position, 0))
        return not before or whole[before - 1][1] <= position

    for pattern in BREAKS:
        reach = start if pattern is BREAKS[-1] else start + room // 2
        ends = [match.end() for match in pattern.finditer(text, reach, start + room + 1)]
        ends = [end for end in ends if end <= start + room or text[end - 1].isspace()]
        if free := next(filter(is_free, reversed(ends)), None):
            return free
    return ends[-1] if ends else start + room
