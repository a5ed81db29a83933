"""`submit`: many sites over Scrapyd nodes."""

import argparse
import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webfold import values
from webfold.cli.arguments import CONVERTING, CRAWLING, add_options, options_from
from webfold.errors import EXIT_DONE, EXIT_FAILED, EXIT_INCOMPLETE, EXIT_INTERRUPTED
from webfold.terminal import counted, one_line

if TYPE_CHECKING:
    from webfold.nodes.dispatch import Dispatcher
    from webfold.nodes.journal import Placement

LATER_RUNS = ("resume", "refresh", "max_age", "rebuild")


def define_submit(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s SEEDS.txt --to URL... [options]"
    add = parser.add_argument
    add("seeds", metavar="SEEDS.txt", type=Path, help="one URL a line; # starts a comment")
    add("--to", metavar="URL", nargs="+", action="extend", required=True, help="the nodes, with webfold deployed")
    add("--project", metavar="NAME", default="webfold", help="the project's name on the nodes (default: webfold)")
    add("--per-node", metavar="N", type=checked(values.whole_number(1)), default=4, help="sites at a time (default: 4)")
    add(
        "--patience",
        metavar="SECONDS",
        type=checked(values.amount(zero=False)),
        default=30,
        help="move a node's sites once it has been silent this long (default: 30)",
    )
    add("--journal", metavar="FILE", type=Path, help="where progress is kept (default: beside the seeds file)")
    add("--again", action="store_true", help="run finished sites too, each on the node that has its output")
    add("--json", action="store_true", help="print each site's result as a line of JSON")
    add_options(parser, "output", *CONVERTING, "template", "chunks", "book", *CRAWLING, *LATER_RUNS, "caps")
    parser.epilog = (
        "webfold submit seeds.txt --to http://node1:6800/ http://node2:6800/\n"
        "webfold submit seeds.txt --to http://node1:6800/ -o /srv/packs --format sqlite --max-age 24h --again"
    )
    parser.set_defaults(run=run_submit)


def checked(read: values.Reader) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def run_submit(args: argparse.Namespace) -> int:
    from webfold.nodes.dispatch import Dispatcher, Policy
    from webfold.nodes.journal import Journal
    from webfold.nodes.node import Node
    from webfold.nodes.sites import read_sites

    sites = read_sites(args.seeds, options_from(args))
    nodes = [Node(address, args.project) for address in args.to]
    with Journal(args.journal or Path(f"{args.seeds}.journal")) as journal:
        dispatcher = Dispatcher(sites, nodes, journal, Policy(args.per_node, args.patience, args.again), say)
        try:
            follow(dispatcher, quiet=args.quiet)
        except KeyboardInterrupt:
            say("Interrupted. The running sites go on; to follow them and place the rest, run the same command.")
            return EXIT_INTERRUPTED
    rows = [row_of(site.seed, journal.latest[site.key]) for site in sites]
    print_rows(rows, as_json=args.json)
    statuses = [row["status"] for row in rows]
    if not args.quiet:
        tally = ", ".join(f"{statuses.count(status):,} {status}" for status in dict.fromkeys(statuses))
        say(f"{counted(len(rows), 'site')}: {tally}")
        if dispatcher.repeats:
            say(f"{dispatcher.repeats:,} had finished in an earlier run. To run those too, add --again")
    if set(statuses) == {"done"}:
        return EXIT_DONE
    say("To try the unfinished sites again, run the same command.")
    return EXIT_INCOMPLETE if {"done", "incomplete"} & set(statuses) else EXIT_FAILED


def follow(dispatcher: Dispatcher, *, quiet: bool) -> None:
    seeds = {site.key: site.seed for site in dispatcher.sites}
    ended = dispatcher.repeats

    def status() -> str:
        alive = sum(post.answering for post in dispatcher.posts.values())
        return (
            f"{ended:,} of {counted(len(seeds), 'site')} ended  {dispatcher.running:,} running  "
            f"{alive} of {counted(len(dispatcher.posts), 'node')} up"
        )

    with contextlib.nullcontext() if quiet or not sys.stderr.isatty() else live_line(status):
        for placement in dispatcher.run():
            ended += 1
            if not quiet:
                row = row_of(seeds[placement.key], placement)
                say(f"[{ended}/{len(seeds)}] {row['status']}: {row['seed']}")


@contextlib.contextmanager
def live_line(text: Callable[[], str]) -> Iterator[None]:
    from rich.console import Console
    from rich.live import Live

    console = Console(stderr=True, highlight=False)
    with Live(console=console, get_renderable=text, transient=True, redirect_stdout=False):
        yield


def row_of(seed: str, placement: Placement) -> dict[str, Any]:
    return {**(placement.result or {}), "seed": seed, "node": placement.node, "job": placement.job}


def print_rows(rows: list[dict[str, Any]], *, as_json: bool) -> None:
    if as_json:
        import json

        print(*map(json.dumps, rows), sep="\n")
        return
    table = [("RESULT", "PAGES", "SITE", "NODE", "OUTPUT")]
    for row in rows:
        last = row.get("output") or row.get("error") or ""
        table.append((row["status"], f"{row.get('pages', 0):,}", row["seed"], row["node"], last))
    widths = [min(max(map(len, column)), 60) for column in zip(*table, strict=True)]
    for cells in table:
        print(one_line("  ".join(map(str.ljust, cells, widths, strict=True))).rstrip())


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr)
