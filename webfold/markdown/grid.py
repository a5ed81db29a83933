"""Reading a table: its rows and cells, and whether it holds data, code or only a page's layout."""

from dataclasses import dataclass, field
from itertools import islice

from webfold.extract.document import Element
from webfold.markdown.code import is_gutter, mark_counting_column
from webfold.markdown.tree import HEADINGS, holds, text_of

BLOCKS = ("p", "div", "ul", "ol", "dl", "pre", "blockquote", "form", "br")
SECTIONS = ("tr", "thead", "tbody", "tfoot")
MOST_BLOCKS_IN_DATA_CELL = 12
LONGEST_VALUE = 120


@dataclass(slots=True)
class Grid:
    rows: list[list[Element]] = field(default_factory=list)
    row_elements: list[Element] = field(default_factory=list)
    # The caption, and anything else outside the cells, which a browser shows above the table.
    preface: list[Element | str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)  # Of the parts that are not written: sections and empty rows.


def read_grid(table: Element) -> Grid:
    grid = Grid()
    body: list[tuple[Element, list[Element]]] = []
    footer: list[tuple[Element, list[Element]]] = []
    cells: list[Element] | None = None
    pending = [(table, body)]
    while pending:
        element, section = pending.pop()
        tag = element.tag
        if tag in ("td", "th"):
            if cells is None:
                section.append((element, cells := []))
            cells.append(element)
        elif element is table or tag in SECTIONS or (tag not in ("table", "caption") and holds(element, "td", "th")):
            if tag == "tr":
                section.append((element, cells := []))
            elif name := element.get("id"):
                grid.ids.append(name)
            if (text := element.text) and not text.isspace():
                grid.preface.append(text)
            pending += [(child, footer if tag == "tfoot" else section) for child in reversed(element)]
        else:
            grid.preface.append(element)
        if element is not table and (text := element.tail) and not text.isspace():
            grid.preface.append(text)
    for row, row_cells in body + footer:
        if row_cells:
            grid.row_elements.append(row)
            grid.rows.append(row_cells)
        elif name := row.get("id"):
            grid.ids.append(name)
    return grid


def holds_numbered_code(table: Element, grid: Grid) -> bool:
    if not grid.rows or any(len(row) != 2 for row in grid.rows) or grid.rows[0][0].tag != "td":
        return False
    mark_counting_column(table, grid.rows)
    return all(row[0].find(".//table") is None and is_gutter(row[0]) for row in grid.rows)


def is_layout(table: Element, grid: Grid) -> bool:
    """Whether a table only places things on the page, so that its cells are better read in turn."""
    rows = grid.rows
    if not rows or table.get("role") in ("presentation", "none"):
        return True
    has_headers = any(cell.tag == "th" for row in rows for cell in row)
    if max(map(len, rows)) == 1:
        return not has_headers or len(rows) == 1 or holds(table, "table", *BLOCKS)
    if has_headers or table.find("caption") is not None or table.find("thead") is not None:
        return frames_posts(table, len(rows))
    if is_banded(rows):
        return True
    if holds(table, "table", *HEADINGS) or (len(rows) == 1 and holds(table, "img", *BLOCKS)):
        return True
    return any(
        next(islice(cell.iter(*BLOCKS), MOST_BLOCKS_IN_DATA_CELL, None), None) is not None
        for row in rows
        for cell in row
        if len(cell)
    )


def is_banded(rows: list[list[Element]]) -> bool:
    """Whether a table of prose has only one row of several cells, so that no value lines up with another."""
    if len(rows) < 2 or sum(len(row) > 1 for row in rows) != 1:
        return False
    cells = [cell for row in rows for cell in row]
    return all(cell.tag == "td" for cell in cells) and any(
        holds(cell, "pre") or len(text_of(cell).strip()) > LONGEST_VALUE for cell in cells
    )


def frames_posts(table: Element, rows: int) -> bool:
    """Whether a table's headers stand over layout tables, as "Author" and "Message" do in a forum's thread."""
    inner = list(islice(table.iterdescendants("table"), rows))
    return len(inner) * 4 >= rows and any(is_banded(read_grid(post).rows) for post in inner[:3])
