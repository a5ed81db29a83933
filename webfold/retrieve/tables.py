"""A long table as several short ones, each under its header. None means that not even the header fits."""

import re
from collections.abc import Iterable, Iterator

from webfold.retrieve.prose import cut

CELL_BORDER = re.compile(r"(?<!\\)\|")
TABLE_OR_ROW = re.compile(r"<(/?)(table|tr)\b[^<>]*>")
ROW_GROUP = re.compile(r"</?t(?:head|body|foot)\b[^<>]*>\n?")
TAG = re.compile(r"<[^<>]*>")
LEAST_CELL = 12


def split_table(table: str, size: int) -> list[str] | None:
    header, rule, *rows = (line.strip() for line in table.split("\n"))
    opening = f"{header}\n{rule}\n"
    room = size - len(opening)
    cell_room = room - 3 * len(_cells(rule)) - 1
    if not rows or (cell_room < LEAST_CELL and max(map(len, rows)) > room):
        return None
    fitting = []
    for row in rows:
        fitting += (
            [row] if len(row) <= room else [f"| {' | '.join(part)} |" for part in _spread(_cells(row), cell_room)]
        )
    return [opening + part for part in _grouped(fitting, room)] if max(map(len, fitting)) <= room else None


def split_html_table(table: str, size: int) -> list[str] | None:
    rows = list(_html_rows(table))
    if not rows or not table.endswith("</table>"):
        return None
    before = ROW_GROUP.sub("", table[: table.index(rows[0])]).strip()
    header = [rows.pop(0)] if "<td" not in rows[0] and len(rows) > 1 else []
    opening, closing = "\n".join([before, *header, ""]), "\n</table>"
    room = size - len(opening) - len(closing)
    fitting = []
    for row in rows:
        if len(row) <= room:
            fitting.append(row)
            continue
        # A cell's own markup cannot span two tables, so an overlong row keeps only its text.
        cells = [TAG.sub(" ", cell).strip() for cell in re.split(r"<t[dh]\b[^<>]*>", row)[1:]]
        if (cell_room := room - len("<td></td>") * (len(cells) + 1)) < LEAST_CELL:
            return None
        fitting += [f"<tr><td>{'</td><td>'.join(part)}</td></tr>" for part in _spread(cells, cell_room)]
    return [opening + part + closing for part in _grouped(fitting, room)]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in CELL_BORDER.split(re.sub(r"^\||(?<!\\)\|$", "", row))]


def _html_rows(table: str) -> Iterator[str]:
    depth = start = 0
    for tag in TABLE_OR_ROW.finditer(table):
        if tag[2] == "table":
            depth += -1 if tag[1] else 1
        elif depth == 1 and tag[1]:
            yield table[start : tag.end()]
        elif depth == 1:
            start = tag.start()


def _spread(cells: list[str], room: int) -> Iterator[list[str]]:
    """One long row as several, with each cell's text still in its own column."""
    row, left = [""] * len(cells), room
    for column, cell in enumerate(cells):
        for part in map(str.strip, cut(cell, room, first=left if left > room // 2 else None)):
            if row[column] or len(part) > left:
                yield row
                row, left = [""] * len(cells), room
            row[column], left = part, left - len(part)
    yield row


def _grouped(rows: Iterable[str], room: int) -> Iterator[str]:
    group = ""
    for row in rows:
        if group and len(group) + 1 + len(row) > room:
            yield group
            group = ""
        group += "\n" + row if group else row
    yield group
