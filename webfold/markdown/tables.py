"""Writing a table: with pipes where GFM can hold it, and otherwise as bare HTML around Markdown cells."""

import re
from dataclasses import dataclass

from webfold.extract.document import Element
from webfold.limits import MAX_TABLE_SPAN
from webfold.markdown.blocks import Block, on_one_line, whole_number
from webfold.markdown.tokens import ANCHORS, IF_JOINED, IF_OWN_LINE

ALIGNMENT = re.compile(r"(?:^|text-align:\s*)(right|center)")
RULES = {"": "---", "right": "--:", "center": ":-:"}
NEEDS_MARKDOWN = re.compile(r"[\x00-\x1f\\`*_~$<&\[]")
ANCHOR_MARK = re.compile(f"\0{ANCHORS}\\d+\0")
LONGEST_REPEATED_VALUE = 200
MOST_SLOTS_PER_CELL = 8
SPARE_SLOTS = 200


@dataclass(slots=True)
class Cell:
    element: Element
    blocks: list[str]
    columns: int = 1
    rows: int = 1


def read_cell(element: Element, blocks: list[str], rows_left: int) -> Cell:
    cell = Cell(element, blocks)
    if columns := whole_number(element.get("colspan")):
        cell.columns = min(max(columns, 1), MAX_TABLE_SPAN)
    if (rows := whole_number(element.get("rowspan"))) is not None:
        cell.rows = min(max(rows or rows_left, 1), rows_left, MAX_TABLE_SPAN)
    return cell


def is_header(row: list[Element]) -> bool:
    """Whether a table's first row names its columns: by its tags, or by being all bold."""
    parent = row[0].getparent()
    section = None if parent is None else parent.getparent()
    if section is not None and section.tag == "thead":
        return True
    filled = [cell for cell in row if len(cell) or (cell.text or "").strip()]
    return bool(filled) and all(cell.tag == "th" or (len(row) > 1 and is_all_bold(cell)) for cell in filled)


def is_all_bold(cell: Element) -> bool:
    for _ in range(3):
        if len(cell) != 1 or (cell.text or "").strip() or (cell[0].tail or "").strip():
            return False
        cell = cell[0]
        if cell.tag in ("b", "strong"):
            return True
    return False


def write_table(rows: list[list[Cell]], has_header: bool) -> str:
    if not any(cell.blocks for row in rows for cell in row):
        return ""
    lines = lay_out(rows)
    if lines is None:
        return as_html(rows).replace(IF_OWN_LINE, "\\").replace(IF_JOINED, "")
    # Columns and rows that hold nothing were only spacing.
    columns = [
        column for column in range(max(map(len, lines))) if any(line[column : column + 1] > [""] for line in lines)
    ]
    lines = [[line[column] if column < len(line) else "" for column in columns] for line in lines]
    header = lines.pop(0) if has_header else [""] * len(columns)
    sample = rows[-1] if len(rows[-1]) == len(columns) else ()
    rules = [RULES[alignment(cell.element)] for cell in sample] or [RULES[""]] * len(columns)
    text = "\n".join(f"| {' | '.join(line)} |" for line in (header, rules, *filter(any, lines)))
    return text.replace(IF_OWN_LINE, "")


def lay_out(rows: list[list[Cell]]) -> list[list[str]] | None:
    """Each value in its column, or None if a cell needs several lines or the spans would swell the table."""
    budget = SPARE_SLOTS + MOST_SLOTS_PER_CELL * sum(map(len, rows))
    from_above: list[dict[int, str]] = [{} for _ in rows]
    lines: list[list[str]] = []
    width = 0
    for number, row in enumerate(rows):
        slots, column = from_above[number], 0
        for cell in row:
            if (text := on_one_line(cell.blocks)) is None:
                return None
            joined = len(cell.blocks) > 1 or "<li>" in text
            text = text.replace("|", "\\|").replace(IF_JOINED, "\\" if joined else "")
            while column in slots:
                column += 1
            slots[column] = text
            columns = 1 if len(row) == cell.rows == 1 else cell.columns
            if columns > 1 or cell.rows > 1:
                if (budget := budget - columns * cell.rows) < 0:
                    return None
                repeated = ANCHOR_MARK.sub("", text) if len(text) <= LONGEST_REPEATED_VALUE else ""
                for below in from_above[number : number + cell.rows]:
                    below.update(dict.fromkeys(range(column, column + columns), ""))
                    below[column] = text if below is slots else repeated
            column += columns
        width = max(width, max(slots) + 1)
        if width * len(rows) > SPARE_SLOTS + MOST_SLOTS_PER_CELL * max(budget, 0):
            return None
        lines.append([slots.get(column, "") for column in range(width)])
    return lines


def alignment(cell: Element) -> str:
    match = ALIGNMENT.search(cell.get("align") or cell.get("style") or "")
    return match[1] if match else ""


def as_html(rows: list[list[Cell]]) -> str:
    lines = ["<table>"]
    for row in rows:
        lines += ["<tr>", *map(cell_as_html, row), "</tr>"]
    return "\n".join([*lines, "</table>"])


def cell_as_html(cell: Cell) -> str:
    """Between blank lines, CommonMark reads Markdown again, so no HTML from the page is ever copied."""
    tag = "th" if cell.element.tag == "th" else "td"
    spans = "".join(
        f' {name}="{count}"' for name, count in (("colspan", cell.columns), ("rowspan", cell.rows)) if count > 1
    )
    text = "\n\n".join(cell.blocks)
    if NEEDS_MARKDOWN.search(text) or any(isinstance(block, Block) for block in cell.blocks):
        text = f"\n\n{text}\n\n"
    return f"<{tag}{spans}>{text}</{tag}>"
