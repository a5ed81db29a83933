"""Numbers of any range as columns of one byte each, which is what the trees read."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import log1p
from operator import truediv

LARGEST_COUNT = 2047
LOGARITHMS = bytes(int(log1p(number) * 16) for number in range(LARGEST_COUNT + 1))
BIT_TABLES = [bytes(byte >> bit & 1 for byte in range(256)) for bit in range(8)]


def logs(counts: Iterable[float]) -> bytes:
    return bytes([LOGARITHMS[int(count) if count < LARGEST_COUNT else LARGEST_COUNT] for count in counts])


def shares(parts: Iterable[float], whole: float = 1) -> bytes:
    return bytes([int(part * 100 / whole) for part in parts])


def ratios(parts: Iterable[float], wholes: Iterable[float]) -> bytes:
    return shares(map(truediv, parts, wholes, strict=True))


def signed(numbers: Iterable[int]) -> bytes:
    return bytes([0 if number < -128 else 255 if number > 127 else number + 128 for number in numbers])


def bits(masks: Iterable[int], count: int) -> list[bytes]:
    """A column for each of the lowest `count` bits."""
    width = -(-count // 8)
    rows = b"".join([mask.to_bytes(width, "little") for mask in masks])
    return [rows[bit // 8 :: width].translate(BIT_TABLES[bit % 8]) for bit in range(count)]


def shifted(column: bytes, by: int) -> bytes:
    """Each row gets the value of the one `by` places after it."""
    padding = bytes(abs(by))
    return (padding + column + padding)[abs(by) + by :][: len(column)]


def picked(column: bytes, rows: Sequence[int]) -> bytes:
    return bytes(map(column.__getitem__, rows))


def running_totals(values: Iterable[float]) -> list[float]:
    return list(accumulate(values, initial=0))
