"""The TeX of a formula, from KaTeX, MathJax, MathML, MediaWiki or the bare delimiters that a script would render."""

import re
from functools import cached_property

from lxml import etree

from webfold.extract.document import Element, parse
from webfold.markdown.escape import without_controls
from webfold.markdown.inline import map_prose
from webfold.markdown.mathml import mathml_to_tex
from webfold.markdown.tokens import markup
from webfold.markdown.tree import classes_of, holds, text_of

ALWAYS_FORMULAS = frozenset({"katex", "katex-display", "mwe-math-element"})
FORMULA_CLASSES = (*ALWAYS_FORMULAS, "math", "arithmatex", "math-tex")
RENDERED_BY_MATHJAX = (
    "MathJax",
    "MathJax_Display",
    "MathJax_CHTML",
    "MathJax_SVG",
    "MathJax_SVG_Display",
    "MJXc-display",
)
DISPLAY_CLASSES = frozenset({"katex-display", "display", "math-display", "MathJax_Display", "MathJax_SVG_Display"})

DELIMITERS = (("\\(", "\\)", False), ("\\[", "\\]", True), ("$$", "$$", True), ("$", "$", False))
TEX_SIGN = re.compile(r"[\\^_]")
COMMENT = re.compile(r"(?<!\\)%[^\n]*")
INNER_DOLLARS = re.compile(r"(?<!\\)\$(?:([^$]*)(?<!\\)\$)?")
# A renderer that knows no math reads a formula as Markdown. TeX ignores the space that keeps it harmless there.
MARKDOWN_SYNTAX = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(\[])")
CONTINUES_LINE = re.compile(r"\n(?=[-+*=>#|:_~<]|\d+[.)])")

IN_PROSE = re.compile(
    r"\\\((?P<inline>(?:[^\\\x00-\x08]|\\[^()])++)\\\)|\\\[(?P<display>(?:[^\\\x00-\x08]|\\[^\[\]])++)\\\]"
    r"|\$\$(?P<dollars>[^$\x00-\x08]++)\$\$|(?<![\w$])\$(?P<dollar>[^\s$\x00-\x08][^$\x00-\x08]*+)(?<!\s)\$(?!\w)"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}"
    r"(?:(?!\\(?:begin|end)\{(?P=name)\})[^\x00-\x08]){1,4000}+\\end\{(?P=name)\})"
)
TEX_COMMAND = re.compile(
    r"\\(?:frac|sqrt|sum|int|alpha|beta|pi|theta|lambda|math[a-z]+|cdot|times|begin|leq?|geq?)\b|[_^]\{"
)
LOADS_RENDERER = etree.XPath(
    "boolean((//script/@src | //link/@href)[contains(translate(., 'MJKTX', 'mjktx'), 'mathjax')"
    " or contains(translate(., 'MJKTX', 'mjktx'), 'katex')])"
)


def is_tex_script(element: Element | None) -> bool:
    return element is not None and element.tag == "script" and element.get("type", "").startswith("math/tex")


def is_formula(element: Element) -> bool:
    """Whether an element with a formula's class is one. `math` is also a class of pages and of ordinary text."""
    if element.tag not in ("span", "div", "p", "code") or holds(element, "script", "table"):
        return False
    if any(map(has_text, element.iterdescendants("p"))):
        return False
    if holds(element, "math") or not ALWAYS_FORMULAS.isdisjoint(classes_of(element)):
        return True
    source = source_text(element)
    if source.startswith(("\\(", "\\[", "$", "\\begin")) or element.tag == "code":
        return True
    # Pandoc leaves TeX for KaTeX without delimiters.
    return (
        not len(element) and not {"inline", "display"}.isdisjoint(classes_of(element)) and bool(TEX_SIGN.search(source))
    )


def has_text(element: Element) -> bool:
    return bool((element.text or "").strip())


