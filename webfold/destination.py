"""From `out`, `format` and `single` to what is written, where, and where its store lives."""

import os
from dataclasses import dataclass
from pathlib import Path

from webfold.errors import UsageError
from webfold.options import Options
from webfold.store.database import FOLDER_STORE, store_beside

EXTENSIONS = {
    "single": (".md", ".markdown"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "chunks": (".chunks.jsonl",),
    "parquet": (".parquet",),
    "text": (".txt",),
    "sqlite": (".db", ".sqlite", ".sqlite3"),
    "zim": (".zim",),
    "epub": (".epub",),
}
# Whoever names one of these expects such a file, not a folder of that name.
UNWRITTEN_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".xml", ".yaml", ".html", ".pdf", ".docx", ".zip", ".tar", ".gz")
PACKS = ("sqlite", "zim", "epub")
BOOKS = ("zim", "epub")
PRINTABLE = ("single", "json", "jsonl", "chunks", "text")


@dataclass(frozen=True)
class Destination:
    format: str  # "folder", or a key of EXTENSIONS.
    path: Path | None  # None is standard output.

    def store_path(self, options: Options) -> Path | None:
        """None where the store is scratch."""
        if options.state:
            return Path(options.state).expanduser()
        if self.path is None:
            return None
        if self.format == "folder":
            return self.path / FOLDER_STORE
        if self.format == "sqlite":
            return self.path
        return self.path.with_suffix(".db") if self.format in BOOKS else store_beside(self.path)

    def keeps_store(self, options: Options) -> bool:
        """Whether the store outlives a complete run. A dataset's does once the user asks for later runs."""
        return self.format == "folder" or self.format in PACKS or bool(options.state) or options.refreshes

    def images(self, options: Options) -> str:
        return options.images or ("download" if self.format in BOOKS else "remote")


def choose_destination(options: Options, name: str, default: str = "folder") -> Destination:
    """`name` names the output when the user does not."""
    format = choose_format(options, default)
    if options.llms_txt and format != "folder":
        raise UsageError("--llms-txt adds files to a folder: give -o a folder, with no --single or --format")
    if options.out == "-":
        if format not in PRINTABLE:
            raise UsageError(f"{format} cannot go to standard output: give -o a file")
        if options.images == "download":
            raise UsageError("--images download needs a place for the files: give -o a path, or use --images inline")
        return Destination(format, None)
    path = Path(options.out or name + EXTENSIONS.get(format, ("",))[0]).expanduser()
    if format != "folder" and (path.is_dir() or (options.out or "").endswith(("/", os.sep))):
        path /= name + EXTENSIONS[format][0]
    return Destination(format, path)


def choose_format(options: Options, default: str) -> str:
    if options.format not in (None, "md"):
        if options.single:
            raise UsageError(f"--single writes Markdown: leave out --format {options.format}")
        return str(options.format)
    out = (options.out or "").lower()
    by_extension = next((name for name in reversed(EXTENSIONS) if out.endswith(EXTENSIONS[name])), None)
    if options.single or out == "-" or (options.format == "md" and by_extension):
        return "single"
    if out.endswith(UNWRITTEN_EXTENSIONS) and not options.format and not Path(options.out or "").expanduser().is_dir():
        known = ", ".join(extensions[0] for extensions in EXTENSIONS.values())
        raise UsageError(f"webfold writes no {Path(out).suffix} files: give -o one of {known}, or a folder with a /")
    return by_extension or ("folder" if options.format else default)
