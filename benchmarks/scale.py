"""Crawl generated sites: time and memory as a site grows, and whether the connections stay busy when it is far away."""

import argparse
import tempfile
import timeit
from functools import partial
from itertools import pairwise

from measuring import WEBFOLD, Cost, measure
from serving import Generated, serving

from webfold import convert_html

OUTPUTS = ["folder", "x.md", "x.jsonl", "x.db", "x.parquet", "x.zim", "x.epub"]
WORKERS, FAR_PAGES, LATENCY = 8, 1000, 0.1


def crawl(origin: str, output: str) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        return measure([WEBFOLD, "site", origin, "--workers", WORKERS, "-o", output], cwd=scratch)


def growth(sizes: list[int], outputs: list[str]) -> None:
    for pages in sizes:
        with serving(Generated(pages)) as (origin, _):
            for output in outputs:
                cost = crawl(origin, output)
                print(f"{pages:8,} pages to {output:10} {cost} {1000 * cost.wall / pages:6.2f} ms a page", flush=True)


def latency() -> None:
    with serving(Generated(FAR_PAGES, kilobytes=50), LATENCY) as (origin, span):
        crawl(origin, "x.jsonl")
        taken, ideal = span[1] - span[0], FAR_PAGES * LATENCY / WORKERS
    print(
        f"{FAR_PAGES:,} pages at {LATENCY} s: {taken:.2f} s from first request to last, {taken / ideal:.2f}x the ideal"
    )


def page_size() -> None:
    """Inside one process, since start-up would hide the cost of the smallest pages."""
    shapes = {
        "prose": lambda times: Generated(1, kilobytes=50 * times)("/"),
        "table": lambda times: "<table><tr><th>Key<th>Use" + "<tr><td>key<td>Its <b>use</b>" * 500 * times,
        "links": lambda times: "<ul>" + "".join(f"<li><a href=/{n}.html>Page {n}</a>" for n in range(500 * times)),
    }
    for name, shape in shapes.items():
        seconds = [
            min(timeit.repeat(partial(convert_html, shape(times), "http://127.0.0.1/"), number=1, repeat=3))
            for times in (1, 10, 100)
        ]
        print(f"{name}: {1000 * seconds[0]:.1f} ms, then", *(f"{b / a:.1f}x" for a, b in pairwise(seconds)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="*", default=[20_000, 200_000])
    parser.add_argument("--outputs", nargs="+", default=OUTPUTS, choices=OUTPUTS)
    parser.add_argument("--latency", action="store_true", help="measure the far site instead")
    parser.add_argument("--page-size", action="store_true", help="measure ever larger pages instead")
    args = parser.parse_args()
    if args.latency:
        latency()
    elif args.page_size:
        page_size()
    else:
        growth(args.pages, args.outputs)
