"""Tell a page's own title from the site's name that is joined to it.

A dash is cut only on evidence: what it joins is the site's name, or what is left is a heading of the page.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

SEPARATOR = re.compile(r"( (?:[-–—·•»«›/~>]|--|::|//) |: | ?[|｜] ?)")
BRACKETED = re.compile(r"(.+) [(\[]([^()\[\]]+)[)\]]")
MANUAL = re.compile(r". (?:API|[Mm]anual|[Dd]ocumentation|Version \d[\d.]*)$")
BARS = ("|", "｜")
NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
MOST_PARTS = 8


def split_title(title: str, headings: Sequence[str], site_names: Sequence[str]) -> tuple[str, str | None]:
    """The page's title, and the site's name if that was cut off. `site_names` may hold the labels of the host too."""
    pieces = SEPARATOR.split(title, MOST_PARTS)
    cuts = [("".join(pieces[:at]), pieces[at].strip(), "".join(pieces[at + 1 :])) for at in range(1, len(pieces), 2)]
    cuts = [cut for cut in cuts if cut[0] and cut[2]]
    sites = {key for name in site_names if (key := comparable(name))}
    keys = [key for heading in headings if (key := comparable(heading)) and key not in sites]
    if comparable(title) in keys:
        return title, None
    if not cuts:
        match = BRACKETED.fullmatch(title)
        is_site = match and (comparable(match[2]) in sites or MANUAL.search(match[2]))
        return (match[1], match[2]) if match and is_site else (title, None)
    last_part = cuts[-1][2]
    for before, separator, _ in reversed(cuts):
        if comparable(before) in keys and separator != ":":
            return _later_heading(before, last_part, keys)
    for before, _, after in cuts:
        if comparable(after) in sites:
            return before, after
    for before, separator, after in cuts:
        if comparable(before) in sites and (separator != ":" or comparable(after) in keys):
            return after, before
    for before, _, after in cuts:
        if comparable(after) in keys:
            return after, before
    before, separator, after = cuts[-1]
    names_site = MANUAL.search(after) or any(len(site) > 3 and comparable(after).startswith(site) for site in sites)
    is_heading_end = bool(keys) and keys[0].endswith(comparable(before))
    if separator != ":" and (names_site or is_heading_end) and not any(comparable(after) in key for key in keys):
        return before, after
    return next(((before, last_part) for before, separator, _ in reversed(cuts) if separator in BARS), (title, None))


@lru_cache(maxsize=64)
def comparable(text: str) -> str:
    return NOT_ALPHANUMERIC.sub("", text.casefold())


def _later_heading(first: str, last: str, keys: list[str]) -> tuple[str, str]:
    """Where both ends of the title are headings, the site's name is the one higher on the page."""
    if comparable(last) in keys[keys.index(comparable(first)) + 1 :]:
        return last, first
    return first, last
