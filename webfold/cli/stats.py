"""`stats`: what a store or dataset holds, and which URLs were not read."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from webfold.errors import EXIT_DONE, StoreError
from webfold.terminal import one_line

if TYPE_CHECKING:
    from webfold.store.figures import Figures


def define_stats(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="STORE|DATASET", type=Path, help="a folder, pack or dataset that webfold wrote")
    parser.add_argument(
        "--failures", action="store_true", help="list each URL not read, why, and a page that links to it"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.epilog = "webfold stats docs/ --failures\nwebfold stats pages.parquet --json"
    parser.set_defaults(run=run_stats)


def run_stats(args: argparse.Namespace) -> int:
    from webfold.store.figures import figures_of

    figures = figures_of(args.path)
    if args.failures and figures.failures is None:
        raise StoreError(f"{args.path} keeps no list of failures: a dataset's store stays only if pages were lost")
    if args.json:
        report = vars(figures) | {"skipped": Counter(failure.reason for failure in figures.failures or ())}
        failures = [failure._asdict() for failure in report.pop("failures") or ()]
        print(json.dumps(report | {"failures": failures} if args.failures else report, indent=2))
    else:
        for line in describe(figures, args.failures):
            print(one_line(line))
    return EXIT_DONE


def describe(figures: Figures, with_failures: bool) -> Iterator[str]:
    skipped = Counter(failure.reason for failure in figures.failures or ())
    rows = {
        "seed": figures.seed,
        "last run": figures.state,
        "pages": f"{figures.pages:,}",
        "words": f"{figures.words:,}",
        "folded": None if figures.folded_share is None else f"{figures.folded_share:.0%} of the text",
        "depths": ", ".join(f"{depth}: {count:,}" for depth, count in sorted(figures.depths.items())),
        "statuses": ", ".join(f"{status}: {count:,}" for status, count in sorted(figures.statuses.items())),
        "not read": "; ".join(reason.counted(count) for reason, count in skipped.items()),
    }
    yield from (f"{name:9} {value}" for name, value in rows.items() if value)
    if with_failures and figures.failures:
        yield ""
        for url, reason, detail, referrer in figures.failures:
            yield (
                f"{url}  {reason}"
                + (f" ({detail})" if detail else "")
                + (f"  linked from {referrer}" if referrer else "")
            )
