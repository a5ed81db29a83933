import json

import duckdb
import pytest
from support.command import records, run
from support.outputs import serve_pages
from support.server import article

from webfold.errors import UsageError
from webfold.page import Page
from webfold.writers import Writer

PAGES = [
    Page(url="http://a.test/", title="Café", markdown="# Hi\n\nSome *text*.\n", metadata={"k": "v"}, fetched="now"),
    Page(url="http://a.test/b", depth=1, links=[{"text": "x", "url": "http://a.test/", "internal": True}]),
]


def shell(database, query):
    return run(["sqlite3", database, query]).stdout.splitlines()


def test_json_and_jsonl_hold_the_same_records(webfold, export, manual):
    lines = records(export("a.jsonl").read_text())
    assert len(lines) == manual.pages
    printed = webfold("export", manual.store, "--format", "json", "-o", "-", "--images", "remote").stdout
    assert printed.startswith('[\n  {\n    "url"')
    assert [page["url"] for page in json.loads(printed)] == [page["url"] for page in lines]
    assert json.loads(export("a.json").read_text()) == lines


def test_duckdb_reads_parquet(export, manual):
    table = duckdb.read_parquet(str(file := export("a.parquet")))
    assert " ".join(table.columns) == "url title text crawled_at status_code depth num_links metadata markdown"
    assert table.aggregate("depth, count(*)").order("depth").fetchall() == [(0, 1), (1, manual.pages - 1)]
    assert table.filter("title = 'Guide'").select("text, num_links").fetchall() == [
        ("Guide\n\nBegin with the setup.", 1)
    ]
    assert duckdb.execute("SELECT DISTINCT compression FROM parquet_metadata(?)", [str(file)]).fetchall() == [
        ("SNAPPY",)
    ]


@pytest.mark.parametrize("shared", [False, True])
def test_the_sqlite_shell_reads_packs_and_exports(export, manual, shared):
    database = export("a.db") and export("a.db") if shared else manual.store
    joined = "SELECT text FROM links JOIN pages ON id = page_id WHERE title = 'Setup' AND NOT internal"
    search = "SELECT pages.title FROM pages_fts JOIN pages ON id = pages_fts.rowid WHERE pages_fts MATCH 'aardvarks'"
    assert shell(database, f"{joined}; {search}; PRAGMA integrity_check") == ["more", "Setup", "ok"]
    assert shell(database, "SELECT alt FROM images LIMIT 2") == ["dot", "same"]
    meta = dict(line.split("|") for line in shell(database, "SELECT * FROM meta"))
    assert meta.keys() >= {"seed", "host", "created", "updated", "version"} and meta["pages"] == str(manual.pages)
    assert ("bodies" in shell(database, "SELECT name FROM sqlite_schema")) != shared


def test_a_refreshed_pack_drops_old_rows_from_every_table(webfold, site, tmp_path):
    serve_pages(site, "/zebra", "/b", "/c")
    webfold("pack", site.url(), "-o", "a.db", "--render", "off")
    serve_pages(site, "/b", "/c")
    site.page("/c", article("C", text="This page has turned its attention to the quokka."))
    webfold("pack", site.url(), "-o", "a.db", "--render", "off", "--refresh")
    search = "SELECT url FROM pages_fts JOIN pages ON id = pages_fts.rowid WHERE pages_fts MATCH 'zebra OR quokka'"
    counts = "; ".join(f"SELECT count(*) FROM {table}" for table in ("pages", "pages_fts", "links"))
    assert shell(tmp_path / "a.db", f"{search}; {counts}") == [site.url("/c"), "3", "3", "2"]


def test_the_text_dump(tmp_path):
    Writer.write_text(iter(PAGES), tmp_path / "new/a.txt")
    assert (tmp_path / "new/a.txt").read_text() == (
        f"URL: http://a.test/\nTitle: Café\n{'-' * 80}\nHi\n\nSome text.\n\n{'=' * 80}\n\n"
        f"URL: http://a.test/b\nTitle: N/A\n{'-' * 80}\n\n\n{'=' * 80}\n\n"
    )


@pytest.mark.parametrize("pages", [PAGES, []])
def test_writer_takes_any_iterable_of_pages_or_records(tmp_path, pages):
    expected = [page.to_dict() for page in pages]
    Writer.write_json(iter(pages), tmp_path / "a")
    Writer.write_jsonl(expected, str(tmp_path / "b"))
    Writer.write_parquet(iter(expected), tmp_path / "c")
    assert json.loads((tmp_path / "a").read_text()) == records((tmp_path / "b").read_text()) == expected
    rows = duckdb.read_parquet(str(tmp_path / "c")).select("title, text, num_links, metadata").fetchall()
    assert rows == [("Café", "Hi\n\nSome text.", 0, '{"k":"v"}'), (None, None, 1, "{}")][: len(pages)]


def test_a_failing_iterable_leaves_the_earlier_file(tmp_path):
    (file := tmp_path / "a.jsonl").write_text("earlier")
    with pytest.raises(UsageError, match="cannot write a str"):
        Writer.write_jsonl([*PAGES, "text"], file)
    assert file.read_text() == "earlier" and list(tmp_path.iterdir()) == [file]
