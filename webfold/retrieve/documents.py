"""A local Markdown or text file as text that can be chunked, indexed or shown."""

import json
import re
from pathlib import Path

from w3lib.encoding import read_bom

from webfold.errors import PageError
from webfold.extract.document import is_binary
from webfold.limits import MEGABYTE
from webfold.markdown.escape import without_controls
from webfold.markdown.reading import plain_text

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(\s*[\w-]+ *[:=](?:.*\n){1,200}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
TITLE_FIELD = re.compile(r"^title *[:=] *(.+?) *$", re.MULTILINE | re.IGNORECASE)
OPENING_HEADING = re.compile(r"\s*+(?:<a id=.*+\s++)?(#{1,6}[ \t].*|\S.*+\n(?:=+|-{2,}) *(?:\n|\Z))")


class BinaryFileError(PageError):
    """A folder's binary files are skipped without a word."""


def read_bytes(path: Path, max_mb: float) -> bytes:
    try:
        if path.stat().st_size > max_mb * MEGABYTE:
            raise PageError(f"it is over {max_mb:g} MB: raise --max-page-mb")
        return path.read_bytes()
    except OSError as error:
        raise PageError(f"{error.strerror}: check the path and its permissions") from None


def text_of(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or what the byte-order mark says, with plain line ends."""
    encoding, mark = read_bom(data)
    if is_binary(data):
        raise BinaryFileError("it is binary, or UTF-16 with no byte-order mark: give HTML, Markdown, text or PDF")
    try:
        text = data.removeprefix(mark or b"").decode(encoding or "utf-8", errors)
    except UnicodeError:
        raise PageError("it is not UTF-8: save it as UTF-8") from None
    return without_controls(text.replace("\r\n", "\n").replace("\r", "\n"))


def titled_markdown(text: str) -> tuple[str | None, str]:
    """The title in the front matter or the opening heading, and the Markdown without front matter."""
    title = None
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        if field := TITLE_FIELD.search(front[2]):
            title = _unquoted(field[1])
    if not title and (heading := OPENING_HEADING.match(text)):
        title = plain_text(heading[1])
    return " ".join(without_controls(title or "").split()) or None, text


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        try:
            return str(json.loads(value))
        except ValueError:
            return value.strip('"')
    return value[1:-1].replace("''", "'") if value[0] == value[-1] == "'" else value
