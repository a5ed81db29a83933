"""A stream of text and markup tokens, finished as a paragraph's Markdown."""

import re
from collections.abc import Callable

from markdownify import MarkdownConverter

from webfold.markdown.emphasis import resolve_emphasis
from webfold.markdown.escape import AMBIGUOUS, DELIMITERS, can_pair, escape_prose
from webfold.markdown.tokens import BREAK, EMPHASIS, IF_JOINED, MARKUP, PLACE, STRONG, STRUCK, UNBREAKABLE, markup

UNICODE_SPACES = (
    "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)
BLANK = " \t\n\r\f\u200b\ufeff" + UNICODE_SPACES + PLACE + BREAK
TOUCHING_SPANS = [markup(closer) + markup(opener) for opener, closer in (EMPHASIS, STRONG, STRUCK)]
MARKDOWNIFY = MarkdownConverter()
SEAM = MARKUP * 2
TOUCHING = re.compile(f"{SEAM}(?:[`$\x10-\x15])(?<=[`$\x10-\x15]...)")
AROUND_BREAK = re.compile(f"[ {UNICODE_SPACES}]?{BREAK}[{BLANK}]*")


def collapse(text: str) -> str:
    """One space for each run of white space, leaving the wide and thin spaces that an author chose."""
    if text.isascii():
        return (
            " ".join(text.split())
            if "\n" in text or "  " in text or "\t" in text or "\r" in text or "\f" in text
            else text.strip()
        )
    return b" ".join(text.replace("\xa0", " ").replace("\xad", "").encode().split()).decode()


def map_prose(stream: str, change: Callable[[str], str]) -> str:
    pieces = stream.split(MARKUP)
    pieces[::2] = map(change, pieces[::2])
    return MARKUP.join(pieces)


def code_span(text: str) -> str:
    if not (core := text.strip(BLANK)):
        return text
    span = MARKDOWNIFY.convert_code(None, core, set()) if "`" in core else f"`{core}`"  # type: ignore[attr-defined]
    return f"{MARKUP}{span}{MARKUP}" if core is text else text.replace(core, markup(span), 1)


def plain(stream: str) -> str:
    """The text that a reader would see."""
    if stream.isprintable() and "  " not in stream:
        return stream
    if MARKUP in stream:
        pieces = stream.split(MARKUP)
        if len(pieces) == 3 and not (pieces[0] or pieces[2]):
            return collapse(shown(pieces[1]))
        pieces[1::2] = map(shown, pieces[1::2])
        stream = "".join(pieces)
    return collapse(stream.replace(PLACE, "").replace(BREAK, " "))


def shown(piece: str) -> str:
    if piece.startswith("``"):
        return piece.strip("`")[1:-1]
    if piece[0] == "`":
        return piece[1:-1]
    if piece[0] == "\\":
        return piece[1:]
    return piece if piece[0] == "$" else ""


def finish(stream: str, *, keep_together: bool = False, in_cell: bool = False) -> str:
    """Markdown for a stream with no blank ends. Line breaks stay as tokens, and the start of a line is not escaped.

    With `keep_together`, the spaces inside code and formulas are made unbreakable.
    """
    stream = collapse(stream)
    if BREAK in stream:
        stream = AROUND_BREAK.sub(BREAK, stream)
    if MARKUP not in stream:
        return escaped(stream, stream, in_cell)
    if TOUCHING.search(stream):
        stream = join_touching(stream)
    pieces = stream.split(MARKUP)
    prose = MARKUP.join(pieces[::2])
    if (safe := escaped(prose, stream, in_cell)) != prose:
        pieces[::2] = safe.split(MARKUP)
    if "!" + MARKUP in prose:
        for position in range(1, len(pieces), 2):
            if pieces[position - 1].endswith("!") and pieces[position].startswith(("[", "\0U")):
                pieces[position - 1] = pieces[position - 1][:-1] + "\\!"
    if keep_together:
        pieces[1::2] = [piece.replace(" ", UNBREAKABLE) for piece in pieces[1::2]]
    text = "".join(pieces)
    if EMPHASIS[0] in text or STRONG[0] in text or STRUCK[0] in text:
        return resolve_emphasis(text)
    return text


def join_touching(stream: str) -> str:
    """Two spans of one kind that touch would be misread, so they become one, or else are parted."""
    for seam in TOUCHING_SPANS * len(TOUCHING_SPANS):
        stream = stream.replace(seam, "")
    stream = stream.replace(f"`{SEAM}`", "`<!---->`" if "``" in stream else "")
    return stream.replace(f"${SEAM}$", f"${MARKUP} {MARKUP}$")


def escaped(prose: str, stream: str, in_cell: bool) -> str:
    if not AMBIGUOUS.search(prose):
        return prose
    context = stream.replace(STRUCK[0], "~~").replace(EMPHASIS[0], "*x*").replace(STRONG[0], "*x*")
    paired = "".join(character for character in DELIMITERS if character in prose and can_pair(character, context))
    return escape_prose(prose, paired, IF_JOINED if in_cell else "")
