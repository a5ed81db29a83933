"""Records of any shape, as typed rows. They wait in a temporary file until the last one has settled the columns."""

import contextlib
import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

from webfold.errors import WebfoldError
from webfold.export.arrow import Row, pa
from webfold.export.atomic import explained
from webfold.export.ndjson import DECODER, Line, bad_line
from webfold.export.shapes import Shape
from webfold.limits import MAX_SINK_FIELDS


class Spool:
    def __init__(self, file: IO[bytes], shape: Shape) -> None:
        self.file, self.shape = file, shape
        self.count, self.hasher = 0, hashlib.sha256()

    def add(self, line: Line) -> None:
        self.shape.widen(line.record)
        if len(self.shape.parts) > MAX_SINK_FIELDS:
            raise bad_line(line.number, f"it takes the table past {MAX_SINK_FIELDS:,} columns: nest fields that vary")
        self.file.write(data := line.data + b"\n")
        self.hasher.update(data)
        self.count += 1

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(self.shape.arrow_type())

    def sized_rows(self) -> Iterator[tuple[Row, int]]:
        self.file.seek(0)
        # Small values take several times their length once they are Python objects.
        return (
            (self.shape.fit(DECODER.decode(data.decode())), len(data) + 50 * data.count(b",")) for data in self.file
        )


@contextlib.contextmanager
def spooled(lines: Iterable[Line], columns: pa.Schema | None = None) -> Iterator[Spool]:
    """`columns` are those of a table that the records will join."""
    with explained(tempfile.gettempdir()), tempfile.TemporaryFile() as file:
        spool = Spool(file, Shape.of_type(pa.struct(columns or [])))
        for line in lines:
            spool.add(line)
        if not spool.shape.parts:
            raise WebfoldError("every record is empty, and a table needs a column: give the records some fields")
        yield spool
