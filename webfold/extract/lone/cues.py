"""The names and words that hint at what a part of a page is for."""

import re
from functools import lru_cache

from webfold.extract.document import Element
from webfold.extract.lone.passages import Box
from webfold.extract.metadata import meta_tags

NAME = re.compile("[A-Z]?[a-z]{2,}|[A-Z]{2,}")
LONGEST_LABEL = 160
OPENING_WORD = re.compile(r"[^\W\d_]+|[©$€£%?:|»→@]")
OPENING_LENGTH = 60
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)

# Each role is one bit, which a box passes on to everything in it.
ROLES = {
    "menu": "<nav nav navbar navigation menu submenu megamenu dropdown breadcrumb breadcrumbs pagination pager skip",
    "footer": "<footer footer contentinfo copyright colophon",
    "header": "<header header masthead banner topbar logo",
    "aside": "<aside sidebar complementary aside rail",
    "main": "<main =main",
    "article": "<article",
    "form": "<form <button <label <fieldset =button filter filters facet facets",
    "hidden": "hidden! sr visually",
    "comment": "comment comments respond disqus",
    "related": "related recommended recommendations similar popular trending upsell recent latest",
    "promotion": "share sharing social newsletter subscribe signup cta promo ad ads advertisement sponsor",
    "overlay": "<dialog dialog modal popup cookie cookies consent drawer overlay cart onetrust",
    "byline": "byline bio meta date <time tags signature",
    "contents": "toc contents",
    "prose": "entry prose rte richtext wysiwyg markdown cooked bbwrapper description postbody",
    "product": "product products price",
    "card": "card cards teaser tile",
    "review": "review reviews testimonial testimonials rating",
    "question": "faq faqs accordion <details",
    "figure": "<figure caption",
    "quotation": "<blockquote quote",
    "list": "<li <dl",
    "cell": "<td",
    "noscript": "<noscript",
    "speaker": "author username creator",
}
ROLE_BITS = {name: 1 << bit for bit, names in enumerate(ROLES.values()) for name in names.split()}

type Label = tuple[str, str, str | None, str | None, bool]


def label_of(box: Box) -> Label:
    """What the markup calls a box: its tag, classes, id and role, and whether it is hidden."""
    if box.parent is None:  # The body's classes describe the page, and say nothing of one part against another.
        return "body", "", None, None, False
    attributes = dict(box.element.items())
    if not attributes:
        return box.tag, "", None, None, False
    get = attributes.get
    hidden = (
        "hidden" in attributes
        or get("aria-hidden") == "true"
        or ("style" in attributes and HIDING_STYLE.search(attributes["style"]) is not None)
    )
    name = get("id") or get("itemprop") or get("data-testid")
    return box.tag, get("class", "")[:LONGEST_LABEL], name and name[:LONGEST_LABEL], get("role"), hidden


def role_mask(*roles: str) -> int:
    return sum(1 << bit for bit, role in enumerate(ROLES) if role in roles)


def roles_of(tokens: set[str]) -> int:
    return sum({ROLE_BITS[token] for token in tokens & ROLE_BITS.keys()})


def label_tokens(label: Label) -> set[str]:
    tag, classes, name, role, hidden = label
    tokens = {"<" + tag, *_names(classes)}
    if name and tag not in ("section", "dt", "h1", "h2", "h3", "h4"):  # Those ids repeat the words of a heading.
        tokens.update(_names(name))
    if "-" in tag:
        tokens.update(_names(tag))
    if role:
        tokens.update(("=" + role, role))
    if hidden:
        tokens.add("hidden!")
    return tokens


def opening_tokens(text: str) -> list[str]:
    return OPENING_WORD.findall(text[:OPENING_LENGTH].lower())


def self_description(root: Element) -> tuple[str, str, str]:
    """The page's title, description and Open Graph type, in lower case."""
    tags = meta_tags(root)
    title = f"{root.findtext('head/title') or ''} {tags.get('og:title', '')}"
    description = tags.get("description") or tags.get("og:description", "")
    return " ".join(title.lower().split())[:400], description.lower()[:400], tags.get("og:type", "").lower()


@lru_cache(maxsize=2048)
def _names(text: str) -> list[str]:
    return " ".join(NAME.findall(text)).lower().split()
