"""Presentation MathML as TeX, for formulas that carry no TeX of their own."""

import re

from webfold.extract.document import Element
from webfold.markdown.tree import name_set, text_of

DEEPEST = 100
LAYOUTS = {
    "mfrac": "\\frac{{{0}}}{{{1}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
    "msub": "{base}_{{{1}}}",
    "msup": "{base}^{{{1}}}",
    "msubsup": "{base}_{{{1}}}^{{{2}}}",
    "munder": "\\underset{{{1}}}{{{0}}}",
    "mover": "\\overset{{{1}}}{{{0}}}",
    "munderover": "{base}_{{{1}}}^{{{2}}}",
}
ACCENTS = {
    "^": "hat",
    "ˆ": "hat",
    "¯": "overline",
    "‾": "overline",
    "→": "vec",
    "\u20d7": "vec",
    "~": "tilde",
    "˙": "dot",
}
FUNCTIONS = name_set("sin cos tan cot sinh cosh tanh log ln exp lim max min det gcd sup inf")
SYMBOLS = str.maketrans(
    {character: "\\" + character for character in "{}%#&$_"}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")  # Invisible operators.
    | {"\\": "\\backslash ", "−": "-"}
)
ONE_SYMBOL = re.compile(r".|\d+|\\[A-Za-z]+ ?")


def mathml_to_tex(element: Element, depth: int = 0) -> str:
    tag = element.tag
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not len(element) or depth > DEEPEST:
        return token(tag, text_of(element).strip())
    parts = [mathml_to_tex(child, depth + 1) for child in element]
    if tag == "mover" and parts[-1] in ACCENTS:
        return f"\\{ACCENTS[parts[-1]]}{{{parts[0]}}}"
    if tag in LAYOUTS and len(parts) == (3 if "{2}" in LAYOUTS[tag] else 2):
        return LAYOUTS[tag].format(*parts, base=parts[0] if ONE_SYMBOL.fullmatch(parts[0]) else f"{{{parts[0]}}}")
    match tag:
        case "msqrt":
            return f"\\sqrt{{{''.join(parts)}}}"
        case "mfenced":
            return (
                element.get("open", "(").translate(SYMBOLS)
                + ",".join(parts)
                + element.get("close", ")").translate(SYMBOLS)
            )
        case "mtable":
            return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
    return "".join(parts)


def token(tag: object, text: str) -> str:
    if text in FUNCTIONS:
        return f"\\{text} "
    text = text.translate(SYMBOLS)
    if tag in ("mtext", "ms") and text:
        return f"\\text{{{text}}}"
    return f"\\mathrm{{{text}}}" if tag == "mi" and len(text) > 1 and text.isalpha() else text
