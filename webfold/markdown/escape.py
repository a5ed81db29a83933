r"""Backslashes, only where CommonMark, GFM or `$` math would misread the text.

>>> print(escape_text("Vec<T> holds snake_case, a * b and a[i]"))
Vec\<T> holds snake_case, a * b and a\[i\]
"""

import re

from webfold.markdown.tokens import IF_JOINED, IF_REFERENCES

CONTROLS = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
TERMINAL_ESCAPES = re.compile("\x1b\\[[0-9;?]*[@-~]")

DELIMITERS = "*_~$`"
# A control character beside the text stands for markup, which may turn out to be any punctuation.
AMBIGUOUS = re.compile(
    r"""[\\`*_<&~$\[\]](?:
        (?<=\\)(?![^\W_]|[ ])
      | (?<=\*)(?:(?<![ ]\*)|(?![ ]))
      | (?<=_)(?<!__)(?:(?<![^\W_]_)|(?!_*+[^\W_]))_*
      | (?<=<)(?=[A-Za-z/!?\x00-\x1f]|[^ <>@]{1,64}@)
      | (?<=&)(?=\#?[A-Za-z0-9]{1,32};)
      | (?<=\[)(?:[ ]?\d{1,9}[ ]?\](?!\()|(?=\^))
      | (?<=\])(?=\()
      | (?<=[`~$])
    )""",
    re.VERBOSE,
)
# For each delimiter, what could open a span and what could then close it.
PAIRS = {
    "*": (re.compile(r"\*(?<!\*\*)\**+(?! )"), re.compile(r"[^ *]\*")),
    "_": (re.compile(r"(?<!\w)_++(?! )"), re.compile(r"[^ _]_++(?!\w)")),
    "~": (re.compile("~"), re.compile("[^ ]~")),
    "$": (re.compile(r"\$"), re.compile(r"[^ ]\$")),
    "`": (re.compile("`"), re.compile("`")),
}
BLOCK_START = re.compile(
    r"""\#{1,6}(?=[ ]|$) | > | [-+*](?=[ ]|$) | (\d{1,9})[.)](?=[ ]|$)
      | (?=[|: ]*+[-=])[-=|: ]++$ | \*[* ]{2,}+$ | _[_ ]{2,}+$
      | \[(?=[ xX]\][ ]|![A-Za-z]+\]|(?:[^\]\\]|\\.)*+(?:\]:|$))""",
    re.VERBOSE,
)
BLOCK_START_CHARACTERS = frozenset("#>-+*_=|:[0123456789" + IF_JOINED)


def without_controls(text: str) -> str:
    """The text with nothing that a terminal would act on."""
    return CONTROLS.sub("", TERMINAL_ESCAPES.sub("", text)) if CONTROLS.search(text) else text


def plain_line(text: str) -> str:
    return " ".join(without_controls(text).split())


def can_pair(delimiter: str, paragraph: str) -> bool:
    opening, closing = PAIRS[delimiter]
    opener = opening.search(paragraph)
    return bool(opener and closing.search(paragraph, opener.end() - (delimiter != "`")))


def escape_prose(text: str, paired: str = DELIMITERS, unpaired_prefix: str = "") -> str:
    """Escape inline syntax. A delimiter that is not in `paired` has no partner, so it is only text."""

    def escape(match: re.Match[str]) -> str:
        first = match[0][0]
        if first in DELIMITERS and first not in paired:
            return (unpaired_prefix + first) * len(match[0])
        if first == "[" and len(match[0]) > 1:
            return f"{IF_REFERENCES}{match[0][:-1]}{IF_REFERENCES}]"
        return ("\\" + first) * len(match[0])

    return AMBIGUOUS.sub(escape, text)


def escape_line_start(line: str, backslash: str = "\\") -> str:
    """Keep a line of prose from opening a heading, list, quotation, table or link definition."""
    if line[:1] in BLOCK_START_CHARACTERS and (match := BLOCK_START.match(line.replace(IF_JOINED, ""))):
        position = match.end(1) if match[1] else 0
        return line[:position] + backslash + line[position:]
    return line


def escape_heading_end(line: str) -> str:
    kept = line.rstrip("#")
    return f"{kept}\\{line[len(kept) :]}" if kept != line and kept[-1:] in ("", " ") else line


def escape_text(text: str) -> str:
    """Any text as one line of inline Markdown, safe in a heading, a link's label or a table's cell."""
    line = escape_prose(plain_line(text)).replace(IF_REFERENCES, "").replace("\\](", "](").replace("\\[^", "[^")
    line = line.replace("[", "\\[").replace("]", "\\]").replace("|", "\\|")
    return escape_heading_end(escape_line_start(line))
