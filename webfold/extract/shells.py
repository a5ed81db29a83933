"""Whether a page is an app's empty shell, told from its HTML alone."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from lxml import etree

from webfold.extract.document import Element

# Where no browser is installed, a page that `surely` needs one is a loss, and one that `maybe` does is read as it is.
type Need = Literal["surely", "maybe"]

# Characters outside links and menus. A page with the second has content, whatever else its scripts add.
SHELL_TEXT, ENOUGH_TEXT = 120, 400
BARE_TEXT = 40
STATIC_COPY_WORDS = 100
NOT_OWN = frozenset("a nav header footer aside form button select dialog svg script style noscript template".split())  # noqa: SIM905
CONTENT = ("img", "picture", "video", "audio", "iframe", "object", "embed", "form", "input", "a")
BOXES = frozenset(("div", "section", "main", "article", "ul", "ol", "tbody", "p", "pre"))
MOUNT = re.compile(
    r"(__|___|q-|react-|vue-|ember-)?(app|application|root|next|nuxt|gatsby|svelte|mount)([-_]?(root|container|main))?"
    r"|swagger-ui|redoc(-container)?|rapi-doc|elements-api|router-(view|outlet)",
    re.I,
)
MAIN_IDS = ("main", "content", "main-content")
SHOWN_TEXT = etree.XPath(".//text()[not(ancestor::noscript or parent::script or parent::style)]", smart_strings=False)
WIDGET = re.compile(
    r"search|result|comment|disqus|nav|menu|side|toc|head|foot|top|banner|cookie|consent|modal|overlay|popup|tooltip"
    r"|chat|share|logo|clear|spacer|progress|version|\bfb-|\bads?\b",
    re.I,
)
PLACEHOLDER = re.compile(
    r"\bloading\b([\w ]{0,24}(\.\.|…)|\s*$)|please wait|one moment|(enable|requires?|needs?) javascript"
    r"|wird geladen|chargement|cargando|読み込み中|加载中",
    re.I,
)
TRACKER = re.compile(
    r"analytics|gtag|googletagmanager|matomo|piwik|plausible|umami|hotjar|statcounter|goatcounter|adsbygoogle|fbevents"
    r"|cloudflareinsights|\b_gaq\b|datalayer",
    re.I,
)
WRITES = re.compile(
    r"document\.write|\.(innerHTML|innerText|textContent)\s*\+?=|\.(append|html|insertAdjacent|attachSh)"
)
SEARCH_TITLE = re.compile(r"\s*search\b", re.I)
LEAVES = re.compile(r"location(\.href)?\s*=[^=]|location\.(replace|assign|reload)\(")


def needs_browser(root: Element) -> Need | None:
    """An ordinary page is settled by its first few paragraphs."""
    if has_prose(root) or next(root.iter("script", "template"), None) is None:
        return None
    text, boxes = "", []
    for element in own_elements(root.find("body")):
        text += "".join(filter(None, [element.text, *(child.tail for child in element[:50])])).strip()
        if len(text) >= ENOUGH_TEXT:
            return None
        if element.tag in BOXES or "-" in str(element.tag) or element.tag == "redoc":
            boxes.append(element)
    if any(len("".join(copy.itertext()).split()) > STATIC_COPY_WORDS for copy in root.iter("noscript")):
        return None  # Forums send their posts this way, and more of them than they would show at once.
    if root.find(".//template[@shadowrootmode]") is not None:
        return "maybe"
    scripts = [script for script in root.iter("script") if is_program(script)]
    return need_of_short_page(root, text, boxes, scripts) if scripts else None


def need_of_short_page(root: Element, text: str, boxes: list[Element], scripts: list[Element]) -> Need | None:
    inline = "\n".join(script.text or "" for script in scripts)
    vacant = [box for box in boxes if may_be_filled(box) and is_vacant(box)]
    if any(map(is_mount, vacant)):
        return "surely" if len(text) < SHELL_TEXT else "maybe"
    if SEARCH_TITLE.match(root.findtext(".//title") or ""):
        return None  # Its scripts write nothing until there is a query.
    if any(map(is_main, vacant)):
        return "maybe" if text and not PLACEHOLDER.search(text) else "surely"
    is_bare = len(text) < BARE_TEXT
    if (not text or (is_bare and PLACEHOLDER.search(text))) and next(root.iter(*CONTENT), None) is None:
        return "surely"
    if any(link.get("href", "").startswith(("#/", "#!/")) for link in root.iter("a")):
        return "maybe"
    if WRITES.search(inline) and (is_bare or any(box.get("id", "\0") in inline for box in vacant[:50])):
        return "maybe"
    awaits_text = (vacant and is_bare) or (not text and any(map(is_mount, boxes)))
    return "maybe" if awaits_text or (len(text) < SHELL_TEXT and LEAVES.search(inline)) else None


def has_prose(root: Element) -> bool:
    length = 0
    for block in islice(root.iter("p", "pre"), 30):
        size = len(etree.tostring(block, method="text", encoding="unicode", with_tail=False))
        if size > BARE_TEXT and next(block.iterancestors("nav", "footer", "aside", "noscript", "a"), None) is None:
            length += size
            if length >= ENOUGH_TEXT:
                return True
    return False


def own_elements(body: Element | None) -> Iterator[Element]:
    stack = [iter([] if body is None else [body])]
    while stack:
        if (element := next(stack[-1], None)) is None:
            stack.pop()
        elif element.tag not in NOT_OWN and element.get("role") != "navigation":
            yield element
            stack.append(iter(element))


def is_program(script: Element) -> bool:
    kind = script.get("type", "").strip().lower()
    if kind and kind != "module" and not kind.endswith(("javascript", "babel")):
        return False
    code = script.get("src") or (script.text or "").strip()
    return bool(code) and not (len(code) < 2000 and TRACKER.search(code))


def may_be_filled(box: Element) -> bool:
    return (bool(box.get("id")) or is_mount(box) or is_main(box)) and not WIDGET.search(box.get("id") or str(box.tag))


def is_mount(box: Element) -> bool:
    """Where frameworks put the page."""
    return bool(MOUNT.fullmatch(box.get("id") or str(box.tag))) or str(box.tag).endswith(("-app", "-root"))


def is_main(box: Element) -> bool:
    return box.tag in ("main", "article") or box.get("role") == "main" or box.get("id") in MAIN_IDS


def is_vacant(box: Element) -> bool:
    """Empty, but for a spinner and a word about it."""
    if len(list(islice(box.iter(), 60))) == 60:
        return False
    media = [element.tag for element in box.iter(*CONTENT) if next(element.iterancestors("noscript"), None) is None]
    text = "".join(SHOWN_TEXT(box)).strip()
    is_spinner = media == ["img"] and is_mount(box)
    return (is_spinner or not media) and (not text or (len(text) < SHELL_TEXT and bool(PLACEHOLDER.search(text))))
