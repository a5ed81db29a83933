"""The rules that turn a URL into a file's name, less its extension.

>>> for url in ("/", "/a/", "/a/b.html", "/caf%C3%A9", "/app/#/install"):
...     print(name_for("http://a.test" + url, "http://a.test/"))
index
a/index
a/b
café
app/install

A name that cannot mirror its URL ends in a mark, which is a digest of the URL and so depends on no other page:

>>> for url in ("/list?page=2", "/wiki/Help:Me", "/con", "/..%2Fx", "/summary.html"):
...     print(name_for("http://a.test" + url, "http://a.test/"))
list-page-2-bcb633
wiki/Help-Me-5f50d8
_con-409f8c
x-e82c03
summary-0c9af3

Another host gets a folder, and local files are named from the folder that holds them:

>>> name_for("http://blog.a.test/post", "http://a.test/")
'blog.a.test/post'
>>> name_for("file:///saved/site/a/b.htm", "file:///saved/site")
'a/b'
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from urllib.parse import quote, unquote

from webfold.packing import digest
from webfold.urls import host, path_and_query

INDEX = "index"
SUMMARY, CHROME, MEDIA = "SUMMARY", "CHROME", "media"
# Together these stay under Windows' 260 characters for a path, and the usual 255 bytes for each part of one.
MAX_PART_CHARACTERS, MAX_PART_BYTES, MAX_FOLDER_CHARACTERS = 100, 200, 120

PAGE_EXTENSION = re.compile(r"(?<=.)\.(?:[sx]?html?|php|aspx?|jsp|md)\Z", re.IGNORECASE)
# A folder with such a name could stand in the way of a file of ours.
FILE_LIKE = re.compile(rf"\.(?:md|html)\Z|\Allms(?:-full)?\.txt\Z|\A{MEDIA}/[^/]*\.[^/]*\Z", re.IGNORECASE)
WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(?:\.|\Z)", re.IGNORECASE)
UNUSUAL = re.compile(r"[^\w .,+=@()!'&~-]|~(?=\d)")  # Windows keeps `~1` for short names.


def name_for(url: str, home: str) -> str:
    """The name that a page asks for. `home` is the site's seed, or the URL of the folder that holds local files."""
    parts, query = parts_of(url, home)
    *folders, last = parts
    folder, overflow = folder_for(tuple(filter(None, folders)))
    wanted = " ".join([*overflow, PAGE_EXTENSION.sub("", last) or INDEX, *filter(None, [query])])
    name = portable(wanted.replace(" ", "-") if query or overflow else wanted)
    exact = name == wanted and not (query or overflow or "" in folders)
    if exact and (folder or name.upper() not in (SUMMARY, CHROME)):
        return folder + name
    return marked(folder + name, url.removeprefix(home) if url.startswith("file:") else path_and_query(url))


def parts_of(url: str, home: str) -> tuple[list[str], str]:
    """The decoded segments of a URL's path and route, and its query."""
    address, _, route = path_and_query(url).partition("#")
    path, _, query = address.partition("?")
    parts = list(map(decoded, path.split("/")[1:])) or [""]
    if url.startswith("file:"):
        top = list(map(decoded, path_and_query(home).rstrip("/").split("/")[1:]))
        parts = (parts[len(top) :] or parts[-1:]) if parts[: len(top)] == top else parts
    elif host(url).removeprefix("www.") != host(home).removeprefix("www."):
        parts.insert(0, host(url).replace(":", "_"))
    if route:
        route, _, route_query = route.lstrip("!/").partition("?")
        app = PAGE_EXTENSION.sub("", parts.pop())
        parts += [*([] if app in ("", INDEX) else [app]), *map(decoded, route.split("/"))]
        query = "&".join(filter(None, [query, route_query]))
    return parts, decoded(re.sub(r"[=&+]", "-", query))


def decoded(segment: str) -> str:
    return unicodedata.normalize("NFC", unquote(segment))


@lru_cache(maxsize=1024)
def folder_for(segments: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """The folder, ending in a slash unless it is the top one, and the segments that were too many for it."""
    folder = ""
    for position, segment in enumerate(segments):
        name = portable(segment)
        if name != segment or FILE_LIKE.search(folder + name):
            name = marked(name.replace(".", "-"), segment)
        if len(folder + name) > MAX_FOLDER_CHARACTERS:
            return folder, segments[position:]
        folder += name + "/"
    return folder, ()


def portable(text: str) -> str:
    """One part of a path that Linux, macOS and Windows all take, and that none of them hides."""
    name = UNUSUAL.sub(lambda found: found[0] if unicodedata.category(found[0])[0] == "M" else "-", text)
    if name != text:
        name = re.sub(r"-{2,}", "-", name).strip("-. ")
    name = name[:MAX_PART_CHARACTERS].encode()[:MAX_PART_BYTES].decode(errors="ignore").strip(". ")
    return f"_{name}" if WINDOWS_DEVICE.match(name) else name or "page"


def marked(name: str, cause: str) -> str:
    return f"{name}-{digest(cause.encode(errors='replace')).hex()[:6]}"


def candidates(name: str, cause: str) -> Iterator[str]:
    """The name, then others for when it is taken."""
    yield name
    yield (other := marked(name, cause))
    yield from (f"{other}-{number}" for number in count(2))


def precedence(url: str, name: str) -> str:
    """Of the pages that ask for one name, the first by this key gets it, whatever the order of the crawl."""
    return f"{'#' in url:d}{name != name.lower():d}{len(url):05}{url}"


def folded(name: str) -> str:
    """Equal for any two names that macOS or Windows takes for one."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFD", name.upper().casefold())


def to_top(name: str) -> str:
    return "../" * name.count("/")


def relative(target: str, source: str) -> str:
    """The path from the file `source` to the file `target`."""
    folder, steps_up = source[: source.rfind("/") + 1], ""
    while not target.startswith(folder):
        folder, steps_up = folder[: folder.rfind("/", 0, -1) + 1], steps_up + "../"
    return steps_up + target[len(folder) :]


def as_fragment(anchor: str) -> str:
    """An anchor as the end of a link. Letters of any script stay readable."""
    return "#" + re.sub(r"[^\w.:/,()@+=~!*'$;?-]", lambda found: quote(found[0], safe=""), anchor)
