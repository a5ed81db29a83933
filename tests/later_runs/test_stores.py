"""Stores that must be refused, and exports from those that must not."""

import sqlite3
from contextlib import closing

import pytest
from support.command import records
from support.server import article


@pytest.fixture
def store(site, webfold, tmp_path):
    site.page("/", article("Home", "/a", text="Words enough to be wrapped at a narrow column. <b class=x>Extra</b>"))
    site.page("/a", article("A"))
    webfold("pack", site.url(), "-o", "x.db", "--drop", ".x")
    return tmp_path / "x.db"


def assert_refused(webfold, seed, path, cause):
    before = path.read_bytes()
    [line] = webfold("pack", seed, "-o", path, status=1).stderr.splitlines()
    assert cause in line
    assert path.read_bytes() == before
    assert [file.name for file in path.parent.glob(path.name + "*")] == [path.name]


def test_store_of_another_seed_or_a_newer_release_is_refused(site, webfold, store):
    assert_refused(webfold, site.url("/a"), store, f"holds a crawl of {site.url()}")
    with closing(sqlite3.connect(store)) as db:
        db.execute("PRAGMA user_version = 999")
    assert_refused(webfold, site.url(), store, "newer webfold")


def test_store_in_use_is_refused(site, webfold, store):
    with closing(sqlite3.connect(store)) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert "in use" in webfold("pack", site.url(), "-o", store, status=1).stderr


def test_other_files_are_refused(site, webfold, tmp_path):
    with closing(sqlite3.connect(tmp_path / "theirs.db")) as db:
        db.execute("CREATE TABLE pages (mine)")
    (tmp_path / "text.db").write_text("These are my notes, and no database at all.\n" * 5)
    for name in ("theirs.db", "text.db"):
        assert_refused(webfold, site.url(), tmp_path / name, "not a webfold store")
    assert site.requests == []


def test_export_needs_no_network_and_takes_other_options(site, webfold, store):
    before, site.requests[:] = store.read_bytes(), []

    def home(*flags):
        return records(webfold("export", store, "--format", "jsonl", "-o", "-", *flags).stdout)[0]["markdown"]

    assert "Extra" not in home()
    assert "Extra" in home("--defaults")
    assert "Words enough to be\nwrapped" in home("--wrap", "20")
    assert site.requests == []
    assert store.read_bytes() == before
