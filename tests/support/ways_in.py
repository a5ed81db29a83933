"""What the tests of the ways in share: a small site, a copy of the sources, real daemons and the docs' examples."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time

import pytest
import requests
from support.command import ROOT, WEBFOLD, records, run
from support.server import article, document

DOCS_SEED = "https://docs.example.com/"
SOURCES = ("webfold", "spiders", "pipelines", "bin", "pyproject.toml", "setup.py", "scrapy.cfg", "README.md")
WHEELS = ROOT / ".venv/.setup/wheels"
NO_INDEX = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": WHEELS.as_uri()}
needs_wheels = pytest.mark.skipif(not WHEELS.is_dir(), reason="`bin/setup dev` caches the wheels that this installs")
MANUAL = ["/", "/guide/install", "/guide/usage", "/reference/tea", "/archive/old"]


def serve_manual(site):
    menu = "".join(f'<li><a href="{path}">Menu entry {number}</a></li>' for number, path in enumerate(MANUAL))
    for number, path in enumerate(MANUAL):
        body = f"""<nav><ul>{menu}</ul></nav><main><h1>Chapter {number}</h1>
        <p>Part {number} of the café's manual lives at {path}, and tells how to <a href="/guide/install#pip">install</a>
        {"a kettle and " * number}a teapot.</p><pre id=pip><code class="language-sh">brew {number}</code></pre></main>
        <footer>Copyright the tea people. <a href="/gone">Legal</a></footer>"""
        site.page(path, document(f"Chapter {number}", body))
    return site.url()


def serve_many(site, count, words=10):
    site.page("/", article("Home", *(f"/{number}" for number in range(count))))
    for number in range(count):
        site.page(f"/{number}", article(f"Page {number}", text=f"Word{number} " * words))
    return site.url()


class Gate:
    """Holds back a route's answer until it is opened."""

    def __init__(self, site, path):
        self.reached, self.opened = threading.Event(), threading.Event()
        self.route, site.routes[path] = site.routes[path], self.hold

    def hold(self, request):
        self.reached.set()
        self.opened.wait(100)
        self.route(request)


def until(condition, seconds=100):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return value


def timeless(pages):
    return [page | {"fetched": None} for page in pages]


def from_wrapper(seed):
    return timeless(records(run([WEBFOLD, "site", seed, "--format", "jsonl", "-o", "-"]).stdout))


def copy_sources(folder, names=SOURCES):
    folder.mkdir(parents=True, exist_ok=True)
    for source in (ROOT / name for name in names):
        if source.is_dir():
            shutil.copytree(source, folder / source.name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
        elif source.exists():
            shutil.copy(source, folder)
    return folder


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


class Daemon:
    """A real Scrapyd with webfold deployed, from the documented command."""

    def __init__(self, folder, *words, login=None):
        self.folder, self.login = folder, login and tuple(part.encode() for part in login)
        protected = {"SCRAPYD_USERNAME": login[0], "SCRAPYD_PASSWORD": login[1]} if login else {}
        self.process = subprocess.Popen(
            [ROOT / "bin/scrapyd", folder, "--port", "0", *words],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | protected,
            start_new_session=True,
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:")

    def post(self, endpoint, **form):
        answer = requests.post(self.url + endpoint, {"project": "webfold", **form}, auth=self.login).json()
        assert answer["status"] == "ok", answer
        return answer

    def schedule(self, **arguments):
        return self.post("schedule.json", spider="site", **arguments)["jobid"]

    def active(self):
        jobs = requests.get(self.url + "listjobs.json", auth=self.login).json()
        return jobs["pending"] + jobs["running"]

    def result(self, job):
        until(lambda: job not in [one["id"] for one in self.active()])
        return json.loads(requests.get(f"{self.url}logs/webfold/results/{job}.json", auth=self.login).text)

    def signal(self, number):
        """To the daemon alone, and not to its jobs."""
        os.kill(int((self.folder / "twistd.pid").read_text()), number)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
