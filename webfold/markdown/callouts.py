"""Call-outs, as the many generators mark them, and the GitHub alert that each becomes."""

import re
from itertools import islice

from webfold.extract.document import Element
from webfold.markdown.tree import HEADINGS, classes_of, holds, name_set, text_of

ALERTS = {
    word: alert
    for alert, words in {
        "NOTE": "note info information seealso notice",
        "TIP": "tip hint success",
        "IMPORTANT": "important attention",
        "WARNING": "warning warn",
        "CAUTION": "caution danger error",
    }.items()
    for word in words.split()
}
CONTAINERS = name_set(
    "admonition admonitionblock callout custom-block markdown-alert notecard starlight-aside theme-admonition"
)
# These name a call-out on their own. Words such as `info` and `error` are used for too much else.
PLAIN_KINDS = frozenset({"note", "tip", "important", "warning", "caution"})
NEED_A_KIND = frozenset({"alert", "hint", "notice", "notices", "notification", "book-hint"})
BOX = re.compile(r"(note|info|tip|important|warning|caution|danger)[-_]?(?:box|block)", re.IGNORECASE)
KIND_ATTRIBUTES = ("data-callout", "data-callout-type", "data-type", "data-variant")
TITLE = re.compile(r"title|heading|label|header", re.IGNORECASE)
LONGEST_TITLE = 120


def alert_for(classes: list[str]) -> str | None:
    for name in classes:
        kind = box[1] if (box := BOX.fullmatch(name)) else name.rpartition("-")[2]
        if name not in NEED_A_KIND and (alert := ALERTS.get(kind.lower())):
            return alert
    return None


def names_callout(classes: list[str]) -> bool:
    if not (CONTAINERS.isdisjoint(classes) and PLAIN_KINDS.isdisjoint(classes)):
        return True
    if any(map(BOX.fullmatch, classes)) and "infobox" not in map(str.lower, classes):  # That is a wiki's fact sheet.
        return True
    return not NEED_A_KIND.isdisjoint(classes) and alert_for(classes) is not None


def is_callout(element: Element) -> bool:
    """Whether an element whose class names a call-out is of a kind that can be one."""
    if element.tag == "section":
        return not CONTAINERS.isdisjoint(classes_of(element))
    if element.tag == "details":
        return alert_for(classes_of(element)) is not None
    return element.tag in ("div", "aside", "blockquote", "p") or (
        element.tag == "dl" and "section" in classes_of(element)
    )


def prepare_callout(callout: Element) -> str:
    """The alert's name. A title that only repeats it is dropped, and any other becomes a label."""
    classes = [*classes_of(callout), *filter(None, map(callout.get, KIND_ATTRIBUTES))]
    table = callout[0] if len(callout) == 1 and callout[0].tag == "table" else None
    if table is not None and ("admonitionblock" in classes or table.get("summary")):
        table.set("role", "presentation")  # It sets an icon beside the text.
        for icon in table.iterfind("*/td[@rowspan]/img"):
            icon.tag = "dropped"
    title = next(filter(is_title, islice(callout.iterdescendants(), 6)), None)
    if title is None or holds(title, *HEADINGS):
        return alert_for(classes) or "NOTE"
    words = text_of(title).strip().rstrip(":")
    alert = alert_for(classes) or ALERTS.get(words.lower(), "NOTE")
    if words.upper() == alert:
        title.tag = "dropped"
        title.attrib.pop("class", None)
    elif title.tag != "span" and len(words) <= LONGEST_TITLE:
        title.tag = "dt"
    return alert


def is_title(element: Element) -> bool:
    if element.tag in ("p", "div", "span"):
        return bool(TITLE.search(element.get("class", "")))
    parent = element.getparent()
    if element.tag == "th":
        return any(table.get("role") == "presentation" for table in islice(element.iterancestors("table"), 1))
    return element.tag == "summary" or (element.tag == "dt" and parent is not None and "section" in classes_of(parent))
