"""The `webfold` command: finds the subcommand, runs it, and turns errors into one line and an exit status."""

import argparse
import os
import sys
from importlib import import_module
from typing import NoReturn

from webfold import __version__
from webfold.errors import EXIT_FAILED, EXIT_INTERRUPTED, PipeClosedError, UsageError, WebfoldError
from webfold.terminal import one_line

# Each command's module is imported only when that command is used.
COMMANDS = {
    "site": ("site:define_site", "crawl a site into a Markdown folder, one file or a dataset"),
    "pack": ("site:define_pack", "crawl a site into one SQLite, ZIM or EPUB file"),
    "export": ("site:define_export", "write any format from a store, with no network"),
    "batch": ("site:define_batch", "convert a folder of saved HTML"),
    "read": ("read:define_read", "print one page as Markdown"),
    "crawl": ("folding:define_crawl", "fold a site or folder, and report what was folded"),
    "changes": ("changes:define_changes", "list what the last run added, changed and removed"),
    "stats": ("stats:define_stats", "describe a store or dataset, and the URLs that were not read"),
    "chunk": ("chunk:define_chunk", "split a page, Markdown, text or PDF into retrieval chunks"),
    "index": ("index:define_index", "crawl, search, map or resolve URLs on a live site"),
    "search": ("search:define_search", "search saved HTML or a store"),
    "folder-search": ("search:define_folder_search", "search a folder's Markdown, text, HTML and PDF"),
    "serve": ("serve:define_serve", "read and search a result in the browser"),
    "sink": ("sink:define_sink", "write NDJSON from standard input as JSONL, Parquet or Iceberg"),
    "submit": ("submit:define_submit", "spread many sites over Scrapyd nodes"),
    "completion": ("completion:define_completion", "print a shell completion script"),
}
EXAMPLES = "webfold site https://docs.example.com/ -o docs/\nwebfold site --help"


class Parser(argparse.ArgumentParser):
    """Every parser, a subcommand's too, takes -q and -v and shows its epilog as examples."""

    def __init__(self, **settings: object) -> None:
        settings |= {"allow_abbrev": False, "suggest_on_error": True, "color": False, "formatter_class": Formatter}
        super().__init__(**settings)  # type: ignore[arg-type]
        self.add_argument("-q", "--quiet", action="store_true", default=argparse.SUPPRESS, help="print only errors")
        self.add_argument("-v", "--verbose", action="store_true", default=argparse.SUPPRESS, help="print Scrapy's log")

    def parse_known_args(self, args=None, namespace=None):  # type: ignore[no-untyped-def]
        parsed, extra = super().parse_known_args(args, namespace)
        if extra:
            from webfold.values import suggestion

            # What follows an unknown option may be a secret meant for it.
            unknown = next((word.partition("=")[0] for word in extra if word.startswith("-")), None)
            if not unknown:
                self.error("too many arguments: put quotes around a value that has spaces")
            flags = [flag for action in self._actions for flag in action.option_strings]
            self.error(f"unknown option {unknown}: {suggestion(unknown, flags, cutoff=0).strip()}")
        return parsed, extra

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")

    def format_help(self) -> str:
        examples, self.epilog = self.epilog or "", None
        text = super().format_help()
        self.epilog = examples
        return text + "\nexamples:\n" + "".join(f"  {line}\n" for line in examples.splitlines())


class Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str, **settings: bool) -> None:
        # A given width spares argparse the import of shutil, which is a good part of the time that --help takes.
        super().__init__(prog, max_help_position=32, width=min(terminal_width(), 120), color=False)


def terminal_width() -> int:
    return max(os.get_terminal_size(1).columns - 2, 60) if os.isatty(1) else 118


def build_parser(defined: list[str]) -> Parser:
    """The parser, in which only the named commands have their options."""
    parser = Parser(prog="webfold", description="Turn a whole website into clean Markdown.", epilog=EXAMPLES)
    parser.add_argument("--version", action="version", version=f"webfold {__version__}")
    parser.set_defaults(quiet=False, verbose=False)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command", required=True)
    for name, (place, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name in defined:
            module, function = place.split(":")
            getattr(import_module(f"webfold.cli.{module}"), function)(command)
    return parser


def main() -> int:
    words = sys.argv[1:] or ["--help"]
    prepare_streams()
    try:
        args = build_parser([word for word in words if not word.startswith("-")][:1]).parse_args(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError, PipeClosedError:
        # The reader, such as `head`, has all it wants. Python would complain of the pipe again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_FAILED
    except WebfoldError as error:
        return complain(str(error), error.exit_status)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except OSError as error:
        return complain(f"{error.filename or 'input or output'}: {error.strerror or error}", EXIT_FAILED)
    return status


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # It was closed, as by `>&-`. The next file to be opened would take its number, and get what is printed.
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]


def complain(message: str, status: int) -> int:
    print(f"webfold: {one_line(message)}", file=sys.stderr)
    return status
