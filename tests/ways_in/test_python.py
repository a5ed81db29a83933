import asyncio
import gc
import logging
import os
import signal
import sys

import psutil
import pytest
from support.command import run
from support.processes import is_alive
from support.server import article
from support.ways_in import DOCS_SEED, MANUAL, Gate, blocks, serve_manual, serve_many, until

import webfold as library
from webfold import Crawler, convert_html, read_store


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))


def crawl_processes():
    return [
        child for child in psutil.Process().children() if is_alive(child) and "webfold.api.child" in child.cmdline()
    ]


def process_state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD)]
    root = logging.getLogger()
    return handlers, list(root.handlers), root.level, root.manager.disable, gc.get_threshold(), gc.get_freeze_count()


def test_the_docs_examples_run_in_one_notebook(site, tmp_path):
    # As in Jupyter, each cell but the first is awaited inside a loop that is already running. There is no main guard.
    seed = serve_manual(site)
    first, *cells = [block.replace(DOCS_SEED, seed) for block in blocks("python.md", "python")]
    notebook = f"""{first}
import ast
async def kernel():
    for cell in {cells!r}:
        if waiting := eval(compile(cell, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), globals()):
            await waiting
asyncio.run(kernel())
"""
    (tmp_path / "script.py").write_text(notebook)
    done = run([sys.executable, "-W", "error", "script.py"])
    assert f"{seed}guide/usage Chapter 2 " in done.stdout
    assert "4 pages are new" in done.stdout
    assert "```sh\nbrew 0\n```" in done.stdout
    assert f"{seed}gone " in done.stdout
    assert done.stderr == ""
    assert (tmp_path / "shallow.parquet").read_bytes().startswith(b"PAR1")


def test_two_crawls_at_once_leave_no_trace_on_the_caller(new_site, tmp_path, caplog, capfd):
    manual, flaky = new_site(), new_site()
    serve_many(flaky, 2)
    flaky.page("/1", "Keep out", status=403)
    caplog.set_level(logging.INFO)
    before, crawler = process_state(), Crawler()

    async def both():
        return await asyncio.gather(crawler.crawl(serve_manual(manual)), crawler.crawl(flaky.url()))

    with pytest.warns(library.IncompleteCrawlWarning, match=f"1 not read, such as {flaky.url('/1')}") as warned:
        whole, partial = asyncio.run(both())
    assert len(warned) == 1
    assert [page.url for page in whole] == [manual.url(path) for path in MANUAL]
    assert "Copyright" not in whole[1].markdown
    assert (whole.outcome.exit_status, partial.outcome.exit_status) == (0, 3)
    assert [(one.url, one.reason, one.referrer) for one in partial.failures] == [
        (flaky.url("/1"), "denied", flaky.url())
    ]
    assert process_state() == before
    assert (caplog.text, *capfd.readouterr()) == ("", "", "")
    assert [path.name for path in tmp_path.rglob("*")] == ["scratch"]


def test_the_warning_names_a_page_that_it_counts(site):
    site.page("/", article("Home", *"abcdef"))
    for name in "abcde":
        site.page(f"/{name}", article(name), status=403 if name == "a" else 200)
    site.redirect("/f", site.url("/f"))
    with pytest.warns(library.IncompleteCrawlWarning, match=f"1 not read, such as {site.url('/f')}"):
        asyncio.run(Crawler().crawl(site.url()))


def test_a_slow_reader_holds_the_crawl_back_and_a_break_ends_it(site, tmp_path, capfd):
    seed = serve_many(site, 12, words=40_000)
    stream = Crawler(out="all.jsonl", select="main").stream(seed)

    family = []

    async def take_one():
        async for page in stream:
            assert page.title == "Home"
            (process,) = crawl_processes()
            family.extend([process, *process.children()])
            await asyncio.to_thread(until, lambda: sum(member.cpu_percent(0.3) for member in family) < 5)
            break

    asyncio.run(take_one())
    assert len(family) > 1
    until(lambda: not any(map(is_alive, family)))
    assert not (tmp_path / "all.jsonl").exists()
    asked = len(site.paths())
    assert len(asyncio.run(Crawler(out="all.jsonl", select="main", resume=True).crawl(seed))) == 13
    assert len(site.paths()) == asked
    assert capfd.readouterr().err == ""


def test_cancelling_waits_until_the_crawl_has_tidied_up(site, tmp_path, capfd):
    seed, gate = serve_many(site, 2), Gate(site, "/1")

    async def cancel():
        task = asyncio.create_task(Crawler().crawl(seed))
        await asyncio.to_thread(gate.reached.wait, 100)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel())
    gate.opened.set()
    assert (crawl_processes(), os.listdir(tmp_path / "scratch"), capfd.readouterr().err) == ([], [], "")


def test_a_crawl_that_is_killed_raises(site):
    site.routes["/"] = lambda request: crawl_processes()[0].kill()
    with pytest.raises(library.WebfoldError, match=r"ended early \(status -9\)"):
        asyncio.run(Crawler().crawl(site.url()))


def test_failures_are_webfolds_own_exceptions(site, tmp_path):
    with pytest.raises(library.UsageError, match="did you mean max_pages"):
        Crawler(max_page=3)
    with pytest.raises(ValueError, match="give out too"):
        Crawler(format="zim")
    with pytest.raises(library.UsageError, match="bad seed"):
        asyncio.run(Crawler().crawl("./notes.html"))
    with pytest.raises(library.CrawlError, match="404"):
        asyncio.run(Crawler().crawl(site.url("/missing")))
    with pytest.raises(library.StoreError, match="no store"):
        read_store(tmp_path / "nothing.db")


def test_one_page_is_converted_from_text_or_bytes():
    html = article("Café", "menu.html").replace("<head>", "<head><meta charset=windows-1252>")
    from_text, from_bytes = convert_html(html), convert_html(html.encode("cp1252"))
    assert from_text.markdown == from_bytes.markdown
    assert from_text.title == "Café"
    assert "(menu.html)" in from_text.markdown
    assert convert_html(html, "http://a.test/x/", select="ul").markdown.strip() == (
        "- [Link to menu.html](http://a.test/x/menu.html)"
    )
    assert convert_html("").markdown.strip() == ""


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"html": None}, "UsageError", "cannot convert a NoneType"),
        ({"url": "docs/"}, "UsageError", "bad url"),
        ({"max_pages": 3}, "UsageError", "option of a crawl"),
        ({"select": "article"}, "PageError", "matches nothing"),
        ({"html": bytes(64)}, "PageError", "not HTML"),
        ({"html": "x" * 2000, "max_page_mb": 0.001}, "PageError", "raise max_page_mb"),
    ],
)
def test_one_page_is_refused_with_the_cause(arguments, error, message):
    with pytest.raises(getattr(library, error), match=message):
        convert_html(**{"html": "<p>Tea</p>"} | arguments)


def test_importing_loads_nothing_and_every_name_is_there():
    probe = """import sys
before = set(sys.modules)
import webfold
print(*set(sys.modules) - before)
from webfold import *
print(webfold.writers.Writer is Writer, {"scrapy", "twisted", "pyarrow", "libzim"} & set(sys.modules))"""
    assert run([sys.executable, "-c", probe]).stdout.splitlines() == ["webfold", "True set()"]
