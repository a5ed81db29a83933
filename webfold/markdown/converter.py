"""A page's content as a draft: the rules for blocks, on top of those for inline elements.

markdownify dispatches to the rules, and its own serve for quotations, rules and code spans that hold backticks.
"""

from collections.abc import Iterable
from dataclasses import replace

from webfold.extract.document import Element
from webfold.markdown.blocks import Block, Numbering, make_item, make_list, numbering_after, whole_number
from webfold.markdown.callouts import prepare_callout
from webfold.markdown.code import fenced
from webfold.markdown.draft import Draft, Heading
from webfold.markdown.escape import escape_heading_end
from webfold.markdown.grid import Grid, holds_numbered_code, is_layout, read_grid
from webfold.markdown.inline import BLANK, finish, plain
from webfold.markdown.inline_rules import InlineRules
from webfold.markdown.tables import Cell, is_header, read_cell, write_table
from webfold.markdown.tokens import HEADING, PLACE, mark
from webfold.markdown.tree import HEADINGS, anchors_in, holds, remove_controls

__all__ = ["anchors_in", "to_draft"]

RULE = "---"


def to_draft(content: Element, base: str | None, anchors: Iterable[str] = (), wrap: int = 0) -> Draft:
    """Convert an element, which may be changed on the way.

    With no `base`, relative links stay as they are written. Ids in `anchors` that the content lacks land at its top.
    """
    remove_controls(content)
    converter = Converter(content, base, wrap)
    try:
        return converter.convert_content(content, anchors)
    finally:
        # Its rules refer back to it, which would keep the whole tree until the collector next runs.
        converter.convert_fn_cache.clear()


