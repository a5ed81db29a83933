"""Tells whether stored outlines and conversions were made by this very code."""

import hashlib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

CONVERTING_CODE = ("extract", "markdown", "convert.py", "conversion.py", "urls.py")


@cache
def release_digest() -> str:
    """A version number would not do: a checkout's code changes more often than that."""
    hasher = hashlib.sha256()
    pending: list[Traversable] = [files("webfold") / name for name in CONVERTING_CODE]
    while pending:
        entry = pending.pop()
        if entry.is_file():
            hasher.update(entry.read_bytes())
        elif entry.name != "__pycache__":
            pending += sorted(entry.iterdir(), key=lambda child: child.name)
    return hasher.hexdigest()[:16]
