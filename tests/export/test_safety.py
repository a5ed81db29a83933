"""A user's files, and the earlier output, outlive whatever happens to a run."""

import contextlib
import os
import resource
import signal
import sqlite3
import sys

import pytest
from support.command import ROOT, run
from support.outputs import files_in, landed_links

from webfold.errors import OutputError

WITHOUT_GUIDE = "DELETE FROM finished WHERE url LIKE '%/guide/%'; CREATE TEMP TABLE addresses AS "
WITHOUT_GUIDE += "SELECT * FROM main.addresses WHERE page IN (SELECT id FROM finished)"
ONLY_HOME = WITHOUT_GUIDE.replace("url LIKE '%/guide/%'", "depth > 0")
KILLED_AT_A_MOVE = """
import os, pathlib, signal, sys
from webfold.export import folder
from webfold.options import Options
from webfold.store.database import Store
from webfold.store.finished import FinishedSite

def audit(event, arguments, moves=[]):
    if event == "os.rename" and moves.append(0) is None and len(moves) == int(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(audit)
folder.write(FinishedSite(Store(pathlib.Path(sys.argv[1]))), pathlib.Path(sys.argv[2]), Options())
"""


@contextlib.contextmanager
def room_for(size):
    """As on a full disk, a write past this size fails."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_users_files_and_links_are_left_alone(export, manual, tmp_path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    out.mkdir()
    elsewhere.mkdir()
    mine = dict.fromkeys(
        ["index.md", "SUMMARY.md", "CHROME.md", "llms.txt", "media", "notes.md", "hostile.html"], b"mine"
    )
    for name, data in mine.items():
        (out / name).write_bytes(data)
    (out / "guide").symlink_to(elsewhere)
    (out / "foo.md").symlink_to(elsewhere / "target")
    options = {"llms_txt": True, "images": "download", "save_html": True}
    first = files_in(export("out", **options))
    assert first.items() > mine.items() and not list(elsewhere.iterdir())
    assert sum(name.endswith(".md") for name in first.keys() - mine) == manual.pages + 2
    assert landed_links(*(out / name for name in first if name.endswith(".md")))
    assert files_in(export("out", **options)) == first
    assert files_in(export("out", edit=ONLY_HOME, force=True)).items() > mine.items()


def test_stale_files_go_unless_pages_were_lost(export):
    out = export("out", images="download")
    assert "guide/setup.md" in files_in(export("out", edit=WITHOUT_GUIDE, complete=False))
    (out / "guide/notes.txt").write_text("mine")
    export("out", edit=WITHOUT_GUIDE)
    assert os.listdir(out / "guide") == ["notes.txt"] and not (out / "media").exists()


def test_a_folder_that_became_a_link_is_not_cleaned_through_it(export, tmp_path):
    out = export("out")
    (out / "guide").rename(tmp_path / "moved")
    (out / "guide").symlink_to(tmp_path / "moved")
    (tmp_path / "outside.md").write_text("mine")
    with (out / ".webfold/manifest").open("a") as manifest:
        manifest.write(f"page\t../outside.md\npage\t{tmp_path}/outside.md\ndamaged\n")
    export("out", edit=WITHOUT_GUIDE)
    assert (tmp_path / "moved/setup.md").exists() and (tmp_path / "outside.md").exists()


def test_removing_most_pages_needs_force(export):
    before = files_in(out := export("out"))
    with pytest.raises(OutputError, match=r"remove 10 of the 11 pages .* --force"):
        export("out", edit=ONLY_HOME)
    assert files_in(out) == before
    assert set(files_in(export("out", edit=ONLY_HOME, force=True))) == {"index.md", "SUMMARY.md", "CHROME.md"}


@pytest.mark.parametrize("move", [2, 3, 9, 16])
def test_the_manifest_is_exact_after_a_kill(export, manual, tmp_path, move):
    out, clean = tmp_path / "out", files_in(export("clean"))
    run([sys.executable, "-c", KILLED_AT_A_MOVE, manual.store, out, move], status=-signal.SIGKILL, cwd=ROOT)
    assert files_in(out).items() <= clean.items()
    if never_written := "index.md" not in files_in(out):
        (out / "index.md").write_text("mine")
    after = files_in(export("out"))
    assert len(after) == len(clean) + never_written
    assert after["index.md"] == (b"mine" if never_written else clean["index.md"])
    assert sorted(os.listdir(out / ".webfold")) == [".gitignore", "manifest"]


@pytest.mark.parametrize("name", ["out", "a.md", "a.jsonl", "a.parquet", "a.db", "a.epub"])
def test_a_full_disk_leaves_the_earlier_output(export, tmp_path, name):
    export(name)
    before = files_in(tmp_path)
    with room_for(700), pytest.raises(OutputError, match="free some disk space"):
        export(name, links="reference")
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("format", ["sqlite", "jsonl"])
def test_no_database_but_a_shared_export_is_replaced(export, manual, tmp_path, format):
    with contextlib.closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE accounts (name)")
    (tmp_path / "store.db").write_bytes(manual.store.read_bytes())
    before = files_in(tmp_path)
    for name in before:
        with pytest.raises(OutputError, match="left as it is"):
            export(name, format=format)
    assert files_in(tmp_path) == before


def test_an_output_under_a_file_is_refused(export, tmp_path):
    (tmp_path / "file").touch()
    for name in ("file", "file/out", "file/a.jsonl"):
        with pytest.raises(OutputError, match="is a file"):
            export(name)


def test_a_link_that_the_user_names_is_written_through(export, tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "a.txt").symlink_to("real")
    assert export("a.txt").is_symlink() and (tmp_path / "real").read_text().startswith("URL: ")
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_write_that_fails_inside_libzim_is_an_error_and_no_hang(export, tmp_path):
    (tmp_path / "a.zim").write_text("earlier")
    with room_for(70_000), pytest.raises(OutputError, match=r"libzim stopped.*free some disk space"):
        export("a.zim", no_compress=True)
    assert files_in(tmp_path) == {"a.zim": b"earlier"}