class Converter(InlineRules):
    def __init__(self, content: Element, base: str | None, wrap: int) -> None:
        super().__init__(content, base, wrap)
        self.numbering = Numbering("-")

    def convert_content(self, content: Element, anchors: Iterable[str]) -> Draft:
        self.recogniser.panels.add(content)  # What was chosen as the content is wanted even if it is hidden.
        self.walk(content, itself=True)
        self.end_paragraph()
        blocks = self.blocks
        # Rules at the ends parted the content from the chrome, and one at the top would read as front matter.
        while blocks and blocks[-1] == RULE:
            blocks.pop()
        first = next((number for number, block in enumerate(blocks) if block != RULE), 0)
        text = "\n\n".join(filter(None, [*blocks[first:], self.anchors()]))
        self.waiting_ids = [name for name in dict.fromkeys(anchors) if name not in self.seen_ids]
        return replace(self.draft, text=self.anchors() + text)

    def convert_hN(self, n: int, el: Element, text: str, parent_tags: set[str]) -> str:
        if len(el) and holds(el, *HEADINGS, "pre", "table"):  # It was never closed.
            self.blocks += self.blocks_of(el)
            return ""
        self.parent_tags = parent_tags | {"_inline"}
        self.walk(el)
        stream = self.take_stream().replace(PLACE, "").strip(BLANK)
        self.parent_tags = parent_tags
        self.waiting_ids += self.buffered_ids
        self.buffered_ids.clear()
        if not stream:
            return ""
        stream = self.tex_in_prose.mark_up(stream)
        own = el.get("id")
        ids = sorted(self.take_ids(), key=lambda name: name != own)
        self.draft.outline.append(Heading(n, plain(stream), tuple(ids)))
        return f"{mark(HEADING, len(self.draft.outline) - 1)} {escape_heading_end(finish(stream))}"

    def convert_pre(self, el: Element, text: str, parent_tags: set[str]) -> str:
        code = fenced(el)
        return code and self.anchors() + code

    def convert_blockquote(self, el: Element, text: str, parent_tags: set[str]) -> str:
        parent = el.getparent()
        if (
            parent is not None
            and parent.tag == "td"
            and "_cell" not in parent_tags
            and el.getprevious() is el.getnext()
        ):
            self.blocks += self.blocks_of(el)  # All of a layout table's cell: the quotation is only its margin.
            return ""
        return self.quoted(el, "\n\n".join(self.blocks_of(el, 2)))

    def quoted(self, el: Element, text: str) -> str:
        return text and str(super().convert_blockquote(el, text, set()))  # type: ignore[misc]

    def convert_callout(self, el: Element, text: str, parent_tags: set[str]) -> str:
        alert = prepare_callout(el)
        if not (blocks := self.blocks_of(el, 2)):
            return ""
        gap = "\n\n" if isinstance(blocks[0], Block) else "\n"
        return self.quoted(el, f"[!{alert}]{gap}" + "\n\n".join(blocks))

    def convert_list(self, el: Element, text: str, parent_tags: set[str]) -> str:
        start, step = None, 1
        if el.tag == "ol":
            step = 1 if el.get("reversed") is None else -1
            start = whole_number(el.get("start"))
            if start is None:
                start = 1 if step > 0 else len(el.findall("li"))
        outer, self.numbering = self.numbering, numbering_after(self.blocks[-1] if self.blocks else "", start, step)
        blocks = make_list(self.blocks_of(el))
        self.numbering = outer
        self.blocks += blocks
        return ""

    def convert_li(self, el: Element, text: str, parent_tags: set[str]) -> str:
        numbering, self.numbering = self.numbering, Numbering("-")
        marker = numbering.next(whole_number(el.get("value")))
        outer_task, self.task = self.task, "open"
        blocks = self.blocks_of(el, len(marker))
        if blocks and blocks[0] == RULE:  # After a bullet it would turn the whole line into a rule.
            blocks = [block for block in blocks if block != RULE]
        if self.task != "open" and blocks and not isinstance(blocks[0], Block):
            blocks[0] = self.task + blocks[0]
        self.numbering, self.task = numbering, outer_task
        if blocks or numbering.number is not None:  # An empty item still takes its number.
            self.blocks.append(make_item(marker, blocks))
        return ""

    def convert_table(self, el: Element, text: str, parent_tags: set[str]) -> str:
        grid = read_grid(el)
        if holds_numbered_code(el, grid):
            self.note_ids_in(el)
            code = grid.rows[0][1]
            if len(grid.rows) == 1 and holds(code, "pre"):
                return self.convert_pre(next(code.iter("pre")), text, parent_tags)
            return self.convert_pre(el, text, parent_tags)
        if is_layout(el, grid):
            self.blocks += self.blocks_of(el)
            return ""
        for stray in grid.preface:
            if isinstance(stray, str):
                self.buffer.append(f" {stray} ")
            else:
                self.walk(stray, itself=True)
        self.end_paragraph()
        for name in grid.ids:
            self.note_id(name)
        ids = self.take_ids()
        has_header = is_header(grid.rows[0])
        table = write_table(self.cells_of(grid, has_header), has_header)
        self.parent_tags = parent_tags
        if not table:
            self.waiting_ids += ids
            return ""
        return self.place(ids) + table

    def cells_of(self, grid: Grid, has_header: bool) -> list[list[Cell]]:
        in_body = self.parent_tags - {"_header"} | {"_cell"}
        rows = []
        for number, (row, elements) in enumerate(zip(grid.row_elements, grid.rows, strict=True)):
            self.parent_tags = in_body | {"_header"} if has_header and not number else in_body
            self.note_id(row.get("id", ""))
            cells = []
            for element in elements:
                self.note_id(element.get("id", ""))
                bold = element.tag == "th" and self.open_span("strong", element)
                # A rule in a cell only draws a border, and would cost the table its pipes.
                blocks = [block for block in self.blocks_of(element) if block != RULE]
                cells.append(read_cell(element, blocks, len(grid.rows) - number))
                if bold:
                    self.spans.pop()
            rows.append(cells)
        return rows
