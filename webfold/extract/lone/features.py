"""What the scorer knows about each passage, as columns of one byte per passage.

The order of the columns is part of the model: after any change here, run benchmarks/train_scorer.py.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, compress, repeat
from math import log1p
from operator import mul, sub

from webfold.extract.lone.cues import ROLES, Label, label_of, label_tokens, opening_tokens, roles_of, self_description
from webfold.extract.lone.passages import HEADINGS, Layout

KINDS = {
    tag: kind
    for kind, tags in enumerate(
        (
            "button legend nav",
            "div",
            "li",
            "dt dd td th",
            "figcaption",
            "summary",
            "h5 h6",
            "h4",
            "h3",
            "h2",
            "h1",
            "p",
            "table",
            "pre",
        ),
        1,
    )
    for tag in tags.split()
}
LONG_PASSAGE = 100
FULL_STOPS = tuple(".!?。！？؟।")
PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€円]")
BIT_TABLES = [bytes(byte >> bit & 1 for byte in range(256)) for bit in range(8)]
ROLE_BYTES = len(ROLES) // 8
LOGARITHMS = bytes(int(log1p(number) * 16) for number in range(2048))


class Features:
    """A group is a box with more passages than any box in it. Each passage is described with five groups around it."""

    def __init__(self, layout: Layout, name_weights: Mapping[str, int], word_weights: Mapping[str, int]) -> None:
        self.passages = passages = layout.passages
        self.size_totals = layout.size_totals
        self.sizes = list(map(sub, layout.size_totals[1:], layout.size_totals))
        page_title, self.description, self.page_type = self_description(layout.boxes[0].element.getroottree().getroot())
        self.openings = [passage.text[:200].lower() for passage in passages]
        self.in_title = bytes([len(text) if len(text) < 256 and text in page_title else 0 for text in self.openings])
        tops = [index for index, passage in enumerate(passages) if passage.box.tag == "h1"]
        # The heading that the page's title repeats most of. One that is a link is more often the site's name.
        self.title = max(
            tops or range(len(passages)), key=lambda index: (passages[index].linked < 0.9, self.in_title[index])
        )
        self.is_heading = [passage.box.tag in HEADINGS for passage in passages]
        self.known_words = [
            [*filter(None, map(word_weights.get, opening_tokens(passage.text)))] for passage in passages
        ]
        self._read_boxes(layout, name_weights)
        self._find_groups(layout)
        self.headings = list(accumulate((index * is_heading for index, is_heading in enumerate(self.is_heading)), max))

    def _read_boxes(self, layout: Layout, weights: Mapping[str, int]) -> None:
        """Give each box the sum, least and greatest of the name weights on its path, its roles, and its path's number."""
        known: dict[Label, tuple[int, int]] = {}
        paths: dict[tuple[int, str, str], int] = {}
        self.inherited = inherited = [(0, 0, 0, 0, 0)]
        self.own_roles = [0]
        for box in layout.boxes[1:]:
            label = label_of(box)
            if (own := known.get(label)) is None:
                tokens = label_tokens(label)
                own = known[label] = sum(map(weights.get, tokens, repeat(0))), roles_of(tokens)
            weight, bits = own
            self.own_roles.append(bits)
            total, least, greatest, roles, path = inherited[box.parent.index]  # type: ignore[union-attr]
            inherited.append((
                total + weight,
                weight if weight < least else least,
                weight if weight > greatest else greatest,
                roles | bits,
                paths.setdefault((path, box.tag, label[1][:6]), len(paths) + 1),
            ))  # fmt: skip
        self.paths = [inherited[passage.box.index][4] for passage in self.passages]

    def _find_groups(self, layout: Layout) -> None:
        totals = self.size_totals
        self.groups = groups = [layout.boxes[0]]
        surroundings = [(0, 0, 0, 0, 0)]
        for box in layout.boxes[1:]:
            around = surroundings[box.parent.index]  # type: ignore[union-attr]
            near, middle, _, section, region = around
            count, outer = box.stop - box.start, groups[near]
            if count > 1 and count == outer.stop - outer.start:
                groups[near] = box
            elif count > 1:
                share, new = (totals[box.stop] - totals[box.start]) / totals[-1], len(groups)
                groups.append(box)
                # The section is the largest group under a quarter of the page; the region is the smallest over it.
                around = (
                    (new, near, middle, new, new)
                    if share > 0.25
                    else (new, near, middle, new if section == region else section, region)
                )
            surroundings.append(around)
        self.around: list[Sequence[int]] = list(
            zip(*(surroundings[passage.box.index] for passage in self.passages), strict=True)
        )

    def first_columns(self) -> list[bytes]:
        """The passage itself, its neighbours, the passages with its path, its groups and its page."""
        passages, sizes, count, whole = self.passages, self.sizes, len(self.passages), self.size_totals[-1]
        texts = [passage.text for passage in passages]
        linked = [passage.linked for passage in passages]
        prose = [size * (1 - share) if size > LONG_PASSAGE else 0 for size, share in zip(sizes, linked, strict=True)]
        prose_totals = _totals(prose)
        totals, least, greatest, roles, _ = zip(
            *(self.inherited[passage.lead.index] for passage in passages), strict=True
        )
        role_rows = b"".join([bits.to_bytes(ROLE_BYTES, "little") for bits in roles])
        role_columns = [role_rows[at::ROLE_BYTES].translate(table) for at in range(ROLE_BYTES) for table in BIT_TABLES]
        size, link, name, word = _logs(sizes), _shares(linked), _signed(totals), _signed(map(sum, self.known_words))
        kind = bytes([KINDS.get(passage.box.tag, 0) for passage in passages])
        known = bytes(map(len, self.known_words))
        repeats, alike = Counter(texts), Counter(self.paths)
        first_seen = dict(zip(reversed(texts), range(count - 1, -1, -1), strict=True))
        is_repeat = bytes([first_seen[text] < index for index, text in enumerate(texts)])
        description, page_type, openings, in_title, title = (
            self.description,
            self.page_type,
            self.openings,
            self.in_title,
            self.title,
        )
        summary = description[10:40] if len(description) > 40 else "\0"
        described = bytes([summary in text for text in openings])
        priced = bytes([len(text) < 60 and PRICE.search(text) is not None for text in texts])
        alike_sizes = self._by_path(sizes)
        own = [
            size, link, name, word, kind, in_title, described, priced, is_repeat, known,
            bytes([text.endswith(FULL_STOPS) for text in texts]),
            _signed(least),
            _signed(greatest),
            _logs([len(passage.pieces) for passage in passages]),
            _logs([repeats[text] for text in texts]),
            _shares([total / whole for total in self.size_totals[:-1]]),
            _shares([total / (prose_totals[-1] + 1) for total in prose_totals[:-1]]),
            _signed(range(-title, count - title)),
            _logs(map(sub, range(count), self.headings)),
            *(bytes(map(column.__getitem__, self.headings)) for column in (word, kind)),
            _logs([alike[path] for path in self.paths]),
            _shares([total / whole for total in alike_sizes]),
            _logs([total // alike[path] for total, path in zip(alike_sizes, self.paths, strict=True)]),
        ]  # fmt: skip
        neighbours = [_shifted(column, by) for column in (size, link, kind, word) for by in (-1, 1)]
        starts, stops = [group.start for group in self.groups], [group.stop for group in self.groups]
        counts = list(map(sub, stops, starts))
        group_sizes = self._by_group(sizes)
        of_groups = [
            _logs(counts),
            _logs([group.images for group in self.groups]),
            _shares([total / whole for total in group_sizes]),
            _logs([int(total / number) for total, number in zip(group_sizes, counts, strict=True)]),
            _shares(_ratios(self._by_group(map(mul, sizes, linked)), group_sizes)),
            _shares([total / (prose_totals[-1] + 1) for total in self._by_group(prose)]),
            *(_shares(_ratios(self._by_group(flags), counts)) for flags in (self.is_heading, priced, is_repeat)),
            bytes(map(bool, self._by_group(described))),
            bytes([start <= title < stop for start, stop in zip(starts, stops, strict=True)]),
            _signed([self.inherited[group.index][0] for group in self.groups]),
            bytes(map(word.__getitem__, starts)),
            bytes(map(kind.__getitem__, starts)),
        ]
        shares = dict(zip(ROLES, role_columns, strict=True))
        page = [
            *_logs([count, whole // 64, int(prose_totals[-1]) // 64, sum(priced)]),
            *_shares([prose_totals[-1] / whole]),
            *_shares(
                [sum(compress(sizes, shares[role])) / whole for role in ("main", "article", "comment", "product")]
            ),
            sum(map(mul, known, sizes)) // whole,
            page_type == "article",
            "product" in page_type,
        ]
        return [*own, *role_columns, *neighbours, *self._spread(of_groups), *(bytes([value]) * count for value in page)]

    def second_columns(self, chances: list[float]) -> list[bytes]:
        """What a first round of scoring made of the passage and of all that surrounds it."""
        sizes, count = self.sizes, len(chances)
        mass = list(map(mul, sizes, chances))
        mass_totals = _totals(mass)
        whole = mass_totals[-1] + 1
        own = _shares(chances)
        group_mass = self._by_group(mass)
        of_groups = [
            _shares(_ratios(group_mass, self._by_group(sizes))),
            _shares([total / whole for total in group_mass]),
            bytes([own[group.start] for group in self.groups]),
        ]
        return [
            own,
            *(_shifted(own, by) for by in (-2, -1, 1, 2)),
            _shares(_fading_mean(mass, sizes)),
            _shares(_fading_mean(mass[::-1], sizes[::-1]))[::-1],
            _shares([total / whole for total in mass_totals[:-1]]),
            _shares([(mass_totals[-1] - total) / whole for total in mass_totals[1:]]),
            _shares(_ratios(self._by_path(mass), self._by_path(sizes))),
            bytes(map(own.__getitem__, self.headings)),
            *self._spread(of_groups),
            _logs([int(whole) // 64]) * count,
            _shares([sum(map(mul, mass, chances)) / whole]) * count,
        ]

    def _by_group(self, values: Iterable[float]) -> list[float]:
        totals = _totals(values)
        return [totals[group.stop] - totals[group.start] for group in self.groups]

    def _by_path[Number: (int, float)](self, values: Sequence[Number]) -> list[Number]:
        sums: dict[int, Number] = dict.fromkeys(self.paths, 0)
        for path, value in zip(self.paths, values, strict=True):
            sums[path] += value
        return [sums[path] for path in self.paths]

    def _spread(self, of_groups: list[bytes]) -> list[bytes]:
        """Columns with a value for each group, as columns with a value for each passage."""
        rows = list(map(bytes, zip(*of_groups, strict=True)))
        tables = [b"".join(map(rows.__getitem__, groups)) for groups in self.around]
        return [table[at :: len(of_groups)] for table in tables for at in range(len(of_groups))]


def _totals(values: Iterable[float]) -> list[float]:
    return list(accumulate(values, initial=0))


def _ratios(parts: Sequence[float], wholes: Sequence[float]) -> list[float]:
    return [part / whole for part, whole in zip(parts, wholes, strict=True)]


def _fading_mean(mass: list[float], sizes: list[int]) -> list[float]:
    """For each passage, the mean chance of those before it, the nearest counting most."""
    means, kept, seen = [], 0.0, 1.0
    for part, size in zip(mass, sizes, strict=True):
        means.append(kept / seen)
        kept, seen = kept * 0.75 + part, seen * 0.75 + size
    return means


def _logs(numbers: Iterable[int]) -> bytes:
    return bytes([LOGARITHMS[number if number < 2048 else -1] for number in numbers])


def _shares(shares: Iterable[float]) -> bytes:
    return bytes([int(share * 100) for share in shares])


def _signed(numbers: Iterable[int]) -> bytes:
    return bytes([0 if number < -128 else 255 if number > 127 else number + 128 for number in numbers])


def _shifted(column: bytes, by: int) -> bytes:
    """Each passage gets the value of the one `by` places after it."""
    padding = bytes(abs(by))
    return (padding + column + padding)[abs(by) + by :][: len(column)]
