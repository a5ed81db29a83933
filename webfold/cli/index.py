"""`index crawl`, `search`, `map` and `resolve`: quick, capped looks at a live site."""

import argparse
import sys
from typing import TYPE_CHECKING

from webfold.cli.arguments import CONVERTING, CRAWLING, FETCHING, add_options, options_from
from webfold.cli.search import add_query, query_from, reporter, show, whole_number
from webfold.options import Options
from webfold.terminal import counted, one_line

if TYPE_CHECKING:
    from webfold.outcome import Outcome
    from webfold.retrieve.search import Results
    from webfold.store.finished import FinishedSite

MAX_PAGES = 200
EXAMPLES = {
    "crawl": "webfold index crawl docs.example.com --max 500 --out pages.jsonl --http-cache cache/",
    "search": "webfold index search docs.example.com 'rate limits' --top 3",
    "map": "webfold index map docs.example.com --max 0",
    "resolve": "webfold index resolve https://docs.example.com/guides/instal",
}


def define_index(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "\n".join(EXAMPLES.values())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="index_command", required=True)

    def add(name: str, operands: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        command.usage, command.epilog = f"%(prog)s {operands} [options]", EXAMPLES[name]
        about = f"read at most this many pages; 0 is no limit (default: {MAX_PAGES})"
        command.add_argument("--max", "--max-pages", type=whole_number(0), default=MAX_PAGES, metavar="N", help=about)
        if name == "resolve":
            command.add_argument("seed", metavar="URL", help="an address that may be wrong or out of date")
        else:
            command.add_argument("seed", metavar="SEED", help="the URL to start from; a bare host gets https://")
            about = "go at most this many links from the seed; 0 is no limit"
            command.add_argument("--depth", "--max-depth", type=whole_number(0), default=0, metavar="N", help=about)
        return command

    command = add("crawl", "SEED", "print a site's pages as JSONL")
    command.add_argument("-o", "--out", metavar="FILE", default="-", help="write here, not to standard output")
    add_options(command, *CRAWLING, *CONVERTING)
    command.set_defaults(run=run_crawl)

    command = add("search", "SEED QUERY", "crawl a site and search it, keeping nothing")
    add_query(command, "-n", "--top")
    add_options(command, *CRAWLING, "no_fold", "extractor", "select", "drop")
    command.set_defaults(run=run_search)

    command = add("map", "SEED", "print a site's URLs, from its sitemaps or else from its links")
    command.add_argument("--no-crawl-fallback", action="store_true", help="do not crawl when the sitemap is thin")
    add_options(command, "scope", "pdfs", *FETCHING)
    command.set_defaults(run=run_map)

    command = add("resolve", "URL", "print the real URL for a guessed one")
    add_options(command, *FETCHING)
    command.set_defaults(run=run_resolve, depth=0)


def capped_options(args: argparse.Namespace, **fixed: object) -> Options:
    return options_from(args, max_pages=args.max, max_depth=args.depth, **fixed)


def conclude(outcome: Outcome, args: argparse.Namespace) -> int:
    from webfold.reasons import Reason

    if outcome.skipped[Reason.MAX_PAGES]:
        reporter(args)(f"Stopped at the cap of {counted(args.max, 'page')}: raise --max, or give --max 0 for all.")
    return outcome.exit_status


def run_crawl(args: argparse.Namespace) -> int:
    from webfold.cli.running import run_job
    from webfold.job import Job

    return conclude(run_job(Job.for_site(args.seed, capped_options(args, out=args.out, format="jsonl")), args), args)


def run_search(args: argparse.Namespace) -> int:
    import sqlite3
    from contextlib import closing

    from webfold.cli.running import run_job
    from webfold.job import Job
    from webfold.retrieve.index import Index
    from webfold.retrieve.search import RANKERS, search
    from webfold.retrieve.stored import index_site

    query = query_from(args)
    found: list[Results] = []

    def rank(site: FinishedSite) -> None:
        with closing(sqlite3.connect(":memory:")) as db:
            index_site(index := Index(db), site)
            found.append(search(index, query, args.hits, RANKERS[args.rank]))

    outcome = run_job(Job.for_site(args.seed, capped_options(args), use=rank), args, summarise=False)
    if outcome.finished:
        show(found[0], args)
    return conclude(outcome, args)


def run_map(args: argparse.Namespace) -> int:
    from webfold.cli.running import run_job
    from webfold.discovery import Discovery

    def write(url: str) -> None:
        print(one_line(url), flush=True)

    job = Discovery.of("map", args.seed, capped_options(args), found=write, may_crawl=not args.no_crawl_fallback)
    outcome = run_job(job, args, summarise=False, progress=not sys.stdout.isatty())
    if outcome.finished:
        reporter(args)(f"{counted(outcome.pages, 'URL')}: {outcome.notes[-1]}.")
    return conclude(outcome, args)


def run_resolve(args: argparse.Namespace) -> int:
    from webfold.cli.running import run_job
    from webfold.discovery import Discovery

    found: list[str] = []
    job = Discovery.of("resolve", args.seed, capped_options(args), found=found.append)
    outcome = run_job(job, args, summarise=False)
    if outcome.finished:
        print(one_line(found[0]), flush=True)
        for note in outcome.notes:
            reporter(args)(note)
    return outcome.exit_status
