"""Name an element by its markup, so that it can be found again on other pages, and read what it claims to be."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from webfold.extract.block import Role
from webfold.extract.document import Element

LONGEST_LABEL = 200
WORD = re.compile(r"(?<!\d)(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))(?![a-z]|\d+[a-z]|\d{3})")  # Not the letters in a hash.
SERIAL_NUMBER = re.compile(r"\d+\b")
# Classes that describe a state, a screen size or a measurement, not the element that carries them.
STATE = re.compile(
    r"(?:has|is|no|not|with|without|tag|category|js)[-_]|(?:active|current|selected|open|odd|even)$|.*[\[:]"
)
# What tells one cell of a table layout from the next.
PRESENTATION = frozenset(("width", "align", "bgcolor", "colspan", "summary", "style"))

# Earlier entries win: `<nav class="toc">` is a table of contents, and `<aside class="note">` a call-out.
CLAIMS = {
    Role.AUTHORED: "admonition callout note warning caution tip important footnote footnotes infobox seealso "
    "tab tabs tabbed tablist tabset tabpanel",
    Role.BREADCRUMBS: "breadcrumb breadcrumbs crumbs crumb",
    Role.PAGER: "pager pagination paginator prev prevnext pagenav",
    Role.RELATED: "related relatedposts recommended recommendations upsell upsells crosssell crosssells recentlyviewed "
    "trending popular",
    Role.PROMOTION: "share sharing sharedaddy social newsletter subscribe promo ad ads advert advertisement "
    "cookie cookies consent feedback respond",
    Role.STAMP: "lastmod lastupdated lastmodified lastedited printfooter",
    Role.SIDEBAR: "<aside aside sidebar complementary facets",
    Role.CONTENTS: "toc ofcontents",
    Role.MENU: "<nav nav navbar navigation navheader navfooter navbox topnav subnav sidenav menu menubar toolbar "
    "dropdown catlinks",
    Role.FOOTER: "<footer footer contentinfo copyright colophon",
    Role.CONTROL: "<dialog dialog modal popup overlay =search searchbox searchform skip",
    Role.HEADER: "<header header masthead banner",
    Role.MAIN: "<main <article",
}
PRECEDENCE = {word: (rank, role) for rank, (role, words) in enumerate(CLAIMS.items()) for word in words.split()}

OPENING_LENGTH = 96
OPENINGS = {
    Role.AUTHORED: r"(?:note|warning|caution|important|tip|danger)[:!]"
    r"|(?:price|cost|tickets|salary|sku|isbn|date|time|when|where|venue|deadline|duration|availability):",
    Role.PAGER: r"(?:«|‹|←|<+|\[)*(?:prev(?:ious)?|next|older|newer)"
    r"(?:(?:post|page|article|topic|chapter)s?)?(?![a-z,-])",
    Role.BREADCRUMBS: r"youarehere|home(?:>|»|›|/|→)",
    Role.RELATED: r"(?:related|similar)(?:posts|articles|stories|products|threads|items|news)|morestories|readnext"
    r"|you(?:may|might)also(?:like|enjoy)|customers(?:also|whobought|whoviewed)|most(?:read|popular)",
    Role.PROMOTION: r"share(?:this|on|:)|was(?:this|the)(?:page|article)helpful|advertisement$"
    r"|leavea(?:reply|comment)|(?:signup(?:for|to)|subscribeto|join|get)(?:our|my).{0,24}newsletter",
    Role.STAMP: r"editthispage|editongit|retrievedfrom.http|(?:(?:this)?(?:page|document)(?:was)?)?"
    r"(?:last(?:edited|modified|updated?|changed|reviewed)|generated(?:on|by|using)).{0,40}\d",
    Role.FOOTER: r"©|copyright(?:©|\(c\)|\d)|poweredby|whoisonline|(?:currentlyactive)?users(?:browsing|viewing)",
}
OPENING = re.compile("|".join(f"(?P<{role.name}>(?i:{words}))" for role, words in OPENINGS.items()).encode())


class Label(NamedTuple):
    name: int
    place: int
    kind: int
    role: int
    classed: bool


def label_of(element: Element, tag: str) -> Label:
    get = element.get
    classes, name = get("class"), get("id")
    if classes or name:
        return _label(
            tag, classes[:LONGEST_LABEL] if classes else "", name[:LONGEST_LABEL] if name else "", get("role")
        )
    attributes = element.items()
    if not attributes:
        return _label(tag, "", "", None)
    look = "".join([value for key, value in attributes if key in PRESENTATION])
    return _label(tag, "", "", get("role"), look[:LONGEST_LABEL])


def role_of_opening(text: bytes) -> int:
    """The role that text, given without white space, claims by its first words."""
    found = OPENING.match(text, 0, OPENING_LENGTH)
    return Role[found.lastgroup] if found and found.lastgroup else 0


@lru_cache(maxsize=4096)
def _label(tag: str, classes: str, name: str, aria_role: str | None, look: str = "") -> Label:
    lasting = [word for word in classes.split() if not STATE.match(word)]
    words = [
        "<" + tag,
        *WORD.findall(" ".join(lasting)),
        *WORD.findall(tag) * ("-" in tag),
        aria_role or "",
        f"={aria_role}",
    ]
    if tag in ("div", "ul", "table", "td", "form", "p") and "sect" not in classes and len(WORD.findall(name)) <= 3:
        words += WORD.findall(name)  # Other ids repeat the words of a heading.
    words += [first + second for first, second in pairwise(words)]  # "last-updated", "sideBar"
    role = min((PRECEDENCE[word] for word in map(str.lower, words) if word in PRECEDENCE), default=(0, Role.NONE))[1]
    if tag == "main" or aria_role == "main":
        role = Role.MAIN
    place = crc32(tag.encode(), role)
    return Label(
        name=crc32(SERIAL_NUMBER.sub("", " ".join([name, *lasting[:3]])).encode() + look.encode(), place),
        place=place,
        kind=crc32(SERIAL_NUMBER.sub("", " ".join(classes.split()[:3])).encode() + look.encode(), place),
        role=int(role),
        classed=bool(classes),
    )
