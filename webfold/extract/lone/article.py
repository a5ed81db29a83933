"""Ask readability-lxml which passages are the article."""

import re
from html import escape

from readability import Document

from webfold.extract.lone.passages import BLOCKS, Box, Layout
from webfold.terminal import one_line

MARK = re.compile(r'data-passage="(\d+)"')
DEEPEST = 32  # Readability's work grows with depth times size, and its parser gives up at 256.
LONGEST_TEXT = 1000  # Its score for a paragraph's length stops growing well before this.


def find_article(layout: Layout) -> list[int]:
    """The numbers of the passages that readability keeps."""
    summary = Document(_skeleton(layout)).summary(html_partial=True)
    return [int(number) for number in MARK.findall(summary)]


def _skeleton(layout: Layout) -> str:
    """The page cut down to what readability weighs: blocks, their names, their text and how much of it is linked."""
    numbers = {passage.box: number for number, passage in enumerate(layout.passages)}
    parts = ["<html><body>"]
    opened: list[tuple[Box, str]] = []
    for box in layout.boxes:
        while opened and opened[-1][0].stop <= box.start:
            parts.append(f"</{opened.pop()[1]}>")
        if box.tag not in BLOCKS or box.tag == "nav":
            continue
        holds_blocks = box not in numbers or box.stop - box.start > 1
        if holds_blocks and len(opened) < DEEPEST and box.parent is not None:
            opened.append((box, box.tag if box.tag in ("article", "aside", "footer", "header", "ul") else "div"))
            # Readability would throw away a whole page for a wrapper's class such as `has-sidebar`.
            names = _names(box) if 2 * layout.size(box) < layout.size_totals[-1] else ""
            parts.append(f'<{opened[-1][1]} class="{names}">')
        if box in numbers:
            passage = layout.passages[numbers[box]]
            text = passage.text[:LONGEST_TEXT]
            cut = int(len(text) * passage.linked)
            parts.append(f'<p data-passage="{numbers[box]}"><a>{_markup(text[:cut])}</a>{_markup(text[cut:])}</p>')
    return "".join(parts)


def _names(box: Box) -> str:
    return _markup(f"{box.element.get('class', '')} {box.element.get('id', '')}")


def _markup(text: str) -> str:
    """Without quotes, so that no text can pass for a mark, or the characters that lxml refuses."""
    return escape(one_line(re.sub('["\ufffe\uffff]', " ", text)))
