"""From the runs on a PDF's pages to its lines in reading order, without running headers and footers."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from webfold.extract.pdf_lines import Run

PROSE_EMS = 9  # Narrower runs are cells or labels, and are no evidence of a column.
COLUMN_LINES = 3
MAX_COLUMN_SPLITS = 4
EDGE_LINES = 2
PAGE_NUMBER = re.compile(r"\d+|\b[ivx]+\b")


@dataclass(slots=True)
class Line:
    runs: list[Run]  # Left to right.
    page: int
    column_right: float

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)

    @property
    def main(self) -> Run:
        return max(self.runs, key=lambda run: len(run.text))

    @property
    def left(self) -> float:
        return self.runs[0].left

    @property
    def right(self) -> float:
        return self.runs[-1].right


def lines_of(pages: list[list[Run]]) -> list[Line]:
    lines = []
    for number, runs in enumerate(_without_furniture(pages), 1):
        for turn, _ in Counter(run.turn for run in runs).most_common():
            for column in _columns([run for run in runs if run.turn == turn], MAX_COLUMN_SPLITS):
                right = max(run.right for run in column)
                lines += [Line(row, number, right) for row in _rows(column)]
    return lines


def _rows(runs: list[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if rows and run.baseline - rows[-1][0].baseline < 0.5 * max(run.size, rows[-1][0].size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def _columns(runs: list[Run], splits: int) -> Iterator[list[Run]]:
    """Left before right, in each band between the rows that span the gutter."""
    gutter = _gutter(runs) if splits else None
    if gutter is None:
        yield runs
        return
    bands: list[tuple[bool, list[Run]]] = []
    for row in _rows(runs):
        spans = any(run.left < gutter < run.right for run in row)
        if not bands or bands[-1][0] != spans:
            bands.append((spans, []))
        bands[-1][1].extend(row)
    for spans, band in bands:
        sides = [run for run in band if run.right <= gutter], [run for run in band if run.right > gutter]
        if spans or not all(sides) or len(_rows(band)) == 1:
            yield band
        else:
            for side in sides:
                yield from _columns(side, splits - 1)


def _gutter(runs: list[Run]) -> float | None:
    """The place with the most lines of prose on both sides of it, if there is one."""
    prose = [run for run in runs if run.right - run.left > PROSE_EMS * run.size and not run.monospaced]
    lefts, rights = sorted(run.left for run in prose), sorted(run.right for run in prose)

    def lines_on_each_side(x: float) -> int:
        return min(bisect_right(rights, x), len(lefts) - bisect_left(lefts, x))

    gutter = max((left - 1 for left in lefts), key=lines_on_each_side, default=0)
    if lines_on_each_side(gutter) < COLUMN_LINES:
        return None
    # A table has long cells too, but most of its runs are short.
    beside = [run for run in runs if not run.left < gutter < run.right]
    long_letters = sum(len(run.text) for run in beside if run.right - run.left > PROSE_EMS * run.size)
    return gutter if long_letters > 0.7 * sum(len(run.text) for run in beside) else None


def _without_furniture(pages: list[list[Run]]) -> list[list[Run]]:
    """A header or footer stands apart at a page's edge, at a height where most pages repeat their text."""
    slots = defaultdict[tuple[int, int], list[list[Run]]](list)
    for runs in pages:
        rows = _rows([run for run in runs if run.turn == runs[0].turn])
        for row in _apart(rows) + _apart(rows[::-1]):
            slots[round(row[0].baseline), round(row[0].size)].append(row)
    body_size = commonest_size([run for runs in pages for run in runs])
    furniture = set[int]()
    for (_, size), rows in slots.items():
        texts = Counter(text for row in rows for text in set(map(_unnumbered, row)))
        repeats = sum(any(texts[_unnumbered(run)] > 1 for run in row) for row in rows)
        # "Chapter 1" and "Chapter 2" repeat too, in larger type.
        is_heading = size > 1.15 * body_size and len({row[0].text for row in rows}) > 1
        if repeats >= max(2, 0.5 * len(rows)) and (len(rows) >= 0.25 * len(pages) or "#" in texts) and not is_heading:
            furniture.update(id(run) for row in rows for run in row)
    return [[run for run in runs if id(run) not in furniture] for runs in pages]


def _apart(rows: list[list[Run]]) -> list[list[Run]]:
    """The first row or two, if a wide space parts them from the text, or a bare number."""
    if len(rows) > 1 and len(rows[0]) == 1 and rows[0][0].text.isdigit():
        return rows[:1]
    for count, (row, following) in enumerate(pairwise(rows[: EDGE_LINES + 1]), 1):
        if abs(following[0].baseline - row[0].baseline) > 1.9 * row[0].size:
            return rows[:count] if sum(len(run.text) for run in row) < 200 else []
    return []


def _unnumbered(run: Run) -> str:
    """The text with page numbers masked. A sentence that differs only in a number is not a repeat."""
    return run.text if len(run.text) > 30 and run.text.endswith(".") else PAGE_NUMBER.sub("#", run.text)


def commonest_size(runs: list[Run]) -> float:
    letters = Counter[float]()
    for run in runs:
        letters[run.size] += len(run.text) * (1 if run.monospaced else 10)
    return max(letters, key=letters.__getitem__, default=10)
