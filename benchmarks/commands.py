"""Time every command and every way in on sites in folders. Give a small one and a large one.

python benchmarks/commands.py FOLDER... [--only start crawls exports retrieval ways-in]
"""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import requests
from measuring import ROOT, WEBFOLD, Cost, measure
from serving import Folder, Generated, serving

QUICK_REPEATS = 21
EXPORTS = ("folder", "x.md", "x.json", "x.jsonl", "x.txt", "x.parquet", "x.db", "x.epub", "x.zim")
QUERY = "default value"
STREAM = """
import asyncio, sys, webfold
async def main():
    async for page in webfold.Crawler(workers=8).stream(sys.argv[1]): pass
asyncio.run(main())
"""


def show(name: str, cost: Cost, base: Cost | None = None) -> Cost:
    ratios = f"  {cost.wall / base.wall:6.2f}x wall {cost.cpu / base.cpu:6.2f}x CPU" if base else ""
    print(f"{name:34}{cost}{ratios}", flush=True)
    return cost


def webfold(*words: object, **settings: object) -> Cost:
    return measure([WEBFOLD, *words], **settings)


def median(*command: object) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure(command) for _ in range(QUICK_REPEATS)), strict=True)))


def start(folder: Path, seed: str) -> None:
    Path("small.html").write_bytes(Generated(1)("/") or b"")
    base = show("python -c pass", median(sys.executable, "-c", "pass"))
    for words in (["--version"], ["--help"], ["read", "small.html"], ["chunk", "small.html"]):
        show(" ".join(words), median(WEBFOLD, *words), base)
    show("read URL", webfold("read", seed), base)


def crawls(folder: Path, seed: str) -> None:
    base = show("site, to a folder", webfold("site", seed, "--workers", 8, "-o", "site"))
    show("site --refresh, unchanged", webfold("site", seed, "--workers", 8, "-o", "site", "--refresh"), base)
    for name in ("pack", "pack again"):
        show(name, webfold("pack", seed, "--workers", 8, "-o", "pack.db"), base)
    show("batch", webfold("batch", folder, "-o", "batch"), base)
    show("crawl --report", webfold("crawl", folder, "--report", "report.html"), base)
    for command in ("changes", "stats"):
        show(command, webfold(command, "pack.db"), base)


def exports(folder: Path, seed: str) -> None:
    base = show("site, to a folder", webfold("site", seed, "--workers", 8, "-o", "store"))
    for output in EXPORTS:
        show(f"export to {output}", webfold("export", "store", "-o", f"exports/{output}"), base)
    show("export to chunks", webfold("export", "store", "--format", "chunks", "-o", "-"), base)
    for kind, output in (("jsonl", "sunk.jsonl"), ("parquet", "sunk.parquet"), ("iceberg", "warehouse")):
        with open("exports/x.jsonl") as records:
            show(f"sink {kind}", webfold("sink", kind, "-o", output, stdin=records), base)


def retrieval(folder: Path, seed: str) -> None:
    base = show("site, to a folder", webfold("site", seed, "--workers", 8, "-o", "corpus"))
    for words in (["crawl", seed], ["search", seed, QUERY], ["map", seed]):
        show(f"index {words[0]}", webfold("index", *words, "--max", 0, "--workers", 8), base)
    real = max((path.name for path in folder.glob("*.html")), key=len)
    show("index resolve", webfold("index", "resolve", f"{seed}moved/{real}"), base)
    for turn in ("first", "second"):
        show(f"search, {turn}", webfold("search", QUERY, "--corpus", "corpus"), base)
        show(f"folder-search, {turn}", webfold("folder-search", "corpus", QUERY), base)
    started = time.perf_counter()
    with running(WEBFOLD, "serve", "corpus", "--port", 0) as url:
        requests.get(url).raise_for_status()
        print(f"{'serve, until its first page':34}{time.perf_counter() - started:8.3f} s wall")


def ways_in(folder: Path, seed: str) -> None:
    base = show("wrapper", webfold("site", seed, "--workers", 8, "-o", "wrapper.jsonl"))
    arguments = {"seed": seed, "workers": 8, "out": Path("scrapy.jsonl").resolve()}
    words = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
    show("scrapy crawl", measure([sys.executable, "-m", "scrapy", "crawl", "site", *words], cwd=ROOT), base)
    show("Crawler.stream", measure([sys.executable, "-c", STREAM, seed]), base)
    with running(ROOT / "bin/scrapyd", "node", "--port", 0) as node:
        started = time.perf_counter()
        job = arguments | {"project": "webfold", "spider": "site", "jobid": "timed", "out": "node.jsonl"}
        requests.post(node + "schedule.json", job).raise_for_status()
        while not requests.get(node + "listjobs.json").json()["finished"]:
            time.sleep(0.1)
        wall = time.perf_counter() - started
        if (result := requests.get(node + "logs/webfold/results/timed.json").json())["exit_status"]:
            raise SystemExit(f"the Scrapyd job failed: {result}")
        print(f"{'Scrapyd, from schedule.json':34}{wall:8.3f} s wall{'':26}{wall / base.wall:6.2f}x wall")
        Path("seeds.txt").write_text(seed)
        wall = webfold("submit", "seeds.txt", "--to", node, "--workers", 8, "--format", "jsonl").wall
        print(f"{'submit':34}{wall:8.3f} s wall{'':26}{wall / base.wall:6.2f}x wall")


@contextlib.contextmanager
def running(*command: object) -> Iterator[str]:
    """The address that a server prints when it is ready."""
    words = list(map(str, command))
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


PARTS = {"start": start, "crawls": crawls, "exports": exports, "retrieval": retrieval, "ways-in": ways_in}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", help="sites, each with an index.html")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    for folder in [folder.resolve() for folder in args.folders]:
        with (
            serving(Folder(folder)) as (origin, _),
            tempfile.TemporaryDirectory() as scratch,
            contextlib.chdir(scratch),
        ):
            os.environ["XDG_CACHE_HOME"] = scratch
            for part in args.only:
                print(f"\n{folder}: {part}")
                PARTS[part](folder, origin + "/")
