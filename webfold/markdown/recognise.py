"""What an element is when its tag does not say: a call-out, a formula, a tab, a listing, or nothing a reader sees."""

import re
from functools import cached_property, lru_cache
from itertools import islice

from lxml import etree

from webfold.extract.document import Element, text_before
from webfold.markdown import widgets
from webfold.markdown.callouts import is_callout, names_callout
from webfold.markdown.formulas import FORMULA_CLASSES, RENDERED_BY_MATHJAX, is_formula, is_tex_script
from webfold.markdown.inline import collapse
from webfold.markdown.tree import HEADINGS, holds, text_of

TELLING_TAGS = frozenset({"button", "dl", "embed", "noscript", "object", "script", "summary", "template"})
TELLING_ATTRIBUTES = frozenset({"hidden", "role", "style"})

ROLES = {
    name: role
    for role, names in {
        "dropped": "MathJax_Preview mw-editsection mw-cite-backlink material-icons material-symbols-outlined "
        "material-symbols-rounded copybtn copybutton copy-button clipboard-button md-clipboard ttc "
        "line-numbers-wrapper twoslash-popup-container",
        "unseen": "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only",
        "hidden": "hidden d-none is-hidden",
        "formula": " ".join(FORMULA_CLASSES),
        "mathjax": " ".join(RENDERED_BY_MATHJAX),
        "tabs": "tabbed-labels tabs nav-tabs tab-list tablist tab-labels tab-buttons tab-bar tab-nav tabset",
        "tab": "tab",
        "lines": "whitespace-pre-wrap whitespace-pre-line",
        "del": "line-through text-decoration-line-through",
        "dt": "admonition-title sd-tab-label tab-label rubric topic-title sidebar-title custom-block-title",
        "signature": "sig member-signature type-signature",
        "listing": "fragment mermaid cm-content",
        "grid": "summary-table details-table",
        "language": "lang",
        "bracket": "label",
    }.items()
    for name in names.split()
}
WEAK_ROLES = frozenset({"tab", "lines", "del"})  # They give way to any other class of the element.
SHOWN_ON_SOME_SCREENS = re.compile(r":(?:block|flex|grid|inline|table)|\bd-(?:sm|md|lg|xl)-")
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
PREFORMATTED_STYLE = re.compile(r"white-space\s*:\s*pre\s*(?:;|$)")
LINE_KEEPING_STYLE = re.compile(r"white-space\s*:\s*(?:pre-wrap|pre-line|break-spaces)")
STRUCK_STYLE = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
FIELD = re.compile(r"(?<![a-z])(?:price|badge|chip|pill|stock|sku|rating|author|username|date|category)(?![a-z])")
REVEALABLE = re.compile(
    r"(?<![a-z])(?:tabs?|tabbed|pane|panel|faq)(?![a-z])|tabpanel|tabitem|tabcontent|collaps|accordion|answer|spoiler"
    r"|toggle|expand|slide|more|details|footnote|animat|reveal|\bwow\b"
    r"|\bs:[0-9a-f]+\b"  # What React streams ahead of the script that shows it.
)
NAMING = ("class", "id", "role")
NEVER_CONTENT = re.compile(r"modal|dialog|popup|tooltip|menu|cookie")
REFERENCES = etree.XPath(
    "//@*[name()='aria-controls' or name()='onclick' or name()='data-target' or name()='data-bs-target'"
    " or (name()='href' and (starts-with(., '#') or starts-with(., 'javascript:')))]",
    smart_strings=False,
)
COPY_BUTTON = re.compile(r"copy|copied|clipboard", re.IGNORECASE)
# All that a button says when it only works the page, whose hidden parts are written out anyway.
CONTROL_WORDS = re.compile(
    r"copy(?: code)?|copied!?|(?:show|hide|expand|collapse|toggle)(?: all| more| less)?|(?:read|see) (?:more|less)"
    r"|close|edit|reply|share|print|select all|[-+×✕−]"
)
SHORTEST_NOSCRIPT_CONTENT = 300
SHORTEST_HIDDEN_PAGE = 500


