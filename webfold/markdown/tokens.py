"""The control characters that carry structure through a conversion. A page's own are removed before it starts."""

# In a draft. A mark is a letter and an index between two NULs.
MARK = "\0"
LINK = "L"  # After `[text]`.
BARE_LINK = "U"  # A link whose text is its address.
IMAGE = "I"
ANCHORS = "A"  # At the start of a line of prose.
BLOCK_ANCHORS = "B"  # Before a block that must start its own line.
HEADING = "H"
IF_REFERENCES = "\x01"  # A backslash before text like `[1]`, needed only beside reference-style links.

# In a stream, which is a paragraph that is still being gathered.
MARKUP = "\x02"  # On both sides of our own markup, so that only the page's text is escaped.
PLACE = "\x03"  # Where an id stood.
BREAK = "\x04"
IF_OWN_LINE = "\x05"  # A backslash that a table's cell needs only if it is written on lines of its own.
IF_JOINED = "\x07"  # A backslash that it needs only if its paragraphs are joined into one line.
UNBREAKABLE = "\x06"  # A space where a line must not be wrapped.
EMPHASIS = ("\x10", "\x11")
STRONG = ("\x12", "\x13")
STRUCK = ("\x14", "\x15")


def mark(kind: str, index: int) -> str:
    return f"\0{kind}{index}\0"


def markup(text: str) -> str:
    return f"\x02{text}\x02"
