"""`webfold sink`: records on standard input, into a dataset."""

import argparse
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from webfold.errors import EXIT_DONE, UsageError
from webfold.terminal import counted, one_line

if TYPE_CHECKING:
    from webfold.export.ndjson import Line
    from webfold.export.spool import Spool

DEFAULT_OUTPUTS = {"jsonl": "-", "parquet": "records.parquet", "iceberg": "warehouse"}
DEFAULT_TABLE = "webfold.records"
ICEBERG_REPORTS = {
    "created": "Wrote {records} to the new table {table}",
    "replaced": "Replaced the rows of {table} with {records}; the earlier rows stay in its snapshots",
    "appended": "Added {records} to {table}",
    "unchanged": "Added nothing: {table} already holds this input of {records}",
}


def define_sink(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=DEFAULT_OUTPUTS, type=str.lower, help="what to write")
    parser.add_argument(
        "-o", "--out", metavar="PATH", help="where to write (standard output, records.parquet, warehouse/)"
    )
    iceberg = parser.add_argument_group("iceberg")
    iceberg.add_argument("--table", metavar="NAMESPACE.NAME", help=f"the table ({DEFAULT_TABLE})")
    iceberg.add_argument("--catalog", metavar="NAME", help="a catalog from pyiceberg's configuration, not a local one")
    iceberg.add_argument("--append", action="store_true", help="add to the table's rows; otherwise they are replaced")
    parser.epilog = (
        "webfold index crawl example.com | webfold sink parquet -o pages.parquet\n"
        "webfold sink iceberg -o warehouse/ --table docs.pages < pages.jsonl"
    )
    parser.set_defaults(run=run_sink)


def run_sink(args: argparse.Namespace) -> int:
    from webfold.export.ndjson import read_lines

    check_flags(args)
    out = args.out or DEFAULT_OUTPUTS[args.format]
    lines = read_lines(cast(io.BufferedReader, sys.stdin.buffer))
    if out == "-":
        for line in lines:
            sys.stdout.buffer.write(line.data + b"\n")
            sys.stdout.buffer.flush()
        return EXIT_DONE
    report = to_iceberg(lines, out, args) if args.format == "iceberg" else to_file(lines, out, args.format)
    if not args.quiet:
        print(*map(one_line, report), sep="\n", file=sys.stderr)
    return EXIT_DONE


def check_flags(args: argparse.Namespace) -> None:
    if args.format != "iceberg" and (args.table or args.catalog or args.append):
        raise UsageError("--table, --catalog and --append are for sink iceberg: leave them out")
    if args.format != "jsonl" and args.out == "-":
        raise UsageError(f"{args.format} cannot go to standard output: give -o a path")
    if args.catalog and args.out:
        raise UsageError("a configured catalog has its own warehouse: give --catalog or -o, not both")
    if args.out and "://" in args.out:
        raise UsageError("-o is a local path: for remote storage, use sink iceberg with --catalog")
    if args.table and not re.fullmatch(r"[\w-]+(\.[\w-]+)+", args.table):
        raise UsageError(f"bad --table {args.table!r}: give a namespace and a name, such as {DEFAULT_TABLE}")
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("sink reads standard input: pipe in one JSON object a line, or add < FILE")


def to_file(lines: Iterator[Line], out: str, format: str) -> list[str]:
    from webfold.export.publish import replacing_dataset

    path = Path(out).expanduser()
    if path.is_dir() or out.endswith("/"):
        path /= f"records.{format}"
    with replacing_dataset(path) as written:
        if format == "jsonl":
            from webfold.export.jsonl import write_records

            return [f"Wrote {counted(write_records((line.data for line in lines), written), 'record')} to {path}"]
        from webfold.export.arrow import write_parquet
        from webfold.export.spool import spooled

        with spooled(lines) as spool:
            write_parquet(spool.sized_rows(), spool.schema, written)
        return [f"Wrote {counted(spool.count, 'record')} to {path}", *notes(spool)]


def to_iceberg(lines: Iterator[Line], out: str, args: argparse.Namespace) -> list[str]:
    from webfold.export.iceberg import sink

    place, table = args.catalog or Path(out).expanduser(), args.table or DEFAULT_TABLE
    spool, action = sink(lines, place, table, append=args.append)
    report = ICEBERG_REPORTS[action].format(records=counted(spool.count, "record"), table=f"{table} in {place}")
    return [report, *notes(spool)]


def notes(spool: Spool) -> list[str]:
    mixed = spool.shape.mixed_fields()
    return (
        [f"No one type fits these fields, so they are text, with JSON for all but strings: {', '.join(mixed)}"]
        if mixed
        else []
    )
