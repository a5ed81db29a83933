"""The way in to every format: check the output before a run, and write it after."""

import os
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from webfold.destination import BOOKS, Destination
from webfold.errors import OutputError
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
    if destination.path is not None:
        with explained(destination.path):
            check_writable(destination.path, is_folder=destination.format == "folder")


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


def publish(site: FinishedSite, destination: Destination, options: Options) -> None:
    """Write the output. This runs inside the caller's transaction on the store, and never commits it."""
    format = cast(Format, import_module(f"webfold.export.{destination.format}"))
    path = destination.path
    if path and destination.format == "folder":
        with explained(path):
            format.write(site, path, options)
        return
    with replacing(path) as written:
        format.write(site, written, options)
        if path and options.images == "download" and destination.format not in BOOKS:
            write_media_in(path.parent, site)
