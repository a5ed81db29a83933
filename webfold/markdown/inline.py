"""A stream of text and markup tokens, finished as a paragraph's Markdown."""

import re
from collections.abc import Callable

from webfold.markdown.emphasis import TOKENS, resolve_emphasis
from webfold.markdown.escape import AMBIGUOUS, DELIMITERS, can_pair, escape_prose
from webfold.markdown.tokens import BREAK, EMPHASIS, MARKUP, PLACE, STRONG, STRUCK, UNBREAKABLE

UNICODE_SPACES = (
    "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)
BLANK = " \t\n\r\f\u200b\ufeff" + UNICODE_SPACES + PLACE + BREAK
TOUCHING_SPANS = [f"{closer}{MARKUP}{MARKUP}{opener}" for opener, closer in (EMPHASIS, STRONG, STRUCK)]
TOUCHING_CODE = f"`{MARKUP}{MARKUP}`"
AROUND_BREAK = re.compile(f"[ {UNICODE_SPACES}]?{BREAK}[{BLANK}]*")


def collapse(text: str) -> str:
    """One space for each run of white space, leaving the wide and thin spaces that an author chose."""
    if text.isascii():
        return " ".join(text.split())
    return b" ".join(text.replace("\xa0", " ").replace("\xad", "").encode().split()).decode()


def map_prose(stream: str, change: Callable[[str], str]) -> str:
    pieces = stream.split(MARKUP)
    pieces[::2] = map(change, pieces[::2])
    return MARKUP.join(pieces)


def plain(stream: str) -> str:
    """The text that a reader would see."""
    if MARKUP in stream:
        pieces = stream.split(MARKUP)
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


def finish(stream: str, *, keep_together: bool = False) -> str:
    """Markdown for a stream with no blank ends. Line breaks stay as tokens, and the start of a line is not escaped.

    With `keep_together`, the spaces inside code and formulas are made unbreakable.
    """
    stream = collapse(stream)
    if BREAK in stream:
        stream = AROUND_BREAK.sub(BREAK, stream)
    if MARKUP not in stream:
        return escaped(stream, stream)
    if emphasised := bool(TOKENS.search(stream)):
        for seam in TOUCHING_SPANS * 2:
            stream = stream.replace(seam, "")
    if TOUCHING_CODE in stream:
        stream = stream.replace(TOUCHING_CODE, "`<!---->`" if "``" in stream else "")
    pieces = stream.split(MARKUP)
    prose = MARKUP.join(pieces[::2])
    if (safe := escaped(prose, stream)) != prose:
        pieces[::2] = safe.split(MARKUP)
    if "!" + MARKUP in prose:
        for position in range(1, len(pieces), 2):
            if pieces[position - 1].endswith("!") and pieces[position].startswith(("[", "\0U")):
                pieces[position - 1] = pieces[position - 1][:-1] + "\\!"
    if keep_together:
        pieces[1::2] = [piece.replace(" ", UNBREAKABLE) for piece in pieces[1::2]]
    text = "".join(pieces)
    return resolve_emphasis(text) if emphasised else text


def escaped(prose: str, stream: str) -> str:
    if not AMBIGUOUS.search(prose):
        return prose
    context = stream.replace(STRUCK[0], "~~").replace(EMPHASIS[0], "*x*").replace(STRONG[0], "*x*")
    paired = "".join(character for character in DELIMITERS if character in prose and can_pair(character, context))
    return escape_prose(prose, paired)
