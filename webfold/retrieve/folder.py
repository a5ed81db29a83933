"""Bringing an index up to date with a folder's files. Saved HTML is folded across the files, as `batch` does."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from webfold.conversion import Conversion, Recipe
from webfold.errors import PageError
from webfold.extract.document import SNIFFED_BYTES, is_binary
from webfold.limits import MEGABYTE
from webfold.options import Options
from webfold.packing import unpack
from webfold.pool import map_in_workers
from webfold.retrieve.documents import BinaryFileError, read_bytes, text_of, titled_markdown
from webfold.retrieve.files import UNSETTLED, Listing
from webfold.retrieve.index import Document, Index
from webfold.retrieve.passages import Passage, passages_of_draft, passages_of_markdown, passages_of_text

if TYPE_CHECKING:
    from webfold.extract.plan import Plan


class File(NamedTuple):
    path: Path
    kind: str
    size: int
    max_mb: float
    recipe: Recipe
    plan: Plan | None = None


class Reading(NamedTuple):
    title: str | None
    passages: list[Passage]
    problem: str = ""


def index_files(index: Index, folder: Path, listing: Listing, options: Options) -> None:
    files, versions = {}, {}
    for name, (kind, size, stamp) in listing.items():
        key = name.encode(errors="backslashreplace").decode()
        files[key] = File(folder / name, kind, size, options.max_page_mb, Recipe.of(options))
        versions[key] = os.urandom(8).hex() if UNSETTLED in stamp else stamp
    if options.learns_template:
        pages = {key: version for key, version in versions.items() if files[key].kind == "html"}
        for key, plan in _plans(index, pages, files):
            files[key] = files[key]._replace(plan=plan)
            versions[key] += repr(plan)

    def load(keys: list[str]) -> Iterator[Document]:
        readings = map_in_workers(_read, map(files.__getitem__, keys), _effort)
        for key, reading in zip(keys, readings, strict=True):
            title, passages, problem = Reading(None, [], str(reading)) if isinstance(reading, PageError) else reading
            yield Document(key, None, key, title, passages, problem)

    index.sync(versions, load)


def _plans(index: Index, versions: dict[str, str], files: dict[str, File]) -> Iterator[tuple[str, Plan]]:
    """Outlines are kept, so an edit to one page costs a new template but no second parse of the others."""
    db = index.db
    db.execute("CREATE TABLE IF NOT EXISTS outlines (key TEXT PRIMARY KEY, version TEXT, outline BLOB)")
    known = dict(db.execute("SELECT key, version FROM outlines"))
    db.executemany("DELETE FROM outlines WHERE key = ?", [(key,) for key in known if known[key] != versions.get(key)])
    if not versions:
        return
    from webfold.extract.template import learn

    keys = [key for key in versions if known.get(key) != versions[key]]
    for key, outline in zip(keys, map_in_workers(_outline, map(files.__getitem__, keys), _effort), strict=True):
        if not isinstance(outline, PageError):  # The second reading reports it.
            db.execute("INSERT INTO outlines VALUES (?, ?, ?)", (key, versions[key], outline))
    distinct = "SELECT min(key), outline FROM outlines GROUP BY outline ORDER BY 1"
    template = learn(lambda: ((f"file:///{key}", outline) for key, outline in db.execute(distinct)))
    for key, outline in db.execute("SELECT key, outline FROM outlines"):
        yield key, template.plan(outline)


def _effort(file: File) -> int:
    """In bytes of HTML, which is slower to read than Markdown or text."""
    return file.size if file.kind in ("html", "pdf") else file.size // 4


def _outline(file: File) -> bytes | None:
    from webfold.extract.saved import read_saved

    return read_saved(file.path, int(file.max_mb * MEGABYTE), with_outline=True).outline


def _read(file: File) -> Reading:
    name = file.path.name.encode(errors="replace").decode()
    if not file.size:
        return Reading(None, [])
    if file.kind in ("html", "pdf"):
        conversion = _convert(file)
        return Reading(conversion.fields["title"] or name, passages_of_draft(conversion.draft))
    if not file.path.suffix and _starts_as_binary(file.path):  # Such as a program, of any size.
        return Reading(None, [])
    data = read_bytes(file.path, file.max_mb)
    try:
        text = text_of(data, errors="replace")
    except BinaryFileError as error:
        may_be_utf16 = data[1:2] == data[3:4] == b"\0" and data[:1] != b"\0"
        return Reading(None, [], str(error) if may_be_utf16 else "")
    is_damaged = text.count("\ufffd") > data.count("\ufffd".encode())
    problem = "it is not UTF-8, so its accented words cannot be found: save it as UTF-8" if is_damaged else ""
    if file.kind == "text":
        return Reading(name, passages_of_text(text), problem)
    title, markdown = titled_markdown(text)
    return Reading(title or name, passages_of_markdown(markdown), problem)


def _starts_as_binary(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return is_binary(file.read(SNIFFED_BYTES))
    return False


def _convert(file: File) -> Conversion:
    from webfold.convert import convert
    from webfold.extract.pdf import pdf_to_html
    from webfold.extract.saved import read_saved

    if file.kind == "pdf":
        return convert(pdf_to_html(read_bytes(file.path, file.max_mb)).encode(), None, file.recipe.for_pdf())
    saved = read_saved(file.path, int(file.max_mb * MEGABYTE), with_outline=False)
    return convert(unpack(saved.html), None, file.recipe, file.plan)
