"""Keeping an output current."""

import json
import re
import sqlite3

import pytest
from support.server import article

NAMES = ["a", "b", "c", "d", "e"]


@pytest.fixture
def manual(site):
    site.page("/", article("Home", *NAMES, "/dead", "/moved"))
    site.redirect("/moved", "/a")
    for name in NAMES:
        site.page(f"/{name}", article(name.upper(), *["/deep"] * (name == "e")))
    site.page("/deep", article("Deep"))
    return site


@pytest.fixture
def pack(manual, webfold, tmp_path):
    def pack(*flags, **settings):
        manual.requests.clear()
        done = webfold("pack", manual.url(), "-o", "x.db", *flags, **settings)
        db = sqlite3.connect(tmp_path / "x.db")
        done.pages = {
            url.removeprefix(manual.origin): text for url, text in db.execute("SELECT url, markdown FROM pages")
        }
        db.close()
        return done

    pack()
    return pack


def files_of(folder):
    pages = folder.rglob("*.md")
    return {str(path.relative_to(folder)): re.sub(r"fetched: .*", "", path.read_text()) for path in pages}


def test_settled_pack_fetches_nothing(manual, pack):
    assert "new 0, kept 7" in pack().stderr
    assert "new 0, kept 7" in pack("--max-age", "24h").stderr
    assert manual.requests == []


def test_refresh_is_conditional_and_rebuild_is_not(manual, pack):
    assert "new 7, kept 0; added 0, changed 0, removed 0" in pack("--refresh").stderr
    assert sum("if-none-match" in seen.headers for seen in manual.requests) == 7
    for flags in (["--rebuild"], ["--refresh", "--header", "X-Team: docs"]):
        pack(*flags)
        assert not any("if-none-match" in seen.headers for seen in manual.requests)


def test_refresh_updates_keeps_and_removes(manual, pack, webfold):
    manual.page("/a", article("A", "/new", text="A fresh paragraph."))
    manual.page("/new", article("New"))
    manual.page("/b", status=404)
    manual.page("/d", "Out of connections", type="text/plain")
    manual.page("/e", status=503)
    done = pack("--max-age", "0s", status=3)
    assert set(done.pages) == {"/", "/a", "/new", "/c", "/d", "/e", "/deep"}
    assert "added 1, changed 1, removed 1" in done.stderr
    changes = json.loads(webfold("changes", "x.db", "--json").stdout)
    assert {kind: [page["title"] for page in pages] for kind, pages in changes.items()} == {
        "added": ["New"],
        "changed": ["A"],
        "removed": ["B"],
    }
    assert "+A fresh paragraph." in webfold("changes", "x.db", "--diff").stdout
    manual.page("/e", article("E", "/deep"))
    assert "/b" not in pack().pages
    assert manual.paths() == ["/e"]


def test_unreached_page_goes_only_after_a_full_refresh_of_the_same_scope(manual, pack):
    assert len(pack("--refresh", "--max-pages", "2").pages) == 7
    for _ in range(2):
        assert len(pack("--refresh", "--exclude", "/e").pages) == 7
    manual.page("/e", article("E"))
    assert "/deep" not in pack("--refresh").pages
    assert "/deep" not in pack().pages


def test_removing_most_pages_needs_force(manual, pack):
    for name in NAMES:
        manual.page(f"/{name}", status=404)
    refused = pack("--refresh", status=1)
    assert "--force" in refused.stderr
    assert len(refused.pages) == len(pack().pages) == 7
    assert list(pack("--refresh", "--force").pages) == ["/"]


def test_site_that_is_down_changes_nothing(manual, pack):
    manual.routes.clear()
    assert len(pack("--rebuild", status=1).pages) == 7
    assert "new 0, kept 7" in pack().stderr


def test_refreshed_folder_equals_a_fresh_one_and_spares_unchanged_files(manual, webfold, tmp_path):
    webfold("site", manual.url(), "-o", "kept")
    (tmp_path / "kept/notes.txt").write_text("mine")
    untouched = (tmp_path / "kept/c.md").stat()
    manual.page("/a", article("A", "/new#part"))
    manual.page("/new", article("New", text='<span id="part">A part.</span>'))
    manual.page("/b", status=410)
    webfold("site", manual.url(), "-o", "kept", "--refresh")
    webfold("site", manual.url(), "-o", "fresh", "--workers", "1")
    assert files_of(tmp_path / "kept") == files_of(tmp_path / "fresh")
    assert (tmp_path / "kept/c.md").stat().st_mtime_ns == untouched.st_mtime_ns
    assert (tmp_path / "kept/notes.txt").read_text() == "mine"


def test_incomplete_refresh_of_a_folder_removes_only_what_is_gone(manual, webfold, tmp_path):
    webfold("site", manual.url(), "-o", "out", "--save-html")
    manual.page("/b", status=404)
    manual.redirect("/c", "/d")
    manual.page("/e", status=503, headers={"Retry-After": "0"})
    webfold("site", manual.url(), "-o", "out", "--save-html", "--refresh", status=3)
    for pattern in ("?.md", "?.html"):
        assert {path.stem for path in (tmp_path / "out").glob(pattern)} == {"a", "d", "e"}


def test_unchanged_refresh_converts_no_page(pack):
    assert "'webfold/converted': 0" in pack("--refresh", "-v").stderr
