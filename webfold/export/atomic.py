"""Files that appear whole or not at all."""

import contextlib
import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from webfold.errors import OutputError

WORKSHOP_PREFIX = ".webfold-writing-"


@contextlib.contextmanager
def replacing(path: Path | None) -> Iterator[Path]:
    """Yield a path to write, then move what was written into place in one step.

    None is standard output. It, a pipe or a device gets a copy once the file is whole.
    """
    if path is None or is_stream(path):
        with explained(path or "standard output"), workshop(Path(tempfile.gettempdir())) as folder:
            yield folder / "output"
            pour(folder / "output", path)
        return
    target = Path(os.path.realpath(path))  # A symbolic link that the user named stays one.
    with explained(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        with workshop(target.parent) as folder:
            written = folder / f"output{target.suffix[:16]}"
            yield written
            with written.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, written)
            written.replace(target)


def is_stream(path: Path) -> bool:
    return os.path.exists(path) and stat.S_IFMT(path.stat().st_mode) in (stat.S_IFIFO, stat.S_IFCHR)


def pour(source: Path, path: Path | None) -> None:
    sys.stdout.flush()
    with source.open("rb") as file, path.open("wb") if path else contextlib.nullcontext(sys.stdout.buffer) as stream:
        shutil.copyfileobj(file, stream)
        stream.flush()


@contextlib.contextmanager
def workshop(parent: Path) -> Iterator[Path]:
    """A scratch folder in `parent`. One that a killed process left there is swept away first."""
    for left in parent.glob(WORKSHOP_PREFIX + "*"):
        with contextlib.suppress(OSError), locked(left, wait=False):
            if any(left.iterdir()):  # An empty one may be so new that its maker has yet to lock it.
                shutil.rmtree(left)
    with tempfile.TemporaryDirectory(prefix=WORKSHOP_PREFIX, dir=parent) as name, locked(Path(name), wait=True):
        Path(name, ".started").touch()
        yield Path(name)


@contextlib.contextmanager
def locked(folder: Path, *, wait: bool) -> Iterator[None]:
    """Hold a lock that ends with the process, however it ends. Raises BlockingIOError if told not to wait for it."""
    if sys.platform == "win32":
        if not wait:
            raise BlockingIOError
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except OSError:
            if not wait:  # Otherwise the file system has no locks, which is no reason to write nothing.
                raise
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def explained(path: Path | str) -> Iterator[None]:
    """Turn the system's errors into messages that name the mend."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None)  # Libraries leave the number out.
        mend = "free some disk space, then run again" if full else "choose another output, or mend its permissions"
        raise OutputError(
            f"cannot write {path} ({os.strerror(error.errno) if error.errno else error}): {mend}"
        ) from error
