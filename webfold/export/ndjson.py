"""Reading records, one JSON object a line, from any producer."""

import io
import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

from webfold.errors import WebfoldError
from webfold.limits import MAX_SINK_LINE_MB, MEGABYTE


class Line(NamedTuple):
    number: int
    data: bytes  # As it was written, in UTF-8 and with no line end.
    record: dict[str, Any]


def not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value: write null")


def finite(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ValueError("a number is too large: write it as a string")
    return number


# The standard decoder, since orjson rounds whole numbers of over 64 bits.
DECODER = json.JSONDecoder(parse_constant=not_json, parse_float=finite)


def read_lines(stream: io.BufferedReader) -> Iterator[Line]:
    """Each record in turn. Blank lines are skipped, and a bad one is named by its number."""
    encoding = json.detect_encoding(stream.peek(4)[:4])
    text = io.TextIOWrapper(stream, encoding=encoding, errors="surrogateescape")
    number, found = 1, False
    try:
        while line := text.readline(MAX_SINK_LINE_MB * MEGABYTE + 1):
            if len(line) > MAX_SINK_LINE_MB * MEGABYTE:
                raise ValueError(f"it is longer than {MAX_SINK_LINE_MB} MB: give one record a line")
            if line := line.strip().removeprefix("\ufeff"):  # Joined files each bring their own mark.
                yield Line(number, line.encode(), parse(line))
                found = True
            number += 1
    except (ValueError, RecursionError) as error:
        raise bad_line(number, reason(error)) from None
    if not found:
        raise WebfoldError("there are no records on standard input: pipe in one JSON object a line")


def parse(line: str) -> dict[str, Any]:
    if not line.startswith("{"):
        raise ValueError("it is not an object: give one JSON object a line (for an array, pipe it through jq -c '.[]')")
    record: dict[str, Any] = DECODER.decode(line)
    if "\\ud" in line or "\\uD" in line:
        json.dumps(record, ensure_ascii=False).encode()  # Half of a surrogate pair can be stored in no format.
    return record


def reason(error: Exception) -> str:
    match error:
        case json.JSONDecodeError():
            return f"it is not JSON ({error.msg}, column {error.colno}): give one whole JSON object a line"
        case UnicodeError():
            return "it is not valid Unicode: save the input as UTF-8"
        case RecursionError():
            return "it is nested too deeply: flatten the record"
    return str(error)


def bad_line(number: int, why: str) -> WebfoldError:
    return WebfoldError(f"cannot read line {number} of the input: {why}")
