"""Where a link leads and which file an image really is."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from webfold.extract.document import Element
from webfold.limits import MAX_DATA_IMAGE_LENGTH, MAX_URL_LENGTH
from webfold.markdown.escape import without_controls
from webfold.urls import SAVED_SITE_ROOT, resolve

UNWANTED_SCHEMES = ("javascript:", "vbscript:", "livescript:", "data:", "blob:", "about:")
IGNORED_IN_URL = dict.fromkeys(map(ord, "\t\n\r\f"))
PLAIN_FRAGMENT = re.compile(r"[\w.:()/,-]*", re.ASCII)

# A short address that leads to the same place from any page in a folder.
PATH = re.compile(r"(?=.{0,512}$)(?:https?://|[\w./-]++(?![:+]))", re.ASCII)

LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-echo")
# Every loader has a name of its own for the real address.
LAZY_NAME = re.compile(r"data-[\w-]*(?:src|lazy|original|url|image|img)[\w-]*")
IMAGE_FILE = re.compile(r"[^\s{]+\.(?:jpe?g|png|gif|webp|avif|svg)(?:\?\S*)?", re.IGNORECASE)
STAND_IN = re.compile(
    r"^$|^data:|(?<![a-z])(?:blank|spacer|placeholder|pixel|transparent|loading|lazy|lqip|1x1)[^/]*$", re.IGNORECASE
)
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|([^,]*+))")
DESCRIPTOR = re.compile(r"\s*(\d{1,9}(?:\.\d{1,9})?)[wx]")
DATA_IMAGE = re.compile(r"data:image/(?:png|gif|jpeg|webp);base64,[A-Za-z0-9+/=]+")
SHORTEST_REAL_DATA_IMAGE = 130  # A single pixel, which only holds a place, is shorter.


# Pages in one folder share most of their links.
resolve_in_folder = lru_cache(maxsize=4096)(resolve)


class Targets:
    """Resolves each of a page's addresses once."""

    def __init__(self, base: str | None) -> None:
        self.base = base
        self.is_saved = (base or "").startswith("file:")
        self.folder = (base and resolve(base, ".")) or base or ""
        self.known: dict[str, str | None] = {}

    def of_link(self, href: str) -> str | None:
        """The absolute URL, or None if it is malformed, endless or would run a script."""
        if len(href) > MAX_URL_LENGTH:
            return None
        if url := self.known.get(href):
            return url
        page, _, fragment = href.partition("#")
        if not (fragment and PLAIN_FRAGMENT.fullmatch(fragment)):
            return self.resolved(href)
        url = self.known.get(page + "#") or self.resolved(page + "#")
        self.known[href] = url = url and url + fragment
        return url

    def resolved(self, href: str) -> str | None:
        if href not in self.known:
            url: str | None = (
                href.strip() if href.isprintable() else without_controls(href).translate(IGNORED_IN_URL).strip()
            )
            if self.is_saved and url and url.startswith(("/", "\\")):
                url = resolve("https://site/" if url[1:2] in ("/", "\\") else SAVED_SITE_ROOT, url)
            elif self.base is not None:
                url = resolve_in_folder(self.folder, url) if url and PATH.match(url) else resolve(self.base, url or "")
            self.known[href] = url if url and not url.lower().startswith(UNWANTED_SCHEMES) else None
        return self.known[href]

    def of_image(self, image: Element) -> str | None:
        embedded = None
        for source in sources_of(image):
            if source.startswith("data:"):
                embedded = embedded or source
            elif source and (url := self.resolved(source)):
                return url
        fits = embedded and SHORTEST_REAL_DATA_IMAGE <= len(embedded) <= MAX_DATA_IMAGE_LENGTH
        return embedded if fits and DATA_IMAGE.fullmatch(embedded or "") else None


def sources_of(image: Element) -> Iterator[str]:
    """An image's addresses, best first. Where it loads lazily, `src` is a stand-in."""
    yield from (largest_in(image.get(name, "")) for name in SOURCE_SETS[:2])
    yield from (image.get(name, "").strip() for name in LAZY_SOURCES)
    yield largest_in(image.get("srcset", ""))
    source = image.get("src", "").strip()
    if not STAND_IN.search(source[:MAX_URL_LENGTH]):
        yield source
    yield from (value for name, value in image.items() if LAZY_NAME.fullmatch(name) and IMAGE_FILE.fullmatch(value))
    # The parser nests each `<source>` in the one before, unless it closes itself.
    for picture in islice(image.iterancestors(), 8):
        if picture.tag == "picture":
            for choice in islice(picture.iter(), 16):
                yield from (largest_in(choice.get(name, "")) for name in SOURCE_SETS)
    yield source


def largest_in(srcset: str) -> str:
    """The address of the widest or densest candidate. Addresses may hold commas."""
    best, largest = "", -1.0
    for url, descriptor in CANDIDATE.findall(srcset.rstrip(", \t\n\r\f")):
        size = float(match[1]) if (match := DESCRIPTOR.match(descriptor)) else 1.0
        if size > largest:
            best, largest = url.rstrip(","), size
    return best


def has_twin_in_noscript(image: Element) -> bool:
    """Whether this is a lazy image that has the real one beside it, for browsers without scripts."""
    for beside in (image.getnext(), image.getprevious()):
        if beside is not None and beside.tag == "noscript" and (twin := beside.find("img")) is not None:
            return twin.get("alt", "") == image.get("alt", "") and not is_tracker(twin)
    return False


def is_tracker(element: Element) -> bool:
    """Counting pixels and spacers have no area. A lazy image may claim none until it loads."""
    sizes = (element.get("width"), element.get("height"))
    return (
        any(size in ("0", "1") for size in sizes) and not element.get("alt") and not any(map(element.get, LAZY_SOURCES))
    )
