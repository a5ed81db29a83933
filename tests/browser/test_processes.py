"""A browser that crashes, and a crawl that is stopped while one runs."""

import contextlib
import os
import queue
import signal
import subprocess
import threading

import psutil
import pytest
from support.command import WEBFOLD, records
from support.processes import Family
from support.server import document
from support.ways_in import until

SHELL = "<div id=app></div><script>fetch('/data').then(r => r.text()).then(text => app.textContent = text)</script>"


@pytest.fixture
def rendering(site, tmp_path_factory):
    """A crawl whose page asks for its data. Each request waits in `asked` until the test sets its event."""
    asked, family = queue.Queue(), Family(tmp_path_factory.mktemp("t"))

    def data(request):
        asked.put(go := threading.Event())
        go.wait(30)
        request.reply("The page's text")

    site.page("/", document("App", SHELL))
    site.routes["/data"] = data
    command = [WEBFOLD, "site", site.url(), "--format", "jsonl", "-o", "-"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=family.environment, start_new_session=True, **pipes) as process:
        yield process, family, asked
        for left in family.members():
            left.kill()


def test_crashed_tab_and_crashed_browser_are_replaced(rendering):
    process, family, asked = rendering
    asked.get(timeout=60)
    for tab in family.with_argument("--type=renderer"):
        with contextlib.suppress(psutil.NoSuchProcess):
            tab.kill()
    asked.get(timeout=60)
    [browser] = set(family.with_argument("--remote-debugging-pipe")) - set(family.with_argument("--type="))
    browser.kill()
    until(lambda: not asked.empty() or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()
    asked.get().set()
    family.members()
    output, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
    assert [page["markdown"].strip() for page in records(output)] == ["The page's text"]
    assert family.survivors() == []


@pytest.mark.parametrize(
    ("send", "number", "status"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -signal.SIGKILL)]
)
def test_no_process_is_left(rendering, send, number, status):
    process, family, asked = rendering
    asked.get(timeout=60)
    assert family.with_argument("--type=renderer")
    send(process.pid, number)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert family.survivors() == []
