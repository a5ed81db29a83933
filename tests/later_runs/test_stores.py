"""Stores that must be refused, and exports from those that must not."""

import sqlite3
from compression import zstd
from contextlib import closing
from pathlib import Path

import pytest
from support.command import records
from support.server import article

from webfold import StoreError, read_store
from webfold.store import schema

RELEASED = Path(__file__).with_name("stores")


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


@pytest.mark.parametrize("version", range(1, schema.FORMAT_VERSION + 1))
def test_a_store_of_each_released_version_opens_whole(site, webfold, tmp_path, version):
    """Each is a pack of examples/site with a dead link and an image, and never changes once it is released."""
    (tmp_path / "old.db").write_bytes(zstd.decompress((RELEASED / f"{version}.db.zst").read_bytes()))
    expected = records((RELEASED / f"{version}.jsonl").read_text())
    assert [page.to_dict() for page in read_store(tmp_path / "old.db")] == expected
    assert "/gone" in webfold("stats", "old.db", "--failures").stdout
    assert "teapot brew" in webfold("changes", "old.db", "--diff").stdout
    webfold("export", "old.db", "-o", "out", "--images", "download")
    assert "teapot brew --leaf assam" in (tmp_path / "out/guide/brewing.md").read_text()
    assert len(list((tmp_path / "out/media").iterdir())) == 1

    site.fallback = lambda request: request.reply(status=304 if "If-None-Match" in request.headers else 404)
    said = webfold("pack", expected[0]["url"], "-o", "old.db", "--refresh", "--proxy", site.origin).stderr
    assert "added 0" in said
    assert "removed 0" in said


def test_a_migration_is_whole_or_not_at_all(store, monkeypatch):
    def add_step(*statements):
        monkeypatch.setattr(schema, "MIGRATIONS", (*released, statements))
        monkeypatch.setattr(schema, "FORMAT_VERSION", len(released) + 1)

    released, before = schema.MIGRATIONS, store.read_bytes()
    add_step("CREATE TABLE added (one)", "DROP TABLE absent")
    with pytest.raises(StoreError):
        list(read_store(store))
    assert store.read_bytes() == before
    add_step("CREATE TABLE added (one)")
    assert [page.title for page in read_store(store)] == ["Home", "A"]
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("SELECT user_version FROM pragma_user_version LEFT JOIN added").fetchall() == [
            (len(released) + 1,)
        ]


def test_export_needs_no_network_and_takes_other_options(site, webfold, store):
    before, site.requests[:] = store.read_bytes(), []

    def home(*flags):
        return records(webfold("export", store, "--format", "jsonl", "-o", "-", *flags).stdout)[0]["markdown"]

    assert "Extra" not in home()
    assert "Extra" in home("--defaults")
    assert "Words enough to be\nwrapped" in home("--wrap", "20")
    assert site.requests == []
    assert store.read_bytes() == before
