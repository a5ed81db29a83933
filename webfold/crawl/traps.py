"""Parts of a site that never end: paths that grow, and pages that lead on for ever with nothing new to say."""

import re
from collections.abc import Callable

from webfold import limits, urls
from webfold.packing import unpack

MONTH = (
    r"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?![a-z])"
)
COUNTER = re.compile(rf"-?\d+|{MONTH}", re.IGNORECASE)
DATED = re.compile(r"calendar|/cal\b|[?&](year|month|week|day|date)=|\b(1[6-9]|2\d)\d\d[-/]\d\d?\b", re.IGNORECASE)
MARKUP = re.compile(r"<(script|style)\b.*?(</\1|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)
WORD = re.compile(r"\b[^\W\d_]+\b")
# Short chains are left unread: most sites have nothing else, and reading costs time.
UNCHECKED_DEPTH = 8
VOCABULARY_SIZE = 200_000


def path_is_endless(url: str) -> bool:
    segments = urls.path_and_query(url).partition("?")[0].strip("/").split("/")
    repeats = len(segments) - len(set(segments))
    return (
        len(url) > limits.MAX_URL_LENGTH
        or len(segments) > limits.MAX_PATH_SEGMENTS
        or repeats > limits.MAX_SEGMENT_REPEATS
    )


class TrapDetector:
    """Counts hops between URLs that differ only in their numbers, while the pages bring no new word.

    A real listing keeps naming new things, so it is followed to its end, however long.
    """

    def __init__(self) -> None:
        self.vocabulary: set[str] = set()

    def barren_hops(self, url: str, referrer: str, depth: int, so_far: int, html: Callable[[], bytes]) -> int:
        if depth < UNCHECKED_DEPTH or COUNTER.sub("", url) != COUNTER.sub("", referrer):
            return so_far
        words = set(WORD.findall(MARKUP.sub(" ", unpack(html()).decode())))
        if words <= self.vocabulary:
            return so_far + 1
        if len(self.vocabulary) > VOCABULARY_SIZE:
            self.vocabulary.clear()
        self.vocabulary |= words
        return 0

    @staticmethod
    def has_sprung(url: str, depth: int, barren_hops: int) -> bool:
        if barren_hops > limits.MAX_BARREN_CALENDAR_HOPS and DATED.search(url):
            return True
        return barren_hops > limits.MAX_BARREN_HOPS or depth >= limits.MAX_DEPTH
