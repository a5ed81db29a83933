"""What the scorer knows about each passage.

The columns and their order are part of the model: after any change here, run benchmarks/train_scorer.py.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, compress
from operator import mul, sub, truediv

from webfold.extract.lone.columns import bits, logs, picked, ratios, running_totals, shares, shifted, signed
from webfold.extract.lone.cues import ROLES, opening_tokens, self_description
from webfold.extract.lone.passages import HEADINGS, Layout
from webfold.extract.lone.surroundings import Groups, Names

# Like tags are neighbours, since a tree can only split a range.
TAG_ORDER = "button legend nav, div, li, dt dd td th, figcaption, summary, h5 h6, h4, h3, h2, h1, p, table, pre"
KINDS = {tag: kind for kind, tags in enumerate(TAG_ORDER.split(","), 1) for tag in tags.split()}
PROSE_BYTES = 100
COMPARED_LENGTH = 200
FULL_STOPS = tuple(".!?。！？؟।")
PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€円]")
LONGEST_PRICE = 60
PAGE_BYTES_PER_STEP = 64
FADE = 0.75


class Features:
    def __init__(self, layout: Layout, name_weights: Mapping[str, int], word_weights: Mapping[str, int]) -> None:
        self.passages = passages = layout.passages
        self.names, self.groups = Names(layout, name_weights), Groups(layout)
        self.sizes = list(map(sub, layout.size_totals[1:], layout.size_totals[:-1], strict=True))
        self.group_sizes, self.path_sizes = self.groups.sums(self.sizes), self.names.sums(self.sizes)
        self.texts = texts = [passage.text for passage in passages]
        self.linked = [passage.linked for passage in passages]
        self.prose = [(size > PROSE_BYTES) * size * (1 - at) for size, at in zip(self.sizes, self.linked, strict=True)]
        self.is_heading = [passage.box.tag in HEADINGS for passage in passages]
        self.heading_above = list(accumulate(map(mul, range(len(texts)), self.is_heading, strict=True), max))

        page_title, description, self.page_type = self_description(layout.boxes[0].element.getroottree().getroot())
        openings = [text[:COMPARED_LENGTH].lower() for text in texts]
        self.in_title = logs([len(text) * (text in page_title) for text in openings])
        self.is_described = bytes([len(description) > 40 and description[10:40] in text for text in openings])
        # The heading that the page's title repeats most of. One that is a link is more often the site's name.
        candidates = [at for at, passage in enumerate(passages) if passage.box.tag == "h1"] or range(len(texts))
        self.title = max(candidates, key=lambda at: (self.linked[at] < 0.9, self.in_title[at]))

        known = [[*filter(None, map(word_weights.get, opening_tokens(text)))] for text in texts]
        self.known_words, self.word_scores = bytes(map(len, known)), signed(map(sum, known))
        self.kinds = bytes([KINDS.get(passage.box.tag, 0) for passage in passages])
        self.is_priced = bytes([len(text) < LONGEST_PRICE and PRICE.search(text) is not None for text in texts])
        first_seen: dict[str, int] = {}
        self.is_repeat = bytes([first_seen.setdefault(text, at) < at for at, text in enumerate(texts)])

    def first_columns(self) -> list[bytes]:
        inherited = (self.names.inherited[passage.lead.index] for passage in self.passages)
        totals, least, greatest, masks, _ = zip(*inherited, strict=True)
        roles = dict(zip(ROLES, bits(masks, len(ROLES)), strict=True))
        telling = [logs(self.sizes), shares(self.linked), self.kinds, self.word_scores]
        return [
            *telling,
            *(shifted(column, by) for column in telling for by in (-1, 1)),
            *map(signed, (totals, least, greatest)),
            *roles.values(),
            *self._of_text(),
            *self._of_place(),
            *self.groups.spread(self._of_groups()),
            *(bytes([value]) * len(self.sizes) for value in self._of_page(roles)),
        ]

    def second_columns(self, chances: list[float]) -> list[bytes]:
        """What a first round of scoring made of the passage and of all that surrounds it."""
        own, mass = shares(chances), list(map(mul, self.sizes, chances, strict=True))
        totals, group_mass = running_totals(mass), self.groups.sums(mass)
        whole = totals[-1] + 1
        of_groups = [ratios(group_mass, self.group_sizes), shares(group_mass, whole), picked(own, self.groups.starts)]
        return [
            *(shifted(own, by) for by in range(-2, 3)),
            _fading_mean(mass, self.sizes),
            _fading_mean(mass[::-1], self.sizes[::-1])[::-1],
            shares(totals[:-1], whole),
            shares([totals[-1] - total for total in totals[1:]], whole),
            ratios(self.names.sums(mass), self.path_sizes),
            picked(own, self.heading_above),
            *self.groups.spread(of_groups),
            logs([whole / PAGE_BYTES_PER_STEP]) * len(own),
            shares([sum(map(mul, mass, chances, strict=True))], whole) * len(own),
        ]

    def _of_text(self) -> list[bytes]:
        repeats = Counter(self.texts)
        return [
            *(self.in_title, self.is_described, self.is_priced, self.is_repeat, self.known_words),
            bytes([text.endswith(FULL_STOPS) for text in self.texts]),
            logs([len(passage.pieces) for passage in self.passages]),
            logs(map(repeats.__getitem__, self.texts)),
        ]

    def _of_place(self) -> list[bytes]:
        count, whole = len(self.sizes), sum(self.sizes)
        alike = self.names.sums([1] * count)
        return [
            shares(running_totals(self.sizes)[:-1], whole),
            shares(running_totals(self.prose)[:-1], sum(self.prose) + 1),
            signed(range(-self.title, count - self.title)),
            logs(map(sub, range(count), self.heading_above, strict=True)),
            picked(self.word_scores, self.heading_above),
            picked(self.kinds, self.heading_above),
            logs(alike),
            shares(self.path_sizes, whole),
            logs(map(truediv, self.path_sizes, alike, strict=True)),
        ]

    def _of_groups(self) -> list[bytes]:
        groups, sizes = self.groups, self.group_sizes
        counts = [group.stop - group.start for group in groups.boxes]
        return [
            logs(counts),
            logs([group.images for group in groups.boxes]),
            shares(sizes, sizes[0]),
            logs(map(truediv, sizes, counts, strict=True)),
            ratios(groups.sums(map(mul, self.sizes, self.linked, strict=True)), sizes),
            shares(groups.sums(self.prose), sum(self.prose) + 1),
            *(ratios(groups.sums(flags), counts) for flags in (self.is_heading, self.is_priced, self.is_repeat)),
            bytes(map(bool, groups.sums(self.is_described))),
            bytes([group.start <= self.title < group.stop for group in groups.boxes]),
            signed([self.names.inherited[group.index][0] for group in groups.boxes]),
            picked(self.word_scores, groups.starts),
            picked(self.kinds, groups.starts),
        ]

    def _of_page(self, roles: Mapping[str, bytes]) -> list[int]:
        whole, prose = sum(self.sizes), sum(self.prose)
        by_role = (sum(compress(self.sizes, roles[role])) for role in ("main", "article", "comment", "product"))
        return [
            *logs([len(self.sizes), whole / PAGE_BYTES_PER_STEP, prose / PAGE_BYTES_PER_STEP, sum(self.is_priced)]),
            *shares([prose, *by_role], whole),
            sum(map(mul, self.known_words, self.sizes, strict=True)) // whole,
            self.page_type == "article",
            "product" in self.page_type,
        ]


def _fading_mean(mass: Sequence[float], sizes: Sequence[int]) -> bytes:
    """For each passage, the mean chance of those before it, the nearest counting most."""
    means, kept, seen = [], 0.0, 1.0
    for part, size in zip(mass, sizes, strict=True):
        means.append(kept / seen)
        kept, seen = kept * FADE + part, seen * FADE + size
    return shares(means)
