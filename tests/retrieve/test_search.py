"""`search`, `folder-search` and `index search`, and the index that the first two keep."""

import os
import stat

import pytest
from support.command import records
from support.pdf import line, pdf
from support.server import document

TOPICS = {"index": "welcome", "otters": "rivers", "herons": "marshes", "voles": "meadows", "bats": "caves"}


def page(name, place=None):
    menu = "".join(f'<a href="{other}.html">Go {number}</a> ' for number, other in enumerate(TOPICS))
    place = place or TOPICS[name]
    text = (
        f"<h1>{name}</h1><p>A long account of {name} and {place}.</p><h2 id='home'>Range</h2><p>Only {place}ville.</p>"
    )
    return document(name, f"<div class=a>{menu}</div><div class=b>{text}</div><div class=c>Zanzibar Holdings Ltd</div>")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.fixture
def places(webfold):
    return lambda *words: [hit.get("url") or hit["source"] for hit in records(webfold(*words, "--json").stdout)]


@pytest.fixture
def animals(site):
    for name in TOPICS:
        site.page(f"/{name}.html", page(name))
    return site


def test_saved_html_is_folded_so_chrome_never_matches(webfold, places, tmp_path):
    write(tmp_path / "saved", {f"{name}.html": page(name) for name in TOPICS})
    assert places("search", "marshes", "--corpus", "saved") == ["saved/herons.html"]
    assert places("search", "zanzibar", "--corpus", "saved") == places("folder-search", "saved", "zanzibar") == []
    assert len(places("search", "zanzibar", "--corpus", "saved", "--select", "body", "--count", "2")) == 2
    assert webfold("search", "account", "--corpus", "saved", "--count").stdout == "5\n"


def test_a_pack_its_export_and_a_refresh(webfold, places, animals):
    webfold("pack", animals.url("/index.html"), "-o", "a.db")
    webfold("export", "a.db", "-o", "shared.db")
    asked = len(animals.requests)
    assert places("search", "cavesville", "--corpus", "a.db") == [animals.url("/bats.html#home")]
    assert places("search", "cavesville", "--corpus", "shared.db") == [animals.url("/bats.html")]
    assert len(animals.requests) == asked
    animals.page("/bats.html", page("bats", "attics"))
    webfold("pack", animals.url("/index.html"), "-o", "a.db", "--refresh")
    assert places("search", "caves", "--corpus", "a.db") == []
    assert places("search", "attics", "--corpus", "a.db") == [animals.url("/bats.html")]


def test_a_written_folder_matches_neither_chrome_nor_summary(webfold, places, animals):
    webfold("site", animals.url("/index.html"), "-o", "out", "--llms-txt")
    assert places("search", "otters zanzibar", "--corpus", "out") == [animals.url("/otters.html")]
    assert places("folder-search", "out", "otters zanzibar") == ["out/otters.md"]


def test_index_search_shows_title_address_and_snippet_and_keeps_nothing(webfold, animals, tmp_path):
    done = webfold("index", "search", animals.url("/index.html"), "meadowsville zanzibar")
    assert done.stdout == f"1. voles > Range\n   {animals.url('/voles.html#home')}\n   Range Only **meadowsville**.\n"
    assert not list(tmp_path.iterdir())


def test_folder_search_reads_four_kinds_and_skips_the_rest(places, tmp_path):
    wanted = {
        "a.md": "# A\n\nquince",
        "B.TXT": "quince".encode("utf-16"),
        "c.html": "<p>quince</p>",
        "d.pdf": pdf(line(72, 700, "quince")),
        "README": "quince",
        "sub/keep.txt": "quince",
    }
    unwanted = dict.fromkeys([".hidden.md", ".git/x.md", "build/x.md", "sub/drop.txt", "code.py"], "quince")
    rules = {".gitignore": "\ufeffbuild/\r\n!\r\n", "sub/.gitignore": "*.txt\n!keep.txt\n", "blob.txt": b"quince\0\0\0"}
    write(tmp_path / "n", wanted | unwanted | rules)
    os.mkfifo(tmp_path / "n/pipe.md")
    (tmp_path / "n/loop").symlink_to(".")
    assert sorted(places("folder-search", "n", "quince")) == sorted(f"n/{name}" for name in wanted)


def test_no_stale_hit_after_an_edit_that_keeps_size_and_time(places, tmp_path):
    write(tmp_path / "n", {"a.md": "apple", "b.md": "apple"})
    assert len(places("folder-search", "n", "apple")) == 2
    before = (tmp_path / "n/a.md").stat()
    write(tmp_path / "n", {"a.md": "lemon"})
    os.utime(tmp_path / "n/a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "n/b.md").rename(tmp_path / "n/c.md")
    assert places("folder-search", "n", "apple") == ["n/c.md"]
    assert places("folder-search", "n", "lemon") == ["n/a.md"]
    assert sorted(os.listdir(tmp_path / "n")) == ["a.md", "c.md"]


def test_the_cache_is_private_and_may_be_damaged_or_unwritable(places, tmp_path, monkeypatch):
    write(tmp_path / "n", {"a.md": "apple"})
    places("folder-search", "n", "apple")
    (cache,) = (tmp_path / ".cache/webfold/search").iterdir()
    assert stat.S_IMODE(cache.stat().st_mode) == 0o600
    cache.write_bytes(b"rubbish" * 100)
    assert places("folder-search", "n", "apple") == ["n/a.md"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "n/a.md"))
    assert places("folder-search", "n", "apple") == ["n/a.md"]


def test_unreadable_files_are_named_and_page_text_cannot_drive_the_terminal(webfold, tmp_path):
    files = {
        "bad.pdf": b"%PDF-1.4 no",
        "old.txt": "apple café".encode("cp1252"),
        os.fsdecode(b"\xff\x1b[2J.md"): "apple",
    }
    write(tmp_path / "n", files)
    done = webfold("folder-search", "n", "apple")
    assert done.stdout.count("**apple**") == 2
    assert "\x1b" not in done.stdout
    assert "bad.pdf: the PDF is broken" in done.stderr
    assert "old.txt: it is not UTF-8" in done.stderr


def test_a_query_in_an_ascii_locale_and_a_stray_nul(webfold, tmp_path):
    write(tmp_path / "n", {"a.txt": "café\0 open"})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "**café** open" in webfold("folder-search", "n", "café", env=ascii_only).stdout


def test_bad_usage_and_foreign_files(webfold, tmp_path):
    write(tmp_path, {"x.db": "not a database, but long enough to be mistaken for one"})
    assert "not a webfold store" in webfold("search", "a", "--corpus", "x.db", status=1).stderr
    assert "no folder or store" in webfold("search", "a", "--corpus", "missing", status=1).stderr
    assert "empty" in webfold("folder-search", ".", " ", status=2).stderr
