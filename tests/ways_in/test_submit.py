import codecs
import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import psutil
import pytest
from support.command import WEBFOLD, records
from support.processes import is_alive
from support.server import article
from support.ways_in import Daemon, Gate, until

from webfold.errors import UsageError
from webfold.nodes.sites import read_sites
from webfold.options import Options

LOGIN = ("ann", "pä:ss@word")
WITH_LOGIN = os.environ | {"SCRAPYD_USERNAME": LOGIN[0], "SCRAPYD_PASSWORD": LOGIN[1]}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("node"), login=LOGIN) as daemon:
        yield daemon


@pytest.fixture
def start_submit(tmp_path):
    started = []

    def start(*words):
        command = [WEBFOLD, "submit", "seeds.txt", "--json", "--select", "main", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, cwd=tmp_path, env=WITH_LOGIN, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def finish(process, status=0):
    out, said = process.communicate(timeout=280)
    assert process.returncode == status, said + out
    return records(out), said


def test_twenty_sites_survive_the_death_of_one_of_two_nodes(new_site, daemon, start_submit, tmp_path):
    sites = [new_site() for _ in range(20)]
    for number, site in enumerate(sites):
        site.page("/", article(f"Site {number}"))
    # Half-way, these fill both nodes, so that the one which dies is sure to be at work.
    gates = [Gate(site, "/") for site in sites[10:14]]
    (tmp_path / "seeds.txt").write_text("\n".join(site.url() for site in sites))
    (egg,) = daemon.folder.rglob("*.egg")
    with Daemon(tmp_path / "doomed", "--egg", egg) as doomed:
        words = ["--to", daemon.url, doomed.url, "--per-node", "2", "--patience", "4", "--format", "jsonl"]
        submit = start_submit(*words)
        until(lambda: all(gate.reached.is_set() for gate in gates), 250)
        orphans = [psutil.Process(job["pid"]) for job in doomed.active()]
        assert len(orphans) == 2
        doomed.signal(signal.SIGKILL)
        until(lambda: not any(map(is_alive, orphans)))
        for gate in gates:
            gate.opened.set()
        rows, said = finish(submit)
    assert [(row["seed"], row["status"]) for row in rows] == [(site.url(), "done") for site in sites]
    assert [json.loads(Path(row["output"]).read_text())["title"] for row in rows] == [f"Site {n}" for n in range(20)]
    assert {row["node"] for row in rows[:10]} == {daemon.url, doomed.url}
    assert {row["node"] for row in rows[10:]} == {daemon.url}
    assert "its 2 sites will go to another node" in said
    assert sum(len(site.paths()) for site in sites) == 22

    again, said = finish(start_submit(*words))
    assert again == rows
    assert "20 had finished in an earlier run" in said
    assert sum(len(site.paths()) for site in sites) == 22


def test_a_host_runs_once_at_a_time_and_a_second_run_picks_up(site, daemon, start_submit, webfold, tmp_path):
    site.page("/a/", article("A"))
    gate = Gate(site, "/a/")
    (tmp_path / "seeds.txt").write_text(f"{site.url('/a/')}\n{site.url('/b/')}\n")
    first = start_submit("--to", daemon.url)
    until(gate.reached.is_set)
    assert len(daemon.active()) == 1
    assert "another `webfold submit`" in finish(start_submit("--to", daemon.url), 1)[1]
    first.send_signal(signal.SIGINT)
    assert "run the same command" in finish(first, 130)[1]

    gate.opened.set()
    (done, failed), _ = finish(start_submit("--to", daemon.url), 3)
    assert (done["status"], failed["status"]) == ("done", "failed")
    assert "404" in failed["error"]

    site.page("/b/", article("B"))
    with (tmp_path / "seeds.txt.journal").open("a") as journal:
        journal.write('{"key": "torn by a kill')
    rows, _ = finish(start_submit("--to", daemon.url))
    assert site.paths() == ["/a/", "/b/", "/b/"]
    assert "# B" in (Path(rows[1]["output"]) / "b/index.md").read_text()
    assert rows[0] == done


def test_a_node_that_comes_back_gives_up_what_was_taken_from_it(site, daemon, start_submit, tmp_path):
    site.page("/", article("Home"))
    gate = Gate(site, "/")
    (tmp_path / "seeds.txt").write_text(site.url())
    (egg,) = daemon.folder.rglob("*.egg")
    with Daemon(tmp_path / "frozen", "--egg", egg) as frozen:
        submit = start_submit("--to", frozen.url, daemon.url, "--patience", "3")
        until(gate.reached.is_set)
        (stray,) = frozen.active()
        frozen.signal(signal.SIGSTOP)
        until(daemon.active)
        frozen.signal(signal.SIGCONT)
        assert frozen.result(stray["id"])["status"] == "interrupted"
        gate.opened.set()
        (row,), said = finish(submit)
    assert (row["status"], row["node"]) == ("done", daemon.url)
    assert f"{frozen.url} answers again" in said


def test_a_job_that_is_killed_is_tried_again(site, daemon, start_submit, tmp_path):
    site.page("/", article("Home"))
    gate = Gate(site, "/")
    (tmp_path / "seeds.txt").write_text(site.url())
    submit = start_submit("--to", daemon.url)
    until(gate.reached.is_set)
    daemon.post("cancel.json", job=daemon.active()[0]["id"], signal="KILL")
    gate.opened.set()
    assert [row["status"] for row in finish(submit)[0]] == ["done"]


def test_nodes_that_cannot_work_are_named(site, daemon, webfold, tmp_path):
    (tmp_path / "seeds.txt").write_text(site.url())

    def refusal(*words, **settings):
        return webfold("submit", "seeds.txt", "--to", *words, status=1, **settings).stderr

    assert "wants a user and password" in refusal(daemon.url)
    said = refusal(daemon.url.replace("//", "//ann:wr0ng@"))
    assert "refused the user and password" in said
    assert "wr0ng" not in said
    assert "has no project 'other'" in refusal(daemon.url, "--project", "other", env=WITH_LOGIN)
    assert "does not answer as Scrapyd" in refusal(site.url())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "no node answers" in refusal(f"127.0.0.1:{closed.getsockname()[1]}")
    assert "not a journal" in refusal(daemon.url, "--journal", "seeds.txt")
    assert (tmp_path / "seeds.txt").read_text() == site.url()


def sites_in(tmp_path, content, **options):
    (tmp_path / "seeds.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sites(tmp_path / "seeds.txt", Options.read(options))


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \t\r\r").encode(),
    ],
)
def test_seeds_files_as_people_save_them(tmp_path, save):
    text = "a.test # docs\n\n# Café\n  HTTP://B.test:8000/x/#top\nhttps://a.test/\nexample.md\n"
    sites = sites_in(tmp_path, save(text), out="all", exclude="/a,/b")
    assert [site.seed for site in sites] == ["https://a.test/", "http://b.test:8000/x/", "https://example.md/"]
    assert sites[0].arguments == {"seed": "https://a.test/", "out": "all/a.test/", "exclude": '["/a", "/b"]'}
    assert sites[1].arguments["out"].startswith("all/b.test_8000_x-")
    assert sites[2].arguments["out"] == "all/example.md/"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("# nothing\n", {}, "holds no seed"),
        ("a.test\nftp://b.test/\n", {}, "line 2: bad seed"),
        ("url\na.test\n", {}, "line 1: 'url' is not a URL"),
        ("https://a.test/,https://b.test/\n", {}, "is not one URL"),
        ("https://a.test/ https://b.test/\n", {}, "is not one URL"),
        ("https://ann:s3cret@a.test/\n", {}, "line 1: the seed holds a password"),
        ("a.test", {"header": "X-Token: s3cret"}, "Scrapyd would log it"),
        ("a.test", {"out": "all.zim"}, "-o is the folder"),
    ],
)
def test_a_seeds_file_is_refused_with_the_cause(tmp_path, text, options, message):
    with pytest.raises(UsageError, match=message) as refused:
        sites_in(tmp_path, text, **options)
    assert "s3cret" not in str(refused.value)
