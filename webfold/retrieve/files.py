"""The documents under a folder, and stamps that tell when a file has changed."""

import os
import stat
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from webfold.errors import UsageError
from webfold.retrieve.cache import Report

KINDS = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown", ".mdx", ".mdown"], "markdown"),
    **dict.fromkeys([".txt", ".text", ".rst", ".adoc", ".org", ""], "text"),
    ".pdf": "pdf",
}
# In a folder that webfold wrote, these hold its chrome or repeat its pages.
DERIVED = {"CHROME.md", "SUMMARY.md", "llms.txt", "llms-full.txt"}
UNSETTLED = "unsettled"

type Listing = dict[str, tuple[str, int, str]]  # Each file's kind, size and stamp, by its relative path.
type Rules = list[tuple[str, Any]]  # The patterns of each .gitignore, with the folder that they start from.


def kind_of(name: str) -> str | None:
    return KINDS.get(os.path.splitext(name)[1].lower())


def stamp(status: os.stat_result) -> str:
    """A file written a moment ago could change again within its clock's tick, so its stamp says so."""
    tick = 2 if status.st_mtime_ns % 10**9 == 0 else 0.05
    unsettled = abs(time.time() - max(status.st_mtime, status.st_ctime)) < tick
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino} {UNSETTLED * unsettled}"


def documents_under(folder: Path, kinds: Collection[str], report: Report) -> Listing:
    """All but hidden and git-ignored files. Linked folders are not entered."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: give the folder to search")
    top = os.path.join(folder.resolve(), "")
    return {path[len(top) :]: (kind, status.st_size, stamp(status)) for path, kind, status in _walk(top, kinds, report)}


def saved_pages_under(folder: Path, report: Report) -> Listing:
    """The files that `batch` would convert."""
    from webfold.extract.saved import html_files

    paths = html_files(folder, lambda path, why: report(f"skipped {path}: {why}"))
    statuses = {str(path.relative_to(folder)): path.stat() for path in paths if path.is_file()}
    return {name: ("html", status.st_size, stamp(status)) for name, status in statuses.items()}


def _walk(top: str, kinds: Collection[str], report: Report) -> Iterator[tuple[str, str, os.stat_result]]:
    waiting = [(top, _inherited_rules(Path(top)))]
    while waiting:
        folder, rules = waiting.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            report(f"skipped {folder}: {error.strerror}")
            continue
        rules = [] if ".git" in entries else rules
        for name, file in (".git", ".git/info/exclude"), (".gitignore", ".gitignore"):
            rules = rules + _rules_in(folder, file) if name in entries else rules
        derived = DERIVED if ".webfold" in entries or {"CHROME.md", "SUMMARY.md"} <= entries.keys() else ()
        for name, entry in sorted(entries.items()):
            if name.startswith(".") or name in derived:
                continue
            if entry.is_dir(follow_symlinks=False):
                is_frames = name.endswith("_files") and name.replace("_files", ".html") in entries  # Of a saved page.
                if not is_frames and not _is_ignored(entry.path + "/", rules):
                    waiting.append((entry.path + "/", rules))
            elif (kind := kind_of(name)) and kind in kinds and not _is_ignored(entry.path, rules):
                try:
                    status = entry.stat()
                except OSError:
                    continue  # A dangling link, or a file that has just gone.
                if entry.is_symlink() and not os.path.realpath(entry.path).startswith(top):
                    report(f"skipped {entry.path}: it is a link to a file outside the folder")
                elif stat.S_ISREG(status.st_mode):
                    yield entry.path, kind, status


def _inherited_rules(folder: Path) -> Rules:
    """Those of the repository around the folder, unless they ignore the folder itself, which the user asked for."""
    rules: Rules = []
    for parent in folder.parents:
        base = os.path.join(parent, "")
        rules = _rules_in(base, ".gitignore") + rules
        if (parent / ".git").exists():
            rules = _rules_in(base, ".git/info/exclude") + rules
            return [] if _is_ignored(f"{folder}/", rules) else rules
    return []


def _rules_in(folder: str, name: str) -> Rules:
    try:
        lines = Path(folder, name).read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    except OSError:
        return []
    from pathspec import GitIgnoreSpec

    try:
        return [(folder, GitIgnoreSpec.from_lines(lines))]
    except ValueError:  # Git passes over a malformed pattern and keeps the others.
        return [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))]


def _is_pattern(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: str, rules: Rules) -> bool:
    for base, patterns in reversed(rules):
        if (verdict := patterns.check_file(path[len(base) :]).include) is not None:
            return bool(verdict)
    return False
