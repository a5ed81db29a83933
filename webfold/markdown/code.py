"""The exact source of a code block, and its language, whichever highlighter marked it up."""

import re
from functools import lru_cache
from itertools import islice

from lxml import etree

from webfold.extract.document import Element, has_text_beside
from webfold.markdown.tree import classes_of, holds, name_set, text_of

GUTTERS = name_set(
    "lineno linenos linenodiv ln lnt line-number linenumber line-numbers-rows gutter rouge-gutter blob-num "
    "hljs-ln-numbers react-syntax-highlighter-line-number code-line-number crayon-nums"
)
NOT_SOURCE = GUTTERS | name_set(
    "copy copybtn copybutton copy-btn copy-button copy-code buttons ttc tooltip twoslash-popup-container"
)
# Highlighters mark number literals too, so a number needs one of these to count as a line's.
MARKS_NUMBER = re.compile(r"\bline[-_]?n[ou]|gutter|select-none|user-select:\s*none|aria-hidden=true", re.IGNORECASE)
LISTING_CLASS = re.compile(r"code|highlight|source|listing", re.IGNORECASE)
LINES = frozenset({"line", "code-line", "token-line", "ec-line", "cm-line"})
LINE_TAGS = frozenset({"div", "p", "li", "tr"})
UNSEEN_TAGS = frozenset({"button", "script", "style", "svg", "template"})
INNER_CLASSES = etree.XPath("descendant::*/@class", smart_strings=False)
SPACES = re.compile(r"[ \t\n\r\f]+")
BACKTICKS = re.compile("```+")
LEADING_BLANK_LINES = re.compile(r"\A(?:[ \t]*\n)+")

NAMED_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-source-|highlight-text-|mw-highlight-lang-|highlight-|src-|brush:\s*"
    r"|sourceCode\s+(?:numberSource\s+)?)([\w+#.-]+)"
)
# Names that mean a language even when they stand alone as a class.
LANGUAGES = name_set(
    "bash c clojure console cpp csharp css dart diff dockerfile elixir erlang go graphql haskell html ini java "
    "javascript js json jsx julia kotlin lisp lua makefile markdown mermaid ocaml perl php powershell python r ruby "
    "rust scala scss sh shell sql swift toml ts tsx typescript xml yaml"
)
NOT_LANGUAGES = frozenset({"block", "box", "container", "en", "wrap", "wrapper"})
RENAMED = dict.fromkeys(("default", "none", "plain", "plaintext", "nohighlight", "undefined", "fallback"), "") | {
    "python3": "python"
}


def fenced(element: Element) -> str:
    source = source_of(element).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
    if not (source := LEADING_BLANK_LINES.sub("", source).rstrip()):
        return ""
    fence = "`" * (max(map(len, BACKTICKS.findall(source))) + 1) if "```" in source else "```"
    return f"{fence}{language_of(element)}\n{source}\n{fence}"


def is_broken_into_lines(code: Element) -> bool:
    """Whether inline code is a block that `<br>` lays out. If so, its white space is made what a browser shows."""
    if code.getparent() is None or not holds(code, "br") or holds(code, "a", "img", "pre"):
        return False
    if code.getprevious() is not code.getnext() or has_text_beside(code):
        return False
    for element in code.iter():
        element.text = SPACES.sub(" ", element.text or "")
        element.tail = SPACES.sub(" ", element.tail or "")
    code.text = (code.text or "").lstrip(" ")
    for line_break in code.iter("br"):
        line_break.tail = (line_break.tail or "").lstrip(" ")
    return True


def stands_alone(code: Element) -> bool:
    """Whether inline code of several lines is a block: it has no text beside it, and a language or a box per line."""
    if code.getparent() is None or has_text_beside(code):
        return False
    if len(code) > 1 and all(line.tag == "div" for line in code):
        return True
    classes = code.get("class")
    return bool(classes and language_by_class(classes, is_the_code=True)) and "\n" in text_of(code).strip()


def blank_line_numbers(block: Element) -> None:
    """Empty the line numbers of an unknown highlighter, if the block opens with one."""
    for first in islice(block.iter(), 6):
        if text := (first.text or "").strip():
            break
    else:
        return
    if not text[0].isdecimal() or first is block or not is_line_number(first):
        return
    marks = first.items()
    for element in block.iterdescendants(str(first.tag)):
        text = (element.text or "").strip()
        if text[:1].isdecimal() and ((text.isdecimal() and element.items() == marks) or is_line_number(element)):
            element.text = None


