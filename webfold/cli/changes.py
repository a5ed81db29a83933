"""`changes`: what the last run added, changed and removed."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from webfold.errors import EXIT_DONE
from webfold.terminal import one_line

if TYPE_CHECKING:
    from webfold.store.publication import Change, Publication


def define_changes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("store", metavar="STORE", type=Path, help="a pack, or a folder that webfold wrote")
    parser.add_argument("--diff", action="store_true", help="show how each page's Markdown changed")
    parser.add_argument("--json", action="store_true", help="print one object: `added`, `changed` and `removed`")
    parser.epilog = "webfold changes docs.db --diff"
    parser.set_defaults(run=run_changes)


def run_changes(args: argparse.Namespace) -> int:
    from webfold.store.database import Store, store_in
    from webfold.store.publication import Publication

    listed: dict[str, list[dict[str, str | None]]] = {"added": [], "changed": [], "removed": []}
    with Store(store_in(args.store)) as store:
        publication = Publication(store)
        for change in publication.changes():
            diff = diff_lines(change, publication) if args.diff else []
            if args.json:
                entry = {"url": change.url, "title": change.title}
                listed[change.kind].append(entry | {"diff": "\n".join(diff)} if args.diff else entry)
            else:
                heading = f"{change.kind:8} {change.url}  {change.title or ''}".rstrip()
                print(*(one_line(line.expandtabs()) for line in (heading, *diff)), sep="\n")
        counts, unfinished = publication.change_counts(), store.recall("unfinished")
    if args.json:
        print(json.dumps(listed, indent=2))
    elif not args.quiet:
        print(", ".join(f"{kind} {counts[kind]}" for kind in listed), file=sys.stderr)
    if unfinished:
        print("The last run is unfinished, so these are the changes of the one before it.", file=sys.stderr)
    return EXIT_DONE


def diff_lines(change: Change, publication: Publication) -> list[str]:
    from difflib import unified_diff

    from webfold.conversion import Conversion

    stored = (key and publication.cached_conversion(key) for key in (change.before, change.after))
    before, after = (Conversion.loads(data).draft.render().splitlines() if data else [] for data in stored)
    return list(unified_diff(before, after, change.url, change.url, lineterm=""))
