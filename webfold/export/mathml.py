"""TeX as MathML, which readers draw with no script."""

import re
from html import unescape
from xml.etree.ElementTree import Element as PlainElement

from latex2mathml.converter import convert_to_element
from lxml import etree

from webfold.extract.document import Element
from webfold.limits import MAX_TEX_LENGTH

NAMESPACE = "http://www.w3.org/1998/Math/MathML"
TOKENS = frozenset({"mi", "mn", "mo", "mtext"})
PAIRS = frozenset({"mfrac", "mover", "mroot", "msub", "msup", "munder"})
TRIPLES = frozenset({"msubsup", "munderover"})
ROWS = frozenset({"math", "menclose", "mpadded", "mphantom", "mrow", "msqrt", "mstyle", "mtable", "mtd", "mtr"})
ATTRIBUTES = {
    "math": {"display"},
    "menclose": {"notation"},
    "mfrac": {"linethickness"},
    "mi": {"mathvariant"},
    "mn": {"mathvariant"},
    "mo": {"fence", "form", "lspace", "maxsize", "minsize", "movablelimits", "rspace", "stretchy"},
    "mover": {"accent"},
    "mspace": {"width"},
    "mstyle": {"displaystyle", "scriptlevel"},
    "mtable": {"displaystyle"},
    "mtd": {"columnalign"},
    "mtext": {"mathvariant"},
}
# A macro can expand without bound.
DEFINITION = re.compile(r"\\(?:def|let|(?:re)?newcommand|(?:re)?newenvironment|DeclareMathOperator)(?![A-Za-z])")
UNKNOWN_COMMAND = re.compile(r"\\[A-Za-z]")
# The library lays out `align*` but not these, which differ from it only in how TeX numbers them.
ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align|eqnarray\*?)\}")
WRAPPERS = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}|\\(?:nonumber|notag)(?![A-Za-z])")
BARE_ALIGNMENT = re.compile(r"(?<!\\)&.*\\\\", re.DOTALL)
LENGTHS = frozenset({"linethickness", "lspace", "maxsize", "minsize", "rspace", "width"})
LENGTH = re.compile(r"-?\d*\.?\d+(?:e[mx]|p[xtc]|in|[cm]m)?")
SPLIT = re.compile(r"\s*\\begin\{split\}(\s*\\begin\{.*\\end\{[a-z*]+\}\s*)\\end\{split\}\s*", re.DOTALL)


def to_mathml(tex: str, *, block: bool) -> Element | None:
    """A `<math>` element, or None where the TeX is better shown as it is."""
    if len(tex) > MAX_TEX_LENGTH or DEFINITION.search(tex):
        return None
    simpler = ALIGNED.sub(r"\\\1{align*}", WRAPPERS.sub("", tex))
    if only_child := SPLIT.fullmatch(simpler):
        simpler = only_child[1]
    if "\\begin" not in simpler and BARE_ALIGNMENT.search(simpler):
        simpler = f"\\begin{{align*}}{simpler}\\end{{align*}}"
    try:
        math = checked_copy(convert_to_element(simpler, display="block" if block else "inline"))
    except Exception:  # The library's errors share no base class, and bad TeX also brings out built-in ones.
        return None
    math.set("xmlns", NAMESPACE)
    math.set("alttext", " ".join(tex.split()))
    return math


def checked_copy(source: PlainElement) -> Element:
    """The library's tree as well-formed MathML with no links or styles. Raises ValueError if it is not."""
    tag, count = source.tag, len(source)
    if not (tag in ROWS or (tag in PAIRS and count == 2) or (tag in TRIPLES and count == 3)) and (
        count or tag not in {*TOKENS, "mspace"}
    ):
        raise ValueError(f"malformed <{tag}>")
    copy = etree.Element(tag)
    for name, value in source.items():
        if name in ATTRIBUTES.get(tag, ()) and (name not in LENGTHS or LENGTH.fullmatch(value)):
            copy.set(name, value)
    if tag in TOKENS:
        copy.text = unescape(source.text or "")  # The library leaves character references in its text.
        if UNKNOWN_COMMAND.match(copy.text):
            raise ValueError(f"unknown command {copy.text}")
    copy.extend([checked_copy(child) for child in source])
    return copy