def is_line_number(element: Element) -> bool:
    if len(element) or element.tag == "code" or not "".join((element.text or "").split()).rstrip(".:|").isdecimal():
        return False
    return bool(MARKS_NUMBER.search(" ".join(f"{key}={value}" for key, value in element.items())))


def source_of(element: Element) -> str:
    if not len(element):
        return element.text or ""
    blank_line_numbers(element)
    if holds(element, "br", *LINE_TAGS, *UNSEEN_TAGS) or any(map(shapes_source, set(INNER_CLASSES(element)))):
        return source_by_lines(element)
    return text_of(element)


@lru_cache(maxsize=1024)
def shapes_source(classes: str) -> bool:
    return any(name in NOT_SOURCE or name in LINES for name in classes.split())


def source_by_lines(block: Element) -> str:
    """Text in which an element for a line ends that line, unless a newline beside it already does."""
    pieces = ["\n"]
    starts: list[int | None] = []  # For each open element that is a line, how many pieces came before it.
    owed = False
    indentation_counts = block.tag == "pre"

    def write(text: str | None) -> None:
        nonlocal owed
        if text:
            pieces.append("\n" + text if owed and text[0] != "\n" else text)
            owed = False

    walker = etree.iterwalk(block, events=("start", "end"))
    for event, element in walker:
        structural = element.tag in ("table", "tbody", "tr", "td", "ol") or element is block
        if event == "start":
            classes = classes_of(element) if element is not block else ()
            if element.tag in UNSEEN_TAGS or not NOT_SOURCE.isdisjoint(classes):
                walker.skip_subtree()
                starts.append(None)
                continue
            is_line = element is not block and (element.tag in LINE_TAGS or not LINES.isdisjoint(classes))
            if is_line and (owed or (element.tag in LINE_TAGS and pieces[-1][-1] != "\n")):
                write("\n")
            starts.append(len(pieces) if is_line else None)
            text = "\n" if element.tag == "br" else element.text
            lays_out = structural and element.tag not in ("td", "pre") and len(element) and text and text.isspace()
            write(None if lays_out else text)
        elif element is not block:
            if (start := starts.pop()) is not None:
                owed = owed or start == len(pieces) or pieces[-1][-1] != "\n"
            between_lines = structural or (start is not None and not indentation_counts)
            write(None if between_lines and (element.tail or "").isspace() else element.tail)
    return "".join(pieces)


def is_gutter(cell: Element) -> bool:
    """Whether a table's first cell holds the line numbers of the code beside it."""
    if not GUTTERS.isdisjoint(classes_of(cell)):
        return not text_of(cell).strip(" \t\n\xa00123456789") and (len(cell) > 0 or cell.get("class") != "gutter")
    numbers = text_of(cell).split() if len(cell) and cell.find(".//pre") is not None else ()
    return bool(numbers) and all(number.isdecimal() for number in numbers)


def mark_counting_column(table: Element, rows: list[list[Element]]) -> None:
    """In a table that calls itself a listing, a first column that counts the rows is the gutter."""
    if len(rows) < 2 or not LISTING_CLASS.search(table.get("class", "")):
        return
    if all(text_of(row[0]).strip() == str(n) and holds(row[1], "code", "pre") for n, row in enumerate(rows, 1)):
        for row in rows:
            row[0].set("class", "lineno")


def language_of(block: Element) -> str:
    inner = islice(block.iterdescendants("code"), 2)
    for distance, element in enumerate((*inner, block, *islice(block.iterancestors(), 6))):
        if element.tag in ("body", "html", "main", "article", "section"):
            break
        name = element.get("data-language") or element.get("data-lang") or element.get("data-tagsearch-lang")
        if not name and (classes := element.get("class")):
            name = language_by_class(classes, element.tag in ("pre", "code", "figure") or distance == 0)
        if not name and element.tag == "pre" and element.get("lang") in LANGUAGES:
            name = element.get("lang")
        if name and (word := re.match(r"[\w+#.-]{1,32}", name.lower())):
            return RENAMED.get(word[0], word[0])
    return ""


@lru_cache(maxsize=1024)
def language_by_class(classes: str, is_the_code: bool) -> str | None:
    if (named := NAMED_LANGUAGE.search(classes)) and (is_the_code or named[1] not in NOT_LANGUAGES):
        return named[1]
    names = classes.split()
    if is_the_code or not {"highlight", "syntaxhighlighter", "code"}.isdisjoint(names):
        return next((name for name in names if name in LANGUAGES), None)
    return None
