"""What a user typed, as the terms to look for."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from webfold.errors import UsageError
from webfold.limits import MAX_QUERY_LENGTH
from webfold.retrieve.tokens import normal, unspaced_runs
from webfold.terminal import one_line

COMMON_WORDS = """a about am an and any are as at be been but by can could did do does for from had has have how i if
in into is it its me my of on or our should so some than that the their them then there these they this to was we were
what when where which who why will with would you your"""
STOP_WORDS = frozenset(COMMON_WORDS.split())
# The ASCII marks, with the common typographic and CJK ones. Combining marks stay with their letters.
MARKS = r"!-/:-@\[-`{-~\xa1-\xbf\u2010-\u2027\u3001-\u3004\u3008-\u301f"
SIGNED = r"(?<=[A-Za-z])\+\+|(?<=\b[A-Za-z])#"
PART = re.compile(f"[^{MARKS}]+(?:{SIGNED})?")
KANA = "[\u3041-\u309f]+|[\u30a1-\u30ff]+|[^\u3041-\u30ff]+"


class Query(NamedTuple):
    text: str
    terms: list[str]  # Those that rank a page. Empty when the query is only symbols, such as `->>`.
    phrases: list[str]  # Runs of terms that count extra where they stand together.


def checked(text: str) -> str:
    if len(text) > MAX_QUERY_LENGTH:
        raise UsageError(f"the query is longer than {MAX_QUERY_LENGTH:,} characters: give only its key words")
    if not (text := " ".join(normal(one_line(text)).split())):
        raise UsageError("the query is empty: give some words to look for")
    return text


def parse(text: str, occurs: Callable[[str], bool]) -> Query:
    """A compound such as `a-b`, or a run of Japanese or Chinese, is one term if it `occurs` whole in the corpus."""
    text = checked(text)
    words = [word for word in text.lower().replace("::", " ").split() if any(map(str.isalnum, word))]
    terms = [term for word in words for term in _terms(word, occurs)]
    terms = list(dict.fromkeys([term for term in terms if term not in STOP_WORDS] or terms))
    return Query(text, terms, [" ".join(words)] if words and [" ".join(words)] != terms else [])


def _terms(word: str, occurs: Callable[[str], bool]) -> Iterator[str]:
    parts = [part for part in PART.findall(re.sub("['’]s$", "", word)) if any(map(str.isalnum, part))]
    if not word.isascii() and unspaced_runs().search(word):
        for part in parts:
            yield from _unspaced_terms(part, occurs)
    elif len(parts) > 1 and occurs(whole := " ".join(parts)):
        yield whole
    elif len(names := word.split(".")) > 1:
        for name in names:
            yield from _terms(name, occurs)
    else:
        yield from parts


def _unspaced_terms(text: str, occurs: Callable[[str], bool]) -> Iterator[str]:
    """Japanese changes script between words, and its short runs of hiragana are grammar. Chinese is tried in pairs."""
    if len(text) < 3 or occurs(text):
        yield text
        return
    yield from unspaced_runs().sub(" ", text).split()
    runs = [run for unspaced in unspaced_runs().findall(text) for run in re.findall(KANA, unspaced)]
    for run in [run for run in runs if not "\u3041" <= run[0] <= "\u309f"] or runs:
        if len(run) < 3 or occurs(run):
            yield run
        else:
            width = 4 if "\u30a1" <= run[0] <= "\u30ff" else 2  # Any two katakana are part of some other word.
            yield from (run[start : start + width] for start in range(max(len(run) - width, 0) + 1))
