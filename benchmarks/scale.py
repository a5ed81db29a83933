"""Crawl generated sites: time and memory as a site grows, and whether the connections stay busy when it is far away."""

import argparse
import tempfile

from measuring import WEBFOLD, Cost, measure
from serving import Generated, serving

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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="*", default=[20_000, 200_000])
    parser.add_argument("--outputs", nargs="+", default=OUTPUTS, choices=OUTPUTS)
    parser.add_argument("--latency", action="store_true", help="measure the far site instead")
    args = parser.parse_args()
    if args.latency:
        latency()
    else:
        growth(args.pages, args.outputs)
