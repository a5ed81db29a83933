"""The whole process's time for a first search and for later ones, beside `python -c pass`.

python benchmarks/retrieval_speed.py search STORE QUERY...
python benchmarks/retrieval_speed.py folder-search DIR QUERY...
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WEBFOLD = str(Path(__file__).parent.parent / "bin/webfold")
REPEATS = 7


def seconds(command: list[str]) -> tuple[float, float]:
    """Wall and CPU time, workers included."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def best(command: list[str]) -> tuple[float, float]:
    walls, cpus = zip(*(seconds(command) for _ in range(REPEATS)), strict=True)
    return min(walls), min(cpus)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["search", "folder-search"])
    parser.add_argument("corpus")
    parser.add_argument("queries", nargs="+")
    parser.add_argument("--cache", help="keep the index here, not in a temporary folder")
    args = parser.parse_args()

    def command(query: str) -> list[str]:
        operands = [query, "--corpus", args.corpus] if args.command == "search" else [args.corpus, query]
        return [WEBFOLD, args.command, *operands, "-q"]

    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = args.cache or cache
        first, bare = seconds(command(args.queries[0])), best([sys.executable, "-c", "pass"])
        print(f"first search: {first[0]:.2f} s, CPU {first[1]:.2f} s; python -c pass: {bare[0] * 1000:.0f} ms")
        for query in args.queries:
            wall, cpu = best(command(query))
            slower = f"{wall / bare[0]:.1f}x bare Python (CPU {cpu / bare[1]:.1f}x)"
            faster = f"{first[0] / wall:.1f}x faster than the first (CPU {first[1] / cpu:.1f}x)"
            print(f"{query!r}: {wall * 1000:.0f} ms, {slower}, {faster}")


if __name__ == "__main__":
    main()