def source_text(element: Element) -> str:
    """An unrendered formula's text, without the equation number that Sphinx puts first."""
    numbered = len(element) == 1 and "eqno" in classes_of(element[0])
    return ((element[0].tail or "") if numbered else text_of(element)).strip()


def read_formula(element: Element) -> tuple[str, bool]:
    """A formula's TeX, and whether it stands on its own line."""
    display = element.tag == "div" or element.get("display") in ("block", "true")
    display = display or not DISPLAY_CLASSES.isdisjoint(classes_of(element))
    if element.tag == "script":
        return safe_tex(element.text or ""), "mode=display" in element.get("type", "")
    math = next(element.iter("math"), None)
    if math is None and (source := element.get("data-mathml")):
        math = parse(source).find(".//math")
    if math is not None:
        return safe_tex(tex_of_math(math)), display or math.get("display") == "block"
    if source := element.get("data-tex") or element.get("data-latex"):
        return safe_tex(source), display
    if (holder := element.find(".//*[@data-latex]")) is not None:
        return safe_tex(holder.get("data-latex", "")), display
    image = next(element.iter("img"), None)
    tex = source_text(element) if image is None else image.get("alt", "").strip()
    for opening, closing, stands_alone in DELIMITERS:
        if tex.startswith(opening) and tex.endswith(closing):
            tex, display = tex[len(opening) : -len(closing)], stands_alone
            break
    if len(element) and "eqno" in classes_of(element[0]) and (number := (element[0].text or "").strip("() ")):
        tex += f" \\tag{{{number}}}"
    return safe_tex(tex), display


def tex_of_math(math: Element) -> str:
    annotations = (text_of(note) for note in math.iter("annotation") if "tex" in note.get("encoding", "").lower()[-3:])
    tex = (next(annotations, None) or math.get("alttext") or math.get("data-latex") or mathml_to_tex(math)).strip()
    wrapped = re.fullmatch(r"\{\\(?:display|text)style (.*)\}", tex, re.DOTALL)
    return wrapped[1] if wrapped else tex


def safe_tex(tex: str) -> str:
    """TeX that can end neither its own dollars nor the block around it."""
    tex = COMMENT.sub("", without_controls(tex)).replace("`", "‘")
    tex = INNER_DOLLARS.sub(lambda match: "\\$" if match[1] is None else f"\\({match[1]}\\)", tex)
    lines = (" ".join(line.split()) for line in MARKDOWN_SYNTAX.sub(r"\g<0> ", tex).splitlines())
    tex = CONTINUES_LINE.sub(" ", "\n" + "\n".join(filter(None, lines)))
    return (tex + " {}" if tex.endswith("\\") and not tex.endswith("\\\\") else tex).strip()


def inline_formula(tex: str) -> str:
    return markup(f"${tex.replace('\n', ' ')}$") if tex else ""


def display_formula(tex: str) -> str:
    return f"$${tex}$$" if CONTINUES_LINE.match("\n" + tex) else f"$$\n{tex}\n$$"


class TexInProse:
    """Finds TeX that a page leaves in its text for a script to render."""

    def __init__(self, content: Element) -> None:
        self.content = content

    @cached_property
    def page_has_renderer(self) -> bool:
        return bool(LOADS_RENDERER(self.content))

    def mark_up(self, stream: str) -> str:
        return map_prose(stream, lambda prose: IN_PROSE.sub(self.formula, prose)) if IN_PROSE.search(stream) else stream

    def formula(self, match: re.Match[str]) -> str:
        source = match[match.lastgroup or 0]
        if match.lastgroup == "environment" and not self.page_has_renderer:  # A page about TeX.
            return match[0]
        # Single dollars are off by default in both renderers, so they need more than the script as evidence.
        likely = match.lastgroup != "dollar" or re.search(r"[\\^_=]|^[A-Za-z]$", source)
        if not (TEX_COMMAND.search(source) or (likely and self.page_has_renderer)) or not (tex := safe_tex(source)):
            return match[0]
        return inline_formula(tex if match.lastgroup in ("inline", "dollar") else f"${tex}$")
