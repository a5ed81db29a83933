"""Filling lines to a width without changing what they render as."""

import re
from collections.abc import Callable

from webfold.markdown.tokens import MARK, UNBREAKABLE

# Words that could open a block if a line began with them, or that would be a rule if left alone on one.
OPENS_BLOCK = re.compile(r"#+$|>|[-+*_=|:]+$|\d+[.)]$|```|~~~|\$\$|\[.*\]:")


def wrap_line(line: str, width: int, width_of_mark: Callable[[str], int]) -> str:
    lines: list[list[str]] = [[]]
    used = -1
    for word in unbreakable_runs(line):
        length = len(word)
        if MARK in word:
            parts = word.split(MARK)
            length = sum(map(len, parts[::2])) + sum(map(width_of_mark, parts[1::2]))
        if lines[-1] and used + 1 + length > width:
            lines.append([])
            used = -1
        lines[-1].append(word)
        used += 1 + length
    return "\n".join(map(" ".join, lines)).replace(UNBREAKABLE, " ")


def unbreakable_runs(line: str) -> list[str]:
    runs: list[list[str]] = []
    hold = False
    for word in line.split(" "):
        risky = bool(OPENS_BLOCK.match(word)) or word[:1].isspace()
        if runs and (hold or risky):
            runs[-1].append(word)
        else:
            runs.append([word])
        # A backslash at the end of a line would be a line break.
        hold = word.endswith("\\") or word[-1:].isspace() or (risky and (hold or len(runs) == len(runs[0]) == 1))
    return list(map(" ".join, runs))
