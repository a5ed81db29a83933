"""Finished Markdown as a sanitised, styled HTML page. Nothing in it runs a script or fetches from another host."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files
from urllib.parse import quote

import nh3
from lxml import etree

from webfold.extract.document import Element, parse
from webfold.markdown.escape import plain_line, without_controls
from webfold.markdown.reading import to_html
from webfold.urls import resolve

ALERTS = {f"markdown-alert-{kind}": kind.title() for kind in ("note", "tip", "important", "warning", "caution")}
TAGS = (
    "a abbr b blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr "
    "i img input ins kbd li mark ol p pre q rp rt ruby s samp small span strong sub summary sup table tbody td tfoot "
    "th thead tr u ul var"
)
CELL = {"colspan", "rowspan", "style"}
CLEANER = nh3.Cleaner(
    tags=set(TAGS.split()),
    attributes={
        "*": set(),
        "a": {"href", "id"},
        "img": {"alt", "src"},
        "input": {"checked"},
        "ol": {"start"},
        "td": CELL,
        "th": CELL,
    },
    allowed_classes={"blockquote": set(ALERTS), "span": {"math-inline", "math-display"}},
    filter_style_properties={"text-align"},
    url_schemes={"http", "https", "ftp", "mailto", "tel", "data"},
    link_rel=None,
)
HAS_HOST = re.compile(r"[\x00- ]*(?:[A-Za-z][A-Za-z0-9+.\t\n\r-]*:|[/\\][\t\n\r]*[/\\])")
STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
RIGHT_TO_LEFT = frozenset({"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"})


@cache
def stylesheet() -> str:
    return files(__package__).joinpath("style.css").read_text(encoding="utf-8")


def article(markdown: str, *, xml: bool = False) -> str:
    """The Markdown as one `<article>` element. An image on another host becomes a link to it."""
    body = parse(f"<body>{without_controls(CLEANER.clean(to_html(markdown)))}")[-1]
    body.tag = "article"
    for element in list(body.iter(*PASSES)):
        PASSES[str(element.tag)](element)
    return etree.tostring(body, method="xml" if xml else "html", encoding="unicode", with_tail=False)


def document(title: str, body: str, *, lang: str | None = None, stylesheet_href: str | None = None) -> str:
    """A whole page around trusted markup, valid as HTML and as XHTML. With no href, the styles are inside it."""
    before, after = frame(title, lang=lang, stylesheet_href=stylesheet_href)
    return before + body + after


def frame(title: str, *, lang: str | None, stylesheet_href: str | None) -> tuple[str, str]:
    """What goes before and after a page's body."""
    attributes = ""
    if lang and LANGUAGE_TAG.fullmatch(lang := lang.replace("_", "-")):
        attributes = f' lang="{lang}"' + (' dir="rtl"' if lang.partition("-")[0].lower() in RIGHT_TO_LEFT else "")
    styles = f'<link rel="stylesheet" href="{text(stylesheet_href)}"/>' if stylesheet_href else None
    return (
        f'<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml"{attributes}>\n<head>\n<meta charset="utf-8"/>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"/>\n'
        f"<title>{text(title)}</title>\n{styles or f'<style>{stylesheet()}</style>'}\n</head>\n<body>\n",
        "\n</body>\n</html>\n",
    )


def text(value: str) -> str:
    """Any text as one line of HTML or XML, between tags or in a quoted attribute."""
    return escape(plain_line(value))


def nested_list(items: Iterator[tuple[int, str]]) -> Iterator[str]:
    """`<ol>` lists from each item's level and markup. The first level is 0, and levels rise by one at most."""
    depth = -1
    for level, markup in items:
        yield "<ol>" if level > depth else "</li>" + "</ol></li>" * (depth - level)
        yield f"\n<li>{markup}"
        depth = level
    yield "</li></ol>" * (depth + 1)


def strict_url(url: str) -> str | None:
    """An absolute URL that passes RFC 3986, as EPUB demands. Browsers let more through."""
    if not (resolved := resolve("http://unused.invalid/", url)) or resolved.startswith("data:"):
        return None
    address, hash_mark, fragment = STRAY_PERCENT.sub("%25", resolved).partition("#")
    host = re.match(r"[a-z]+://[^/]*|", address)
    start, safe = host.end() if host else 0, "%/:?@!$&'()*+,;="
    return address[:start] + quote(address[start:], safe) + hash_mark + quote(fragment, safe)


def tidy_link(link: Element) -> None:
    if HAS_HOST.match(href := link.get("href", "")):
        if url := strict_url(href):
            link.set("href", url)
        else:
            del link.attrib["href"]
    link.text = link.text or ""  # Some readers take <a/> for an opening tag.


def keep_image_local(image: Element) -> None:
    source, alt = image.get("src", ""), image.get("alt", "")
    if source and (source.startswith("data:image/") or not HAS_HOST.match(source)):
        image.set("alt", alt)
        return
    image.attrib.clear()
    image.tag, image.text = "span", alt or "image"
    image.set("class", "absent-image")
    if source and (url := strict_url(source)) and next(image.iterancestors("a"), None) is None:
        image.tag = "a"
        image.set("href", url)


def draw_checkbox(box: Element) -> None:
    box.tag, box.text = "span", "☑" if "checked" in box.attrib else "☐"
    box.attrib.clear()


def label_alert(quotation: Element) -> None:
    if label := ALERTS.get(quotation.get("class", "")):
        title = quotation.makeelement("p", {"class": "alert-title"})
        title.text = label
        quotation.insert(0, title)


def typeset_math(span: Element) -> None:
    if span.get("class") and span.text and not len(span):
        from webfold.export.mathml import to_mathml

        if (math := to_mathml(span.text, block=span.get("class") == "math-display")) is None:
            span.tag, span.text = "code", span.text.strip()
        else:
            span.text = None
            span.append(math)


def open_details(details: Element) -> None:
    """Open, since many e-readers cannot unfold it; and with the summary that HTML demands."""
    details.set("open", "open")
    if details.find("summary") is None:
        details.insert(0, details.makeelement("summary"))
        details[0].text, details[0].tail, details.text = "Details", details.text, None


PASSES = {
    "a": tidy_link,
    "blockquote": label_alert,
    "details": open_details,
    "img": keep_image_local,
    "input": draw_checkbox,
    "span": typeset_math,
}