@lru_cache(maxsize=4096)
def role_by_class(classes: str) -> str | None:
    """What a class suggests. The recogniser then looks at the element itself."""
    names = classes.split()
    roles = [ROLES[name] for name in names if name in ROLES]
    if "hidden" in roles and SHOWN_ON_SOME_SCREENS.search(classes):
        roles.remove("hidden")
    if roles:
        return min(roles, key=WEAK_ROLES.__contains__)
    if names_callout(names):
        return "callout"
    return "field" if FIELD.search(classes.lower()) else None


class Recogniser:
    def __init__(self, content: Element) -> None:
        self.content = content
        self.panels: set[Element] = set()

    def name_of(self, element: Element) -> str:
        """The name of the rule for an element. It may rewrite the element and those after it as plainer HTML."""
        tag = str(element.tag)
        role = role_by_class(element.get("class", ""))
        style = element.get("style", "")
        hidden = role == "hidden" or element.get("hidden") is not None or HIDING_STYLE.search(style)
        if hidden and role != "formula" and not self.can_be_revealed(element):
            return "dropped"
        if tag in ("div", "code") and PREFORMATTED_STYLE.search(style) and (tag == "div" or "\n" in text_of(element)):
            return "pre"
        if style and tag not in ("pre", "code", "textarea") and (name := by_style(element, style)):
            return name
        return (role and self.by_class(element, role)) or self.by_aria(element) or by_tag(element, tag)

    def by_class(self, element: Element, role: str) -> str | None:
        match role:
            case "dropped":
                return role
            case "callout" if is_callout(element):
                return role
            case "dt" if element.tag in ("p", "div", "label"):
                return role
            case "signature" if element.tag in ("dt", "div"):
                return role
            case "formula" if is_formula(element):
                return role
            case "mathjax":
                return "dropped" if is_tex_script(element.getnext()) else "formula"
            case "unseen" if not is_only_label(element):
                return "dropped"
            case "tabs" if self.label_tabs(element):
                return "dropped"
            case "tabs":
                self.panels.update(widgets.label_panels(element))
            case "tab" if len(element) > 1 and all(tab.tag == "button" for tab in element) and self.label_tabs(element):
                return "dropped"
            case "lines" if element.tag in ("div", "p", "span"):
                widgets.keep_line_breaks(element)
            case "del" if element.tag == "span":
                return role
            case "field" if element.tag in ("span", "time", "small", "a"):
                widgets.part_from_neighbours(element)
            case "listing" if widgets.is_listing(element):
                return "pre"
            case "grid" if widgets.grid_to_table(element):
                return "table"
            case "language" if (code := element.getnext()) is not None and code.tag == "pre":
                return "dropped"
            case "bracket":
                widgets.join_label_to_note(element)
                widgets.part_from_neighbours(element)
        return None

    def by_aria(self, element: Element) -> str | None:
        match element.get("role"):
            case "tablist" if self.label_tabs(element):
                return "dropped"
            case "table" | "grid" | "treegrid" if element.tag != "table" and widgets.aria_to_table(element):
                return "table"
            case "heading" if element.tag in ("div", "p", "span"):
                level = element.get("aria-level", "2")
                return f"h{level}" if level in ("1", "2", "3", "4", "5", "6") else "h6"
            case "button" if element.tag in ("span", "div") and len(element) < 3 and is_control(element):
                return "dropped"
            case "list" if element.tag == "div":
                return "list"
            case "listitem" if element.tag == "div":
                return "li"
        return None

    def label_tabs(self, bar: Element) -> bool:
        panels = [] if bar is self.content else widgets.label_tabs(bar)
        self.panels.update(panels)
        return bool(panels)

    def can_be_revealed(self, element: Element) -> bool:
        """Whether a hidden element is an inactive tab or a closed section, which a reader could open."""
        if element in self.panels or element.get("hidden") == "until-found":
            return True
        names = " ".join(element.get(key, "") for key in NAMING).lower()
        if NEVER_CONTENT.search(names):
            return False
        if element.get("aria-labelledby") or any(
            REVEALABLE.search(value.lower())
            for key, value in element.items()
            if key in NAMING or key.startswith("data-")
        ):
            return True
        if follows_its_switch(element) or holds(element, "pre") or self.is_most_of_content(element):
            return True
        return (name := element.get("id")) is not None and name in self.controlled_ids

    def is_most_of_content(self, element: Element) -> bool:
        """Some pages hide everything until a script has run."""
        length = visible_length(element)
        return length >= SHORTEST_HIDDEN_PAGE and 2 * length > self.content_length

    @cached_property
    def content_length(self) -> int:
        return visible_length(self.content)

    @cached_property
    def controlled_ids(self) -> set[str]:
        return set(re.findall(r"[\w-]+", " ".join(REFERENCES(self.content))))


