"""Call-outs, as the many generators mark them, and the GitHub alert that each becomes."""

import re
from itertools import islice

from webfold.extract.document import Element
from webfold.markdown.tree import classes_of, text_of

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
CONTAINERS = frozenset(
    "admonition admonitionblock callout custom-block markdown-alert notecard starlight-aside theme-admonition".split()
)
# These name a call-out on their own. Words such as `info` and `error` are used for too much else.
PLAIN_KINDS = frozenset({"note", "tip", "important", "warning", "caution"})
NEED_A_KIND = frozenset({"alert", "hint", "notice", "notices", "book-hint"})
TITLE = re.compile(r"title|heading|label|header", re.IGNORECASE)


def alert_for(classes: list[str]) -> str | None:
    for name in classes:
        if alert := ALERTS.get(name.rpartition("-")[2].lower()):
            if name not in NEED_A_KIND:
                return alert
    return None


def is_callout(tag: str, classes: list[str]) -> bool:
    if tag not in ("div", "aside", "blockquote", "section", "details", "p"):
        return False
    if not CONTAINERS.isdisjoint(classes):
        return tag != "details" or alert_for(classes) is not None
    if not PLAIN_KINDS.isdisjoint(classes):
        return tag != "section"
    return not NEED_A_KIND.isdisjoint(classes) and alert_for(classes) is not None


def prepare_callout(callout: Element) -> str:
    """The alert's name. A title that only repeats it is emptied, and any other becomes a label."""
    alert = alert_for(classes_of(callout)) or "NOTE"
    for element in islice(callout.iterdescendants(), 5):
        if element.tag in ("p", "div", "summary", "span") and (
            element.tag == "summary" or TITLE.search(element.get("class", ""))
        ):
            if next(element.iter("h1", "h2", "h3", "h4", "h5", "h6"), None) is not None:
                break
            if text_of(element).strip().rstrip(":").upper() == alert:
                element.tag = "dropped"
                element.attrib.pop("class", None)
            elif element.tag != "span":
                element.tag = "dt"
            break
    return alert
