"""Web pages saved on disk, by a mirroring tool or by a browser."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from webfold.errors import PageError
from webfold.extract.document import SNIFFED_BYTES, decode, is_binary, looks_like_html
from webfold.extract.survey import outline_stored
from webfold.limits import MEGABYTE
from webfold.packing import digest, pack
from webfold.urls import resolve

HTML_NAME = re.compile(r"\.(x?html?|shtml)$", re.IGNORECASE)
# A mirror names files as the site did, so these may hold anything.
VAGUE_NAME = re.compile(r"^[^.]*$|\.(php|aspx?|jsp|cgi|\d+)$|[?@]", re.IGNORECASE)
SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(https?://\S+)")


class SavedPage(NamedTuple):
    html: bytes  # Packed UTF-8.
    body: bytes  # Its digest.
    outline: bytes | None
    saved_from: str | None


def html_files(folder: Path, report: Callable[[Path, str], None], leave_out: Path | None = None) -> list[Path]:
    """The pages below a folder, shallowest first and each folder's index before its siblings."""
    inside, output = folder.resolve(), leave_out.resolve() if leave_out else None
    found = []
    for parent, folders, names in folder.walk(on_error=lambda error: report(Path(error.filename), str(error.strerror))):
        # Beside `page.html` a browser puts `page_files`, whose HTML is only that page's frames and advertisements.
        frames = {HTML_NAME.sub("_files", name) for name in names}
        folders[:] = [name for name in folders if name[0] != "." and name not in frames]
        # The HTML in an output of webfold's is a copy of pages that are here already.
        folders[:] = [
            name
            for name in folders
            if (parent / name).resolve() != output and not os.path.exists(parent / name / ".webfold")
        ]
        for path in (parent / name for name in names if name[0] != "."):
            if path.is_symlink() and not path.resolve().is_relative_to(inside):
                if HTML_NAME.search(path.name):
                    report(path, "it is a link to a file outside the folder")
            elif HTML_NAME.search(path.name) or (VAGUE_NAME.search(path.name) and starts_as_html(path)):
                found.append(path)
    return sorted(found, key=lambda path: (len(path.parts), path.parent, path.stem.lower() != "index", path.name))


def starts_as_html(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return looks_like_html(file.read(SNIFFED_BYTES))


def read_saved(path: Path, max_bytes: int, with_outline: bool) -> SavedPage:
    try:
        if not path.is_file():
            raise PageError("it is not a file")
        with path.open("rb") as file:
            body = file.read(max_bytes + 1)
    except OSError as error:
        raise PageError(str(error.strerror)) from None
    if len(body) > max_bytes:
        raise PageError(f"it is over {max_bytes / MEGABYTE:g} MB (see --max-page-mb)")
    if is_binary(body) or not body.strip():
        raise PageError("it holds binary data, or UTF-16 with no byte-order mark" if body.strip() else "it is empty")
    text = decode(body)
    html, origin = text.encode(errors="replace"), SAVED_FROM.search(text, 0, SNIFFED_BYTES)
    packed = pack(html)
    saved_from = resolve(origin[1], "") if origin else None
    return SavedPage(packed, digest(html), outline_stored(packed) if with_outline else None, saved_from)
