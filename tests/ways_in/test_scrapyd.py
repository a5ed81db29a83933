"""One real daemon, which runs webfold from a zipped egg."""

import json
import os
import sys
from pathlib import Path

import pytest
from support.command import ROOT, records, run
from support.server import article, document
from support.ways_in import DOCS_SEED, SOURCES, Daemon, Gate, blocks, copy_sources, serve_manual, serve_many, until

from webfold import read_store

# Tells which file each worker process really runs.
TELLTALE = """

def prepare(*arguments, original=prepare):
    open("worker.txt", "w").write(__file__)
    original(*arguments)
"""


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("node")) as daemon:
        yield daemon


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, daemon):
    folder = copy_sources(tmp_path_factory.mktemp("checkout"), (*SOURCES, "examples"))
    config = (folder / "scrapy.cfg").read_text()
    (folder / "scrapy.cfg").write_text(config.replace("http://127.0.0.1:6800/", daemon.url))
    with (folder / "webfold/worker.py").open("a") as worker:
        worker.write(TELLTALE)
    return folder


def type_in(checkout, script):
    path = os.pathsep.join([str(ROOT / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    return run(["bash", "-ec", script], cwd=checkout, env=os.environ | {"PATH": path})


@pytest.fixture(scope="module")
def deployed(checkout, daemon):
    assert json.loads(type_in(checkout, "scrapyd-deploy").stdout)["status"] == "ok"
    return daemon


def test_the_docs_examples_run(site, daemon, checkout):
    seed, said = serve_manual(site), ""
    for block in blocks("scrapy.md", "console"):
        script = block.replace("$ ", "").replace(DOCS_SEED, seed).replace("http://127.0.0.1:6800/", daemon.url)
        if script != "scrapyd-deploy\n":  # The `deployed` fixture runs this one.
            said += type_in(checkout, script).stdout
    assert {"site", "files", "stored"} <= set(said.split("\n"))
    assert (checkout / "manual/guide/install.md").exists()
    assert not (checkout / "manual/archive").exists()
    assert "Chapter 4" in (checkout / "pages.csv").read_text()
    assert json.loads((checkout / "result.json").read_text())["pages"] == 5
    assert records((checkout / "examples/handbook/handbook.jsonl").read_text())[1]["section"] == "guide"
    assert '"jobid": "nightly"' in said
    assert '"prevstate": "' in said
    pack = daemon.folder / f"packs/127.0.0.1_{site.port}.db"
    assert said.splitlines()[-1].split() == ["done", "5", seed, daemon.url, str(pack)]


def test_an_egg_runs_workers_the_browser_and_a_book(site, deployed):
    seed = serve_many(site, 4, words=30_000)
    script = "app.innerHTML = '<h1>Drawn</h1><p>Only a browser sees the ' + 'pangolin.</p>'"
    site.page("/0", document("App", f"<div id=app></div><script>{script}</script>"))
    result = deployed.result(deployed.schedule(seed=seed, out="big.zim"))
    assert (result["status"], result["pages"]) == ("done", 5), result
    assert result["output"] == str(deployed.folder / "big.zim")
    assert ".egg/webfold/worker.pyc" in (deployed.folder / "worker.txt").read_text()

    (drawn,) = [page for page in read_store(result["output"]) if page.rendered]
    assert "sees the pangolin" in drawn.markdown


def test_a_cancelled_job_resumes_and_its_secret_is_never_logged(site, daemon):
    seed, gate = serve_many(site, 3), Gate(site, "/2")
    (daemon.folder / "headers.txt").write_text("X-Token: s3cret-value\n")
    arguments = {"seed": seed, "out": "resumed/", "header": "@headers.txt", "workers": 1}
    job = daemon.schedule(**arguments)
    until(gate.reached.is_set)
    daemon.post("cancel.json", job=job)
    result = daemon.result(job)
    assert (result["status"], result["exit_status"], result["output"]) == ("interrupted", 130, None)

    gate.opened.set()
    result = daemon.result(daemon.schedule(**arguments, resume="true"))
    assert (result["status"], result["pages"]) == ("done", 4)
    assert site.paths().count("/") == 1
    assert site.requests[-1].headers["x-token"] == "s3cret-value"
    written = [path for path in daemon.folder.rglob("*") if path.is_file() and path.name != "headers.txt"]
    assert [path for path in written if b"s3cret-value" in path.read_bytes()] == []


def test_a_bad_argument_and_a_secret_in_clear_are_in_the_result(site, daemon):
    site.page("/", article("Home"))
    bad, careless = daemon.schedule(seed=site.url(), wrap="wide"), daemon.schedule(seed=site.url(), header="A: b")
    result = daemon.result(bad)
    assert (result["status"], result["exit_status"]) == ("failed", 2)
    assert "bad --wrap 'wide'" in result["error"]
    assert "give an @FILE instead" in daemon.result(careless)["notes"][0]


def test_a_port_in_use_is_refused(site, tmp_path):
    done = run([ROOT / "bin/scrapyd", tmp_path, "--port", site.port], status=1)
    assert "choose another with --port" in done.stderr
    assert site.requests == []
