"""A PDF's lines, grouped into headings, paragraphs, list items, code and tables, as HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise

from webfold.extract.pdf_layout import Line, commonest_size
from webfold.extract.pdf_lines import SOFT_HYPHEN
from webfold.extract.words import KANA_AND_HAN

BULLET = re.compile(r"[•◦▪▫■●○‣∙·\uf0b7\uf0a7]\s*|[-–*]\s+")
NUMBERED = re.compile(r"\(?\d{1,2}[.)]\s")
SECTION_NUMBER = re.compile(r"^(?:(?:chapter|appendix|part)\s+\w+\W*|(?:[A-Z]|\d+)(?:\.\d+)*\.?\s+)", re.IGNORECASE)
LEADERS = re.compile(r"(?: ?\.){5,} ?")
SENTENCE_ENDS = tuple(".!?:。！？")
HEADING_RATIO = 1.15
MAX_HEADING_LENGTH = 160
MAX_FOOTNOTES = 10

type Bookmarks = set[tuple[int, str]]  # The number of the page that each points at, and its title's key.


def title_key(title: str) -> str:
    return "".join(filter(str.isalnum, SECTION_NUMBER.sub("", title.strip()).casefold()))


@dataclass(slots=True)
class Block:
    kind: str  # "p", "li", "pre", "tr" or "h"
    lines: list[Line]


class Typesetting:
    """What a whole document shows about its body text, and the blocks that follow from that."""

    def __init__(self, lines: list[Line], bookmarks: Bookmarks) -> None:
        self.lines, self.bookmarks = lines, bookmarks
        self.size = commonest_size([run for line in lines for run in line.runs])
        body = [line for line in lines if line.main.size == self.size]
        steps = Counter(round((b.main.baseline - a.main.baseline) / self.size, 1) for a, b in pairwise(body))
        usual = [step for step, count in steps.items() if 0.9 <= step <= 2.5 and count >= 0.15 * steps.total()]
        self.leading = min(usual, default=1.2)
        self.all_monospaced = sum(line.main.monospaced for line in lines) > 0.9 * len(lines)
        self.all_bold = sum(line.main.bold for line in lines) > 0.6 * len(lines)
        self.words = {word.strip(".,;:()").lower() for line in lines for word in line.text.split()}

    def html(self) -> Iterator[str]:
        blocks = self._blocks()
        styles = _ranked_styles([block for block in blocks if block.kind == "h"])
        headings_on = Counter[int]()
        for kind, group in groupby(blocks, key=lambda block: block.kind):
            if kind == "li":
                items = (BULLET.sub("", self.text(block), count=1) for block in group)
                yield "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>"
                continue
            for block in group:
                if kind == "h":
                    level, page = min(sum(style > _style(block) for style in styles) + 1, 6), block.lines[0].page
                    headings_on[page] += 1
                    # Viewers open `#page=3` at that page, and pass over the part that keeps the id unique.
                    place = f"page={page}" + (f"&amp;heading={headings_on[page]}" if headings_on[page] > 1 else "")
                    yield f'<h{level} id="{place}">{escape(self.text(block))}</h{level}>'
                elif kind == "pre":
                    yield f"<pre>{escape(_code(block.lines))}</pre>"
                elif kind == "tr" and len(block.lines) > 1:
                    yield _table(block.lines)
                else:
                    yield f"<p>{escape(self.text(block))}</p>"

    def text(self, block: Block) -> str:
        parts = [block.lines[0].text]
        for line in block.lines[1:]:
            before, text = parts[-1], line.text
            if before.endswith((SOFT_HYPHEN, "-")) and before[-2:-1].isalpha():
                start, end = before[:-1].rpartition(" ")[2].lower(), text.partition(" ")[0].strip(".,;:()")
                is_compound = f"{start}-{end}" in self.words or not end[:1].islower()
                parts[-1] = before[:-1] + ("-" if is_compound else "")
            elif not KANA_AND_HAN.search(before[-1] + text[0]):
                parts.append(" ")
            parts.append(text)
        return LEADERS.sub(" … ", "".join(parts).replace(SOFT_HYPHEN, "-"))

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for line in self.lines:
            kind = self._kind(line)
            if (block := self._open_block(blocks, line)) and self._continues(block, line, kind):
                if block.kind == "tr" and len(line.runs) != len(block.lines[0].runs):
                    block.kind = "p"  # The gap was a stretched space.
                block.lines.append(line)
            else:
                blocks.append(Block(kind, [line]))
        for block in blocks:
            if block.kind != "pre" and self._is_heading(block):
                block.kind = "h"
        return blocks

    def _open_block(self, blocks: list[Block], line: Line) -> Block | None:
        """The block that a line may continue: the last, or on a new page the last above the footnotes."""
        if blocks and line.page != blocks[-1].lines[-1].page:
            for block in reversed(blocks[-MAX_FOOTNOTES:]):
                if block.kind == "pre" or block.lines[-1].main.size > 0.92 * line.main.size:
                    return block
        return blocks[-1] if blocks else None

    def _kind(self, line: Line) -> str:
        if all(run.monospaced for run in line.runs) and not self.all_monospaced:
            return "pre" if line.main.size < HEADING_RATIO * self.size else "p"
        if BULLET.match(line.text):
            return "li"
        is_label = len(line.runs) == 2 and SECTION_NUMBER.fullmatch(line.runs[0].text + " ")
        return "tr" if len(line.runs) > 1 and not is_label and not LEADERS.search(line.text) else "p"

    def _continues(self, block: Block, line: Line, kind: str) -> bool:
        last, em = block.lines[-1], line.main.size
        step = (line.main.baseline - last.main.baseline) / em
        turned_over = line.page != last.page or step < 0
        if block.kind == kind == "pre":
            return turned_over or step < 2.2 * self.leading
        if block.kind == kind == "tr" and len(line.runs) == len(last.runs):
            cells = zip(last.runs, line.runs, strict=True)
            return 0 < step < 3 and all(above.left < below.right and below.left < above.right for above, below in cells)
        if block.kind == "pre" or kind == "li" or (block.kind == "tr" and len(block.lines) > 1):
            return False
        if abs(em - last.main.size) > 0.12 * em or LEADERS.search(last.text):
            return False
        word_width = (line.runs[0].right - line.left) * (len(line.text.split()[0]) + 1) / len(line.runs[0].text)
        is_full = last.column_right - last.right < min(word_width, 12 * em) + 2 * em
        ends_sentence = last.text.endswith(SENTENCE_ENDS)
        runs_on = not ends_sentence and line.text[0].islower()
        if turned_over:
            return kind == "p" and line.main.bold == last.main.bold and (runs_on or (is_full and not ends_sentence))
        if step > 1.22 * self.leading or (NUMBERED.match(line.text) and (ends_sentence or not is_full)):
            return False
        if kind != "p" or line.main.bold != last.main.bold:
            return is_full and not ends_sentence
        if ends_sentence and block.kind == "p" and 0.8 * em < line.left - last.left < 5 * em:
            return False  # An indented first line.
        return is_full or runs_on or em > HEADING_RATIO * self.size

    def _is_heading(self, block: Block) -> bool:
        text, first = self.text(block), block.lines[0]
        if len(text) > MAX_HEADING_LENGTH or "…" in text or not any(map(str.isalpha, text)):
            return False
        if block.kind != "p" and (len(block.lines) > 1 or text[-1].isdigit() or len(first.runs) > 2):
            return False
        is_bold = first.main.bold and not self.all_bold
        if (first.page, title_key(text)) in self.bookmarks and (is_bold or not text.endswith(SENTENCE_ENDS)):
            return True
        if first.main.size >= HEADING_RATIO * self.size:
            return block.kind == "p"
        stands_alone = block.kind == "p" and len(block.lines) == 1 and not text.endswith((*SENTENCE_ENDS, ","))
        return is_bold and stands_alone and first.main.size >= self.size and (not self.bookmarks or text[0].isdigit())


def _style(block: Block) -> tuple[int, bool]:
    return round(block.lines[0].main.size), block.lines[0].main.bold


def _ranked_styles(headings: list[Block]) -> set[tuple[int, bool]]:
    """The styles that make a level. In a long document, those used only once or only on the cover do not."""
    styles = set(map(_style, headings))
    if len(headings) < 10:
        return styles
    uses = Counter(_style(block) for block in headings if block.lines[0].page > 1)
    return {max(styles), *(style for style, count in uses.items() if count > 1)}


def _code(lines: list[Line]) -> str:
    """Indents, gaps and blank lines, counted from where the characters stand."""
    longest = max((run for line in lines for run in line.runs), key=lambda run: len(run.text))
    width = max((longest.right - longest.left) / len(longest.text), 1)
    rows = []
    for _, on_page in groupby(lines, key=lambda line: (line.page, line.column_right)):
        part = list(on_page)
        margin = min(line.left for line in part)
        for before, line in pairwise([part[0], *part]):
            row = ""
            for run in line.runs:
                row = (row and row + " ").ljust(min(round((run.left - margin) / width), 200)) + run.text
            rows += ["", row] if line.main.baseline - before.main.baseline > 1.9 * line.main.size else [row]
    return "\n".join(rows).replace(SOFT_HYPHEN, "-")


def _table(lines: list[Line]) -> str:
    rows = []
    for line in lines:
        tag = "th" if line is lines[0] and all(run.bold for run in line.runs) else "td"
        rows.append("".join(f"<{tag}>{escape(run.text.replace(SOFT_HYPHEN, '-'))}</{tag}>" for run in line.runs))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
