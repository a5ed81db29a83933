"""Readers of option values. Each takes text (a flag, a spider argument) or a Python value, and raises ValueError."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

type Reader = Callable[[Any], Any]

SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def switch(value: object) -> bool:
    if (truth := TRUTHS.get(str(value).strip().lower())) is None:
        raise ValueError("give true or false")
    return truth


def text(value: object) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("give some text")
    return value


def whole_number(least: int, most: int = 10**12) -> Reader:
    def read(value: object) -> int:
        if not re.fullmatch(r"\s*[0-9]{1,13}\s*", str(value)) or not least <= int(str(value)) <= most:
            raise ValueError(
                f"give a whole number, {least} or more" + (f" and at most {most}" if most < 10**12 else "")
            )
        return int(str(value))

    return read


def amount(*, zero: bool) -> Reader:
    def read(value: object) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not (0 < number <= 10**6 or (zero and number == 0)):
            raise ValueError("give a number, " + ("0 or more" if zero else "above 0") + " and at most a million")
        return number

    return read


def duration(value: object) -> float:
    """Seconds, from `90m`, `24h`, `7d`, `1h30m` or a timedelta. Text needs its unit, since `24` could mean anything."""
    if hasattr(value, "total_seconds"):
        value = value.total_seconds()
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf:
        return float(value)
    part = r"([0-9]{1,9}(?:\.[0-9]{1,9})?)([smhdw])"
    spelled = "".join(str(value).lower().split())
    if not re.fullmatch(f"0|(?:{part})+", spelled):
        raise ValueError("give a time with its unit, such as 90m, 24h or 7d")
    return float(sum(float(number) * SECONDS_IN[unit] for number, unit in re.findall(part, spelled)))


def one_of(choices: tuple[str, ...]) -> Reader:
    def read(value: object) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise ValueError(f"{suggestion(choice, choices)}choose from {', '.join(choices)}")
        return choice

    return read


def several(read_item: Reader, *, commas: bool = False) -> Reader:
    def read(value: object) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = split_list(value, commas)
        items = map(read_item, value if isinstance(value, Iterable) and not isinstance(value, Mapping) else [value])
        # A set's order differs between runs, which would look like a change of options.
        return tuple(sorted(items) if isinstance(value, Set) else items)

    return read


def headers(value: object) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [f"{name}: {text(content)}" for name, content in value.items()]
    lines: tuple[str, ...] = several(text)(value)
    return lines


def split_list(value: str, commas: bool) -> list[Any]:
    if re.match(r'\s*\[\s*["\]]', value):  # A CSS selector or a glob may open with a bracket too.
        import json

        try:
            return list(json.loads(value))
        except ValueError:
            raise ValueError('give a JSON array, such as ["a", "b"]') from None
    return [item.strip() for item in value.split(",") if item.strip()] if commas else [value]


def url_path(value: object) -> str:
    path = text(value).strip()
    if "://" in path:
        raise ValueError("give only the path, such as /docs")
    return path if path.startswith("/") else "/" + path


def css(value: object) -> str:
    from cssselect import SelectorError
    from lxml.cssselect import CSSSelector
    from lxml.etree import XPathError

    try:
        return CSSSelector(text(value), translator="html").css
    except (SelectorError, XPathError) as error:
        raise ValueError(f"give a CSS selector, such as 'main' or '.sidebar' ({error})") from None


def header_text(value: object) -> str:
    if not text(value).isprintable():
        raise ValueError("give one line of text")
    return text(value)


def suggestion(wrong: str, valid: tuple[str, ...] | list[str], cutoff: float = 0.6) -> str:
    from difflib import get_close_matches

    return "".join(f"did you mean {nearest}? " for nearest in get_close_matches(wrong, valid, 1, cutoff))
