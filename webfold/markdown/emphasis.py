"""Emphasis as `*`, `**` and `~~` where CommonMark's flanking rules let those work, and as HTML where they do not."""

import re
from unicodedata import category

from webfold.markdown.tokens import EMPHASIS, STRONG, STRUCK

FORMS = {EMPHASIS[0]: ("*", "em"), STRONG[0]: ("**", "strong"), STRUCK[0]: ("~~", "del")}
TOKENS = re.compile("([\x10-\x15])")
SPACE, PUNCTUATION, LETTER = range(3)


def kind_of(character: str) -> int:
    if character.isalnum():
        return LETTER
    if not character or character.isspace():
        return SPACE
    return PUNCTUATION if character.isascii() or category(character)[0] in "PS" else LETTER


def flanks(outside: str, inside: str) -> bool:
    """Whether a delimiter between these two characters holds on to the inner one."""
    if inside.isalnum():
        return True
    # Renderers disagree on whether symbols such as `€` are punctuation, so those count as the worse case.
    if not outside.isascii() and category(outside)[0] == "S":
        return False
    return kind_of(inside) != SPACE and kind_of(outside) != LETTER


def resolve_emphasis(text: str) -> str:
    parts = TOKENS.split(text)
    opened: list[int] = []
    for position in range(1, len(parts), 2):
        if parts[position] in FORMS:
            opened.append(position)
            continue
        start = opened.pop()
        delimiter, tag = FORMS[parts[start]]
        if delimiters_work(parts, start, position, opened):
            parts[start] = parts[position] = delimiter
        else:
            parts[start], parts[position] = f"<{tag}>", f"</{tag}>"
    return "".join(parts)


def delimiters_work(parts: list[str], start: int, end: int, enclosing: list[int]) -> bool:
    """Judge one span. Those inside it and before it are written already; the others are still tokens."""
    before, first = preceding(parts, start), following(parts, start)
    last, after = preceding(parts, end), following(parts, end)
    if not parts[start - 1] and before in ("*", "~"):
        return False  # It would run into the delimiter that closes the span before.
    if not (flanks(before, first) and flanks(after, last)):
        return False
    if not enclosing:
        return True
    # Inside another span, an opener that could also close may be taken for the end of that span.
    return (
        kind_of(before) == SPACE
        or (not parts[start - 1] and enclosing == [start - 2])
        or (kind_of(before) == PUNCTUATION and kind_of(first) == LETTER)
    )


def preceding(parts: list[str], position: int) -> str:
    """The character before a token, which is another token where two touch."""
    return (parts[position - 1] or (parts[position - 2] if position > 1 else ""))[-1:]


def following(parts: list[str], position: int) -> str:
    return (parts[position + 1] or (parts[position + 2] if position + 2 < len(parts) else ""))[:1]
