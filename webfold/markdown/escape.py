"""Backslashes, only where CommonMark, GFM or `$` math would misread the text.

>>> print(escape_text("Vec<T> holds snake_case, a * b, a[i] and $5"))
Vec\\<T> holds snake_case, a * b, a\\[i\\] and $5
"""

import re

# Stands between a page's text and our own markup, which is never escaped.
MARKUP = "\x02"
# Goes before text like `[1]`, which needs a backslash only beside reference-style links.
IF_REFERENCES = "\x01"

CONTROLS = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
TERMINAL_ESCAPES = re.compile("\x1b\\[[0-9;?]*[@-~]")
SPECIAL = re.compile(r"[\\`*_<&~$\[\]]")
# Any control character next to the text is markup, so it may turn out to be punctuation.
AMBIGUOUS = re.compile(
    r"""[\\`*_<&~$\[\]](?:
        (?<=\\)(?![^\W_]|[ ])
      | (?<=`)
      | (?<=\*)(?:(?<![ ]\*)|(?![ ]))
      | (?<=_)_*
      | (?<=<)(?=[A-Za-z/!?\x00-\x1f]|[^ <>@]{1,64}@)
      | (?<=&)(?=\#?[A-Za-z0-9]{1,32};)
      | (?<=[~$\[\]])
    )""",
    re.VERBOSE,
)
NUMBERED_LABEL = re.compile(r" ?\d+ ?\]|\^")
BLOCK_START = re.compile(
    r"\#{1,6}(?= |$)|>|[-+*](?= |$)|[-=|: ]*[-=][|: ]*$|\[(?=[ xX]\]|!|[^\]]*\]:)|(\d{1,9})[.)](?= |$)"
)
BLOCK_START_CHARACTERS = frozenset("#>-+*=|:[0123456789")


def without_controls(text: str) -> str:
    """The text with nothing that a terminal would act on."""
    return CONTROLS.sub("", TERMINAL_ESCAPES.sub("", text)) if CONTROLS.search(text) else text


def plain_line(text: str) -> str:
    return " ".join(without_controls(text).split())


def escape_prose(text: str) -> str:
    """Escape all the text of one paragraph at once, since `$` and `~` matter only in pairs."""
    paired = {"$": text.count("$") > 1, "~": text.count("~") > 1}

    def escape(match: re.Match[str]) -> str:
        found, (start, end) = match[0], match.span()
        before, after = text[start - 1 : start], text[end : end + 1]
        match found[0]:
            case "_":
                harmless = (before.isalnum() and after.isalnum()) or before == after == " "
                return found if harmless else "\\_" * len(found)
            case "$" | "~":
                return "\\" + found if paired[found] else found
            case "[":
                if label := NUMBERED_LABEL.match(text, end):
                    return "\\[" if label[0] == "^" else IF_REFERENCES + found
                return found
            case "]":
                return "\\]" if after == "(" else found
        return "\\" + found

    return AMBIGUOUS.sub(escape, text)


def escape_line_start(line: str) -> str:
    """Keep a line of prose from opening a heading, list, quotation, table or definition."""
    if line[:1] in BLOCK_START_CHARACTERS and (match := BLOCK_START.match(line)):
        position = match.end(1) if match[1] else 0
        return f"{line[:position]}\\{line[position:]}"
    return line


def escape_heading_end(line: str) -> str:
    kept = line.rstrip("#")
    return f"{kept}\\{line[len(kept) :]}" if kept != line and kept[-1:] in ("", " ") else line


def escape_text(text: str) -> str:
    """Any text as one line of inline Markdown, safe in a heading, a link's label or a table's cell."""
    line = plain_line(text)
    if SPECIAL.search(line):
        line = escape_prose(line).replace(IF_REFERENCES, "").replace("\\]", "]").replace("\\[^", "[^")
        line = line.replace("[", "\\[").replace("]", "\\]")
    return escape_heading_end(escape_line_start(line.replace("|", "\\|")))
