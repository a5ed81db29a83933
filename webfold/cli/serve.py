"""`serve`: read and search a result in the browser."""

import argparse
from pathlib import Path

from webfold.cli.search import reporter, whole_number
from webfold.errors import EXIT_DONE

PORT = 8000


def define_serve(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR|STORE [options]"
    parser.add_argument("source", metavar="DIR|STORE", type=Path, help="a folder of Markdown, or a pack")
    parser.add_argument(
        "--port", type=whole_number(0, 65535), metavar="N", help=f"on 127.0.0.1; 0 is any ({PORT} if that is free)"
    )
    parser.add_argument("--open", action="store_true", help="open the reader in the default browser")
    parser.epilog = "webfold serve docs/ --open\nwebfold serve docs.db --port 9000"
    parser.set_defaults(run=run_serve)


def run_serve(args: argparse.Namespace) -> int:
    import webbrowser

    from webfold.retrieve.server import ReaderServer

    with ReaderServer(args.source, reporter(args)) as server:
        address = server.listen(PORT if args.port is None else args.port, or_any=args.port is None)
        print(address, flush=True)
        reporter(args)(f"Serving {args.source} at {address} until Ctrl-C.")
        if args.open:
            webbrowser.open(address)
        server.serve_forever()
    return EXIT_DONE
