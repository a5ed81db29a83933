"""The way in to every format: check the output before a run, and write it after."""

import os
from contextlib import AbstractContextManager
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from webfold.destination import BOOKS, Destination
from webfold.errors import OutputError
from webfold.export import sqlite
from webfold.export.atomic import explained, is_stream, replacing
from webfold.export.media import write_media_in
from webfold.options import Options
from webfold.store.finished import FinishedSite


class Format(Protocol):
    """A module of this package, named for its format."""

    def write(self, site: FinishedSite, path: Path, options: Options) -> None:
        """Write the site at `path`. For a single file that is a scratch path, which `publish` moves into place."""


def check(destination: Destination, options: Options) -> None:
    """Refuse, before the first request, an output that could not be written at the end. Nothing is created."""
    if destination.format in BOOKS:
        from webfold.export.book_details import check_flags

        check_flags(destination.format, options)
    if (path := destination.path) is not None:
        with explained(path):
            check_writable(path, is_folder=destination.format == "folder")
            if path != destination.store_path(options):  # A store does its own refusing, when it is opened.
                sqlite.refuse_to_replace_database(path, any_file=destination.format == "sqlite")


def check_writable(path: Path, *, is_folder: bool) -> None:
    if is_stream(path) and not is_folder:
        return
    if path.exists() and path.is_dir() != is_folder:
        raise OutputError(f"{path} is {'a file, not a folder' if is_folder else 'a folder'}: choose another output")
    target = Path(os.path.realpath(path))
    nearest = next(place for place in [target, *target.parents][0 if is_folder else 1 :] if place.exists())
    if not nearest.is_dir():
        raise OutputError(f"cannot write {path}, since {nearest} is a file: choose another output")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise OutputError(f"cannot write in {nearest}: choose another output, or mend its permissions")


def replacing_dataset(path: Path) -> AbstractContextManager[Path]:
    """For a file that is written with no store: the same checks, and then `replacing`."""
    with explained(path):
        check_writable(path, is_folder=False)
        sqlite.refuse_to_replace_database(path)
    return replacing(path)


def publish(site: FinishedSite, destination: Destination, options: Options) -> None:
    """Write the output. This runs inside the caller's transaction on the store, and never commits it."""
    path = destination.path
    format = cast(Format, import_module(f"webfold.export.{destination.format}"))
    with explained(path or "standard output"):
        if path and destination.format == "folder":
            format.write(site, path, options)
        elif path and destination.format == "sqlite" and path.exists() and path.samefile(site.store.path):
            sqlite.fill(site.store.db, site)
            write_images(site, destination, options)
        else:
            if path:
                sqlite.refuse_to_replace_database(path, any_file=destination.format == "sqlite")
            with replacing(path) as written:
                format.write(site, written, options)
                write_images(site, destination, options)


def write_images(site: FinishedSite, destination: Destination, options: Options) -> None:
    if destination.path and options.images == "download" and destination.format not in BOOKS:
        write_media_in(destination.path.parent, site)