def follows_its_switch(hidden: Element) -> bool:
    """Whether a hidden box of text comes right after something to click, as an answer does after its question."""
    before = hidden.getprevious()
    if before is None or hidden.tag not in ("div", "p", "dd", "section") or holds(hidden, "input", "textarea"):
        return False
    if before.tag == "button":
        return not is_copy_button(before) and before.get("type") != "submit"
    return before.tag == "dt" or before.get("onclick") is not None or before.get("aria-expanded") is not None


def by_style(element: Element, style: str) -> str | None:
    if element.tag == "span" and STRUCK_STYLE.search(style):
        return "del"
    if element.tag in ("div", "p", "span") and LINE_KEEPING_STYLE.search(style):
        if element.tag == "div" and "monospace" in style:
            return "pre"
        widgets.keep_line_breaks(element)
    return None


def visible_length(element: Element) -> int:
    scripts = (code.text or "" for code in element.iter("script", "style"))
    return len(collapse(text_of(element))) - sum(len(collapse(code)) for code in scripts)


def by_tag(element: Element, tag: str) -> str:
    match tag:
        case "script":
            return "formula" if is_tex_script(element) else "dropped"
        case "template":
            return "div" if widgets.fill_slots(element) else "dropped"
        case "noscript":
            return tag if is_fallback_content(element) else "dropped"
        case "button" if is_control(element):
            return "dropped"
        case "summary" if widgets.lead_with_heading(element):
            return "div"
        case "dl" if widgets.outline_to_list(element):
            return "list"
        case "embed" | "object":
            widgets.link_embedded(element)
    return tag


def is_copy_button(button: Element) -> bool:
    names = " ".join(button.get(key, "") for key in ("class", "title", "aria-label"))
    return bool(COPY_BUTTON.search(names))


def is_control(button: Element) -> bool:
    """A button in a sentence or a heading is being talked about, or names a section, so its words stay."""
    if button.tag == "button" and is_copy_button(button):
        return True
    words, parent = text_of(button).strip().strip("[]").lower(), button.getparent()
    if not CONTROL_WORDS.fullmatch(words):
        return False
    in_sentence = (button.tail or "").strip() or text_before(button).rstrip()[-1:].isalpha()
    named = in_sentence or (parent is not None and parent.tag in (*HEADINGS, "td", "th"))
    return words.startswith("cop") or not named


def is_fallback_content(noscript: Element) -> bool:
    """Images and whole articles are content. A plea to switch scripts on is not."""
    text = text_of(noscript).strip()
    return len(text) >= SHORTEST_NOSCRIPT_CONTENT or "javascript" not in text.lower()


def is_only_label(element: Element) -> bool:
    """Whether text for screen readers is all that its parent says, as beside a tick in a table."""
    parent = element.getparent()
    if parent is None or "#" in parent.get("href", "") or parent.tag == "button":
        return False
    if next(islice(parent, 3, None), None) is not None:
        return False
    return element.tag in ("h1", "caption") or text_of(parent).strip() == text_of(element).strip()
