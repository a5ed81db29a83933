"""`crawl`: fold a site or a folder, print the result, and report what was folded."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from webfold.cli.arguments import CONVERTING, CRAWLING, add_options, given_options
from webfold.cli.one_page import is_url
from webfold.errors import UsageError
from webfold.options import Options
from webfold.terminal import counted, one_line

if TYPE_CHECKING:
    from webfold.store.finished import FinishedSite

LIVE_SITE_MAX = 200


def define_crawl(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR|URL [options]"
    parser.add_argument("source", metavar="DIR|URL", help="a folder of saved HTML, or a live site")
    parser.add_argument(
        "--max", "--max-pages", metavar="N", help=f"read at most N pages ({LIVE_SITE_MAX} of a live site)"
    )
    parser.add_argument("--chunk", metavar="N", help="print JSONL chunks of at most N characters, not Markdown")
    parser.add_argument(
        "--report", metavar="FILE.html", type=Path, help="write a page that shows what was folded, and why"
    )
    add_options(parser, "out", "template", "overlap", "max_depth", *CONVERTING, *CRAWLING)
    parser.epilog = (
        "webfold crawl https://example.com/ --max 50 --report folding.html\nwebfold crawl mirror/ --chunk 2000"
    )
    parser.set_defaults(run=run_crawl)


def run_crawl(args: argparse.Namespace) -> int:
    from webfold.cli.running import run_job
    from webfold.export.publish import check_writable
    from webfold.job import Job

    live = is_url(args.source)
    chosen = {"out": "-", "max_pages": args.max or (LIVE_SITE_MAX if live else 0)}
    chosen |= {"format": "chunks", "size": args.chunk} if args.chunk else {}
    options = Options.read(chosen | given_options(args))
    if args.report and not options.learns_template:
        raise UsageError("--report shows the learned template: leave out --no-fold, --select and --extractor")
    if args.report:
        check_writable(args.report, is_folder=False)
    lines = []

    def report(site: FinishedSite) -> None:
        lines.append(describe_folding(site))
        if args.report:
            write_report(site, args.report, options)
            lines.append(f"Report: {args.report}")

    if live:
        job = Job.for_site(args.source, options, use=report)
    else:
        job = Job.for_files(Path(args.source), options, use=report)
    outcome = run_job(job, args)
    for line in [] if args.quiet else lines:
        print(one_line(line), file=sys.stderr)
    return outcome.exit_status


def describe_folding(site: FinishedSite) -> str:
    folded = kept = 0
    for entry in site.entries():
        conversion = site.conversion(entry.id)
        folded, kept = folded + conversion.folded_blocks, kept + conversion.kept_blocks
    share = folded / (folded + kept) if folded else 0
    blocks = f"{counted(folded, 'block')} of shared chrome, {counted(kept, 'content block')} kept"
    return f"Folding: {blocks}, {share:.0%} folded"


def write_report(site: FinishedSite, path: Path, options: Options) -> None:
    from webfold.export import report
    from webfold.extract.template import learn
    from webfold.packing import unpack
    from webfold.store.answers import Answers
    from webfold.store.members import Members

    members, answers = Members(site.store), Answers(site.store)

    def pages() -> Iterator[tuple[str, bytes, bytes]]:
        return ((page.url, page.outline, unpack(answers.html(page.body))) for page in members if page.outline)

    report.write_report(path, learn(members.outlines, options.min), pages)
