"""`search` and `folder-search`, and the flags and output that `index search` shares with them."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from webfold import values
from webfold.cli.arguments import add_options, given_options, options_from
from webfold.errors import EXIT_DONE, UsageError
from webfold.terminal import counted, one_line

if TYPE_CHECKING:
    from webfold.retrieve.search import Hit, Results

HITS = 10
CONTENT = ("no_fold", "extractor", "select", "drop", "max_page_mb")
BOLD, DIM, MATCH, PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[1;33m", "\x1b[0m"


def whole_number(least: int, most: int = 10**9) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            return int(values.whole_number(least, most)(text))
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def add_query(parser: argparse.ArgumentParser, *count_flags: str) -> None:
    parser.add_argument("query", metavar="QUERY", nargs="+", help="words or a question; nothing in it is syntax")
    parser.add_argument(
        *count_flags, dest="hits", type=whole_number(1), default=HITS, metavar="N", help=f"hits to show ({HITS})"
    )
    parser.add_argument("--rank", choices=("bm25", "tf"), default="bm25", help="tf counts the words (default: bm25)")
    parser.add_argument("--json", action="store_true", help="print one JSON record a hit")


def query_from(args: argparse.Namespace) -> str:
    from webfold.retrieve.query import checked

    return checked(os.fsencode(" ".join(args.query)).decode(errors="replace"))  # UTF-8, even in an ASCII locale.


def define_search(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s QUERY --corpus DIR|STORE [options]"
    parser.add_argument(
        "--corpus", metavar="DIR|STORE", type=Path, required=True, help="saved HTML, or a folder or pack of webfold's"
    )
    add_query(parser, "-n", "--top")
    parser.add_argument(
        "--count",
        nargs="?",
        type=whole_number(1),
        const=0,
        metavar="N",
        help="hits to show; with no N, only count them",
    )
    add_options(parser, *CONTENT)
    parser.epilog = "webfold search 'how do I rotate logs' --corpus docs.db\nwebfold search c++ --corpus mirror/ --json"
    parser.set_defaults(run=run_search)


def run_search(args: argparse.Namespace) -> int:
    from webfold.retrieve.corpus import saved_index, store_index
    from webfold.retrieve.search import RANKERS, search
    from webfold.store.database import store_in

    query, options, store = query_from(args), options_from(args), store_in(args.corpus)
    is_saved = args.corpus.is_dir() and not store.exists()
    if not is_saved and given_options(args):
        raise UsageError("a store's pages are converted already: `webfold export` it with those options first")
    report = reporter(args)
    with saved_index(args.corpus, options, report) if is_saved else store_index(store, report) as index:
        results = search(index, query, args.count or args.hits, RANKERS[args.rank])
    if args.count == 0:
        print(results.total)
    else:
        show(results, args, args.corpus if is_saved else None)
    return EXIT_DONE


def define_folder_search(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR QUERY [options]"
    parser.add_argument("folder", metavar="DIR", type=Path, help="hidden, binary and git-ignored files are skipped")
    add_query(parser, "-n", "--top")
    parser.add_argument("--semantic", action="store_true", help="also rank by meaning, with WEBFOLD_EMBED_BASE_URL")
    add_options(parser, *CONTENT)
    parser.epilog = (
        "webfold folder-search notes/ 'backup schedule' -n 3\n"
        "WEBFOLD_EMBED_BASE_URL=http://127.0.0.1:8080/v1 webfold folder-search docs/ 'why is it slow' --semantic"
    )
    parser.set_defaults(run=run_folder_search)


def run_folder_search(args: argparse.Namespace) -> int:
    from webfold.retrieve.corpus import folder_index
    from webfold.retrieve.search import RANKERS, search

    query, ranker, report = query_from(args), RANKERS[args.rank], reporter(args)
    if args.semantic:
        from webfold.retrieve.embeddings import Endpoint
        from webfold.retrieve.semantic import SemanticRanker

        ranker = SemanticRanker(Endpoint.from_environment(os.environ), ranker, report)
    with folder_index(args.folder, options_from(args), report) as index:
        results = search(index, query, args.hits, ranker)
    show(results, args, args.folder)
    return EXIT_DONE


def reporter(args: argparse.Namespace) -> Callable[[str], None]:
    return lambda line: None if args.quiet else print(one_line(line), file=sys.stderr)


def show(results: Results, args: argparse.Namespace, folder: Path | None = None) -> None:
    """`folder` is what the hits' sources are relative to."""
    hits = [hit._replace(source=str(folder / hit.key)) if folder else hit for hit in results.hits]
    if args.json:
        import json

        sys.stdout.writelines(json.dumps(hit.to_dict(), ensure_ascii=False) + "\n" for hit in hits)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        sys.stdout.write("\n".join(readable(rank, hit, colour) for rank, hit in enumerate(hits, 1)))
    sys.stdout.flush()
    if not hits:
        reporter(args)("No page matches.")
    elif results.total > len(hits) and not args.json:
        reporter(args)(f"The best {len(hits):,} of {counted(results.total, 'page')}.")


def readable(rank: int, hit: Hit, colour: bool) -> str:
    from webfold.retrieve.highlight import joined

    bold, dim, plain = (BOLD, DIM, PLAIN) if colour else ("", "", "")
    title = one_line(" > ".join([hit.title or "Untitled", *hit.section[-2:]]))
    snippet = joined(map(one_line, hit.snippet), *((MATCH, PLAIN) if colour else ("**", "**")))
    return f"{rank}. {bold}{title}{plain}\n   {dim}{one_line(hit.address)}{plain}\n   {snippet}\n"
