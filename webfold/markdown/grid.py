"""Reading a table: its rows and cells, and whether it holds data, code or only a page's layout."""

from dataclasses import dataclass, field
from itertools import islice

from webfold.extract.document import Element
from webfold.markdown.code import is_gutter

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = ("p", "div", "ul", "ol", "dl", "pre", "blockquote", "form", "br")
MOST_BLOCKS_IN_DATA_CELL = 12


@dataclass(slots=True)
class Grid:
    rows: list[list[Element]] = field(default_factory=list)
    row_elements: list[Element] = field(default_factory=list)
    captions: list[Element] = field(default_factory=list)
    regular: bool = True  # False if there is content outside the cells and captions.


def read_grid(table: Element) -> Grid:
    grid = Grid()
    footer: list[tuple[Element, list[Element]]] = []
    rows: list[tuple[Element, list[Element]]] = []
    cells: list[Element] | None = None
    pending = [(child, rows) for child in reversed(table)]
    grid.regular = is_blank(table.text)
    while pending:
        element, section = pending.pop()
        tag = element.tag
        if not is_blank(element.tail):
            grid.regular = False
        if tag in ("td", "th"):
            if cells is None:
                section.append((element, cells := []))
            cells.append(element)
        elif tag == "caption":
            grid.captions.append(element)
        elif tag not in ("script", "style", "template"):
            if tag in ("table", "img") or not is_blank(element.text):
                grid.regular = False
                if tag == "table":
                    break
            if tag == "tr":
                section.append((element, cells := []))
            pending += [(child, footer if tag == "tfoot" else section) for child in reversed(element)]
    for row, row_cells in rows + footer:
        if row_cells:
            grid.row_elements.append(row)
            grid.rows.append(row_cells)
    return grid


def is_blank(text: str | None) -> bool:
    return not text or text.isspace()


def holds_numbered_code(grid: Grid) -> bool:
    if not grid.rows or any(len(row) != 2 for row in grid.rows) or grid.rows[0][0].tag != "td":
        return False
    return all(row[0].find(".//table") is None and is_gutter(row[0]) for row in grid.rows)


def is_layout(table: Element, grid: Grid) -> bool:
    """Whether a table only places things on the page, so that its cells are better read in turn."""
    rows = grid.rows
    if not rows or table.get("role") in ("presentation", "none"):
        return True
    has_headers = any(cell.tag == "th" for row in rows for cell in row)
    if max(map(len, rows)) == 1:
        return not has_headers or len(rows) == 1 or holds(table, "table", *BLOCKS)
    if has_headers or grid.captions or table.find("thead") is not None:
        return False
    if holds(table, "table", *HEADINGS) or (len(rows) == 1 and holds(table, "img", *BLOCKS)):
        return True
    return any(
        next(islice(cell.iter(*BLOCKS), MOST_BLOCKS_IN_DATA_CELL, None), None) is not None
        for row in rows
        for cell in row
        if len(cell)
    )


def holds(element: Element, *tags: str) -> bool:
    return next(element.iterdescendants(*tags), None) is not None
