"""`site`, `pack`, `batch` and `export`: the commands that write a whole site."""

import argparse
from pathlib import Path

from webfold.cli.arguments import CONVERTING, CRAWLING, add_options, given_options, options_from
from webfold.errors import UsageError

WRITING = ("output", *CONVERTING, "template", "chunks", "book")


def define_site(parser: argparse.ArgumentParser) -> None:
    define_crawling(parser, "folder")
    parser.epilog = (
        "webfold site https://docs.example.com/ -o docs/\n"
        "webfold site example.com/guide/ --scope-prefix /guide/ --single -o guide.md\n"
        "webfold site https://docs.example.com/ -o docs/ --max-age 24h"
    )


def define_pack(parser: argparse.ArgumentParser) -> None:
    define_crawling(parser, "sqlite")
    parser.epilog = "webfold pack https://docs.example.com/ -o docs.db --refresh\nwebfold pack example.com --format zim"


def define_crawling(parser: argparse.ArgumentParser, default_format: str) -> None:
    parser.usage = "%(prog)s SEED [options]"
    parser.add_argument("seed", metavar="SEED", help="the URL to start from; a bare host gets https://")
    add_options(parser, *WRITING, *CRAWLING, "later runs", "caps")
    parser.set_defaults(run=run_crawl, default_format=default_format)


def run_crawl(args: argparse.Namespace) -> int:
    from webfold.cli.running import run_job
    from webfold.job import Job

    job = Job.for_site(args.seed, options_from(args), args.default_format)
    if args.command == "pack" and not job.is_pack:
        raise UsageError("pack writes .db, .zim or .epub files: use `webfold site` for the other formats")
    return run_job(job, args).exit_status


def define_batch(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR [options]"
    parser.add_argument("folder", metavar="DIR", type=Path, help="a mirror, or pages that a browser saved")
    add_options(parser, *WRITING, "max_pages", "limits", "browser")
    parser.epilog = "webfold batch mirror/ -o notes/\nwebfold batch saved/ --no-fold -o pages.jsonl"
    parser.set_defaults(run=run_batch)


def run_batch(args: argparse.Namespace) -> int:
    from webfold.cli.running import run_job
    from webfold.job import Job

    return run_job(Job.for_files(args.folder, options_from(args), "folder"), args).exit_status


def define_export(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s STORE -o PATH [options]"
    parser.add_argument("store", metavar="STORE", type=Path, help="a pack, or a folder that webfold wrote")
    parser.add_argument("--defaults", action="store_true", help="start from the default options, not the crawl's")
    add_options(parser, *WRITING, "export", "workers", "delay", "timeout", "no_robots", "access")
    parser.epilog = "webfold export docs.db -o docs.epub --fetch-images\nwebfold export docs/ -o docs.jsonl --wrap 80"
    parser.set_defaults(run=run_export)


def run_export(args: argparse.Namespace) -> int:
    from webfold.cli.running import run_job
    from webfold.job import Job

    return run_job(Job.for_store(args.store, given_options(args), inherit=not args.defaults), args).exit_status
