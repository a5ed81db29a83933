"""Learn a site's template from its pages' outlines."""

import marshal
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from webfold.extract.plan import Plan


@dataclass(frozen=True)
class Template:
    shared: dict[int, int]

    def plan(self, outline: bytes) -> Plan:
        rows = marshal.loads(outline)
        cuts = [(at, f"{key:08x}", self.shared[key]) for at, key, size in rows if at and size and key in self.shared]
        return Plan(bool(cuts), tuple(cuts))


def learn(outlines: Callable[[], Iterable[tuple[str, bytes]]], min_pages: int = 3) -> Template:
    counts: Counter[int] = Counter()
    pages = 0
    for _, outline in islice(outlines(), 2000):
        counts.update({key for _, key, _ in marshal.loads(outline)})
        pages += 1
    return Template({key: count for key, count in counts.items() if count >= max(min_pages, pages / 2)})
