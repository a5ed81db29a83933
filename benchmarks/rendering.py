"""Render a generated app page by page, and show memory on the way and whether any process is left."""

import argparse
import contextlib
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
from measuring import WEBFOLD
from serving import Generated, serving

SHELL = b"<!doctype html><title>App</title><div id=app></div><script src=/app.js></script>"
SCRIPT = b"fetch('/data' + location.pathname).then(r => r.text()).then(html => app.innerHTML = html);"
STRETCHES = 10


@dataclass(frozen=True)
class App:
    """Each page is an empty shell, whose script fetches the content."""

    content: Generated

    def __call__(self, path: str) -> bytes | None:
        if path.startswith("/data/"):
            return self.content(path.removeprefix("/data"))
        return SCRIPT if path == "/app.js" else self.content(path) and SHELL


def render(pages: int) -> None:
    cpu: dict[psutil.Process, float] = {}
    megabytes = []
    with serving(App(Generated(pages))) as (origin, _), tempfile.TemporaryDirectory() as scratch:
        begun = time.monotonic()
        crawl = psutil.Popen([WEBFOLD, "site", origin, "-o", "x.jsonl"], cwd=scratch, stdout=subprocess.DEVNULL)
        while crawl.poll() is None:
            with contextlib.suppress(psutil.Error):
                tree = [psutil.Process(crawl.pid), *crawl.children(recursive=True)]
                cpu |= {process: sum(process.cpu_times()[:2]) for process in tree}
                megabytes.append(sum(process.memory_full_info().pss for process in tree) / 1e6)
            time.sleep(1)
        seconds = time.monotonic() - begun
        rendered = Path(scratch, "x.jsonl").read_text().count("# Topic ")
    time.sleep(1)
    left = [process for process in cpu if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]
    step = -(-len(megabytes) // STRETCHES)
    peaks = [f"{max(megabytes[start : start + step]):.0f}" for start in range(0, len(megabytes), step)]
    print(f"{rendered:,} of {pages:,} pages in {seconds:.0f} s, {1000 * sum(cpu.values()) / pages:.0f} ms of CPU each")
    print(f"peak MB in each tenth of the run: {' '.join(peaks)}\n{len(left)} of {len(cpu)} processes left")
    if left or rendered != pages or crawl.returncode:
        raise SystemExit(1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    render(parser.parse_args().pages)
