"""`read`: one page to standard output."""

import argparse
import sys

from webfold.cli.arguments import CONVERTING, FETCHING, add_options, options_from
from webfold.cli.one_page import read_page


def define_read(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s URL|FILE|- [options]"
    parser.add_argument("source", metavar="URL|FILE|-", help="a web page, a saved page or PDF, or - for standard input")
    parser.add_argument("--base", metavar="URL", help="the address that a local page's links are relative to")
    parser.add_argument("--format", choices=("md", "json"), help="Markdown (the default), or the whole record")
    parser.add_argument("-o", "--out", metavar="FILE", default="-", help="write here, not to standard output")
    add_options(parser, *CONVERTING, *FETCHING)
    parser.epilog = (
        "webfold read https://example.com/post\ncurl -s example.com | webfold read - --base https://example.com/"
    )
    parser.set_defaults(run=run_read)


def run_read(args: argparse.Namespace) -> int:
    options = options_from(args)
    page, _, status = read_page(args.source, args, options, args.base)
    if not page:
        return status
    if args.format == "json" or (not args.format and args.out.lower().endswith(".json")):
        import orjson

        text = orjson.dumps(page.to_dict(), option=orjson.OPT_INDENT_2).decode() + "\n"
    else:
        from webfold.export.folder import front_matter

        text = ("" if options.no_front_matter else front_matter(page)) + page.markdown.rstrip("\n") + "\n"
    if args.out == "-":
        sys.stdout.write(text)
    else:
        from pathlib import Path

        from webfold.export.atomic import replacing

        with replacing(Path(args.out)) as temporary:
            temporary.write_text(text, encoding="utf-8")
    return status
