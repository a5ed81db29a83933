"""The runs of text on a PDF page, with their places and fonts, as PDFium reports them."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

SOFT_HYPHEN = "\xad"
# PDFium writes U+0002 or U+FFFE for a hyphen that ends a line, and leaves out that line break.
CHARACTERS: dict[int, str] = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA1), 0xFFFF], " "),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ligatures
    **dict.fromkeys([0x02, 0xFFFE], SOFT_HYPHEN),
}
WORD = re.compile("[^\x00-\x20\x7f-\xa0\ufffe\uffff]+[\x02\ufffe]?")
BOLD = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|sfbx", re.IGNORECASE)
MONOSPACED = re.compile(rb"mono|courier|consol|menlo|nimbusmon|typewriter|cm[a-z]{0,2}tt|sftt", re.IGNORECASE)
GAP_EMS = 1.1  # A wider space parts two columns or two cells.


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # Grows down the page.
    size: float
    bold: bool
    monospaced: bool
    turn: int  # Quarter turns of the text; the coordinates are turned with it.


@dataclass(slots=True)
class Run:
    """Words on one baseline with no wide gap between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    monospaced: bool
    turn: int


def runs_on(text_page: Any) -> list[Run]:
    groups: list[list[Word]] = []
    for word in _words(text_page):
        if groups and _follows(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return list(map(_run_of, groups))


def _follows(before: Word, word: Word) -> bool:
    em = max(before.size, word.size)
    return (
        word.turn == before.turn
        and abs(word.baseline - before.baseline) < em * 0.6
        and -em < word.left - before.right < em * GAP_EMS
    )


def _run_of(words: list[Word]) -> Run:
    letters = Counter[tuple[float, float]]()
    for word in words:
        letters[word.size, word.baseline] += len(word.text)
    size, baseline = max(letters, key=letters.__getitem__)
    bold = sum(len(word.text) for word in words if word.bold) > 0.8 * letters.total()
    monospaced = all(word.monospaced for word in words)
    text = " ".join(word.text for word in words)
    return Run(text, words[0].left, words[-1].right, baseline, size, bold, monospaced, words[0].turn)


def _words(text_page: Any) -> list[Word]:
    # One call a character, since PDFium's whole-page text is not indexed as its characters are.
    codes = (pdfium.FPDFText_GetUnicode(text_page, index) for index in range(pdfium.FPDFText_CountChars(text_page)))
    characters = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    matrix, box, font = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(256)
    x, y, flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
    words = []
    for match in WORD.finditer(characters):
        first, last = match.start(), match.end() - 1
        pdfium.FPDFText_GetMatrix(text_page, first, matrix)
        pdfium.FPDFText_GetCharOrigin(text_page, first, x, y)
        pdfium.FPDFText_GetLooseCharBox(text_page, last, box)
        font.value = b""
        pdfium.FPDFText_GetFontInfo(text_page, first, font, len(font), flags)
        size = abs(pdfium.FPDFText_GetFontSize(text_page, first)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + x.value + y.value + matrix.a + matrix.b + box.left + box.right + box.top):
            continue
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        start, baseline = _turned(x.value, y.value, turn)
        ends = (start, _turned(box.left, box.top, turn)[0], _turned(box.right, box.bottom, turn)[0])
        text = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(CHARACTERS)
        bold, monospaced = bool(BOLD.search(font.value)), bool(MONOSPACED.search(font.value))
        words.append(Word(text, min(ends), max(ends), baseline, max(round(size, 1), 1), bold, monospaced, turn))
    return words


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]
