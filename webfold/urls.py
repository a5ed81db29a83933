"""URLs as a browser reads them (the WHATWG standard, through ada).

>>> resolve("http://a.test/x/", "../b c.html#top")
'http://a.test/b%20c.html#top'
>>> split_fragment("http://a.test/b#caf%C3%A9")
('http://a.test/b', 'café')
>>> split_fragment("http://a.test/#/install")
('http://a.test/#/install', '')
>>> seen_from("file:///saved/img/a.png", "file:///notes/index.md")
'../saved/img/a.png'
"""

import posixpath
import re
from urllib.parse import unquote

from ada_url import join_url

ROUTE_MARKS = ("/", "!")
# What a saved page's `/about` starts from. It is the root of its site, and not of the disk.
SAVED_SITE_ROOT = "file://site/"


def resolve(base: str, href: str) -> str | None:
    """The absolute form of a link, or None if it is malformed."""
    try:
        url = join_url(base, href)
    except ValueError:
        return None
    return without_password(url, count=1) if "@" in origin(url) else url


def seen_from(url: str, place: str) -> str:
    """A saved page's link, for Markdown that lies at the `file:` URL `place`. Few readers follow a `file:` link."""
    if not (url.startswith("file:///") and place.startswith("file:")):
        return from_site_root(url)
    address, rest = re.split("(?=[?#]|$)", url, maxsplit=1)
    if address == place and rest:
        return rest
    path = posixpath.relpath(path_and_query(address), path_and_query(place).rpartition("/")[0] or "/")
    return "./" * (":" in path.partition("/")[0]) + path + "/" * address.endswith("/") + rest


def from_site_root(url: str) -> str:
    return url[len(SAVED_SITE_ROOT) - 1 :] if url.startswith(SAVED_SITE_ROOT) else url


def without_password(text: str, count: int = 0) -> str:
    """The text with the user and password taken out of each URL in it."""
    return re.sub(r"(?<=://)[^/?#\s]*@", "", text, count=count)


def split_fragment(url: str) -> tuple[str, str]:
    """The page that a URL names, and the decoded anchor in it. An app's route, such as `#/install`, names a page."""
    page, _, fragment = url.partition("#")
    if fragment.startswith(ROUTE_MARKS) and fragment.strip("/!"):
        return url, ""
    return page, unquote(fragment)


def origin(url: str) -> str:
    """Scheme, host and port of a resolved URL."""
    end = url.find("/", url.find("//") + 2)
    return url if end < 0 else url[:end]


def host(url: str) -> str:
    """Host and port of a resolved URL."""
    return origin(url).partition("//")[2].rpartition("@")[2]


def hostname(url: str) -> str:
    return re.sub(r":\d+$", "", host(url))


def path_and_query(url: str) -> str:
    return url[len(origin(url)) :]


def base_of(url: str, base_href: str | None) -> str:
    """What a page's links are relative to, given its `<base href>`."""
    return (base_href and resolve(url, base_href)) or url
