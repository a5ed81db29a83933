"""Runs that are cut short, and resumed."""

import os
import resource
import shlex
import signal
import subprocess
import threading

import psutil
import pytest
from support.command import WEBFOLD, records
from support.server import article

PAGES = 40
PADDING = "<!--" + " " * 40_000 + "-->"  # Enough that the worker processes start.


@pytest.fixture
def stalling(site):
    """A chain of pages that stalls at the 30th until `site.go` is set."""
    site.stalled, site.go = threading.Event(), threading.Event()

    def serve(request):
        number = int(request.path.strip("/") or 0) if request.path != "/robots.txt" else None
        if number == 30:
            site.stalled.set()
            site.go.wait(60)
        request.reply(article(f"Page {number}", f"/{min((number or 0) + 1, PAGES - 1)}") + PADDING)

    site.fallback = serve
    yield site
    site.go.set()


def stop_half_way(site, tmp_path, how):
    command = [WEBFOLD, "site", site.url(), "-o", "my pages.jsonl", "--header", "X-Token: hush"]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True)
    assert site.stalled.wait(60)
    workers = psutil.Process(process.pid).children(recursive=True)
    (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    said = process.communicate(timeout=30)[1]
    running = psutil.wait_procs(workers, timeout=5, callback=None)[1]
    assert workers
    assert not [worker for worker in running if worker.status() != psutil.STATUS_ZOMBIE]
    assert not (tmp_path / "my pages.jsonl").exists()
    site.go.set()
    site.requests.clear()
    return process.returncode, said


def test_ctrl_c_prints_the_command_that_resumes(stalling, webfold, tmp_path):
    status, said = stop_half_way(stalling, tmp_path, signal.SIGINT)
    assert status == 130
    [line] = said.splitlines()
    assert "hush" not in line
    webfold(*shlex.split(line.partition("run: webfold ")[2]))
    assert len(records((tmp_path / "my pages.jsonl").read_text())) == PAGES
    assert stalling.paths() == [f"/{number}" for number in range(30, PAGES)]
    assert [path.name for path in tmp_path.iterdir()] == ["my pages.jsonl"]


def test_a_closed_terminal_stops_the_run_as_ctrl_c_does(stalling, tmp_path):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests themselves may run under nohup.
    try:
        assert stop_half_way(stalling, tmp_path, signal.SIGHUP)[0] == 130
    finally:
        signal.signal(signal.SIGHUP, before)


def test_killed_run_exports_and_resumes(stalling, webfold, tmp_path):
    stop_half_way(stalling, tmp_path, signal.SIGKILL)
    assert "unfinished" in webfold("stats", "my pages.jsonl").stdout
    partial = webfold("export", "my pages.jsonl", "--format", "jsonl", "-o", "-", status=3)
    assert len(records(partial.stdout)) == 30
    webfold("site", stalling.url(), "-o", "my pages.jsonl", "--resume")
    assert len(records((tmp_path / "my pages.jsonl").read_text())) == PAGES
    assert len(stalling.paths()) == PAGES - 30


def test_full_disk_leaves_the_earlier_output(site, webfold, tmp_path):
    site.page("/", article("Home"))
    webfold("site", site.url(), "-o", "out.jsonl")
    before = (tmp_path / "out.jsonl").read_bytes()
    site.page("/", article("Home", "/big"))
    site.page("/big", article("Big", text=os.urandom(400_000).hex(" ", 8)))

    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    [line] = webfold("site", site.url(), "-o", "out.jsonl", status=1, preexec_fn=cap_files).stderr.splitlines()
    assert "cannot write" in line
    assert (tmp_path / "out.jsonl").read_bytes() == before
