"""What lies around each passage: the names on its path from the body, and the groups that it belongs to."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

from webfold.extract.lone.columns import running_totals
from webfold.extract.lone.cues import Label, label_of, label_tokens, roles_of
from webfold.extract.lone.passages import Layout

REGION_SHARE = 0.25
PATH_CLASS_LENGTH = 6  # What follows is often a number or a state, which differs between the items of one list.


class Names:
    """`inherited` has, for each box, the sum, least and greatest of the weights on its path, its roles, and a number
    that it shares with the boxes that have a path like its own.
    """

    def __init__(self, layout: Layout, weights: Mapping[str, int]) -> None:
        known: dict[Label, tuple[int, int]] = {}
        paths: dict[tuple[int, str, str], int] = {}
        self.inherited = inherited = [(0, 0, 0, 0, 0)]
        self.own_roles = [0]
        for box in layout.boxes[1:]:
            label = label_of(box)
            if (own := known.get(label)) is None:
                tokens = label_tokens(label)
                own = known[label] = sum(map(weights.get, tokens, repeat(0))), roles_of(tokens)
            weight, own_roles = own
            self.own_roles.append(own_roles)
            total, least, greatest, roles, path = inherited[box.parent_index]
            least, greatest = weight if weight < least else least, weight if weight > greatest else greatest
            path = paths.setdefault((path, box.tag, label[1][:PATH_CLASS_LENGTH]), len(paths) + 1)
            inherited.append((total + weight, least, greatest, roles | own_roles, path))
        self.paths = [inherited[passage.box.index][4] for passage in layout.passages]

    def sums(self, values: Iterable[float]) -> list[float]:
        """For each passage, the sum over all the passages with its path."""
        sums = dict.fromkeys(self.paths, 0.0)
        for path, value in zip(self.paths, values, strict=True):
            sums[path] += value
        return [sums[path] for path in self.paths]


class Groups:
    """A group is a box with more passages than any one box in it.

    A passage is described by five: the three nearest, its section (the largest with under a quarter of the page's
    text) and its region (the smallest with more).
    """

    def __init__(self, layout: Layout) -> None:
        self.boxes = groups = [layout.boxes[0]]
        region_size = REGION_SHARE * layout.size_totals[-1]
        by_box = [(0, 0, 0, 0, 0)]
        for box in layout.boxes[1:]:
            around = by_box[box.parent_index]
            if (count := box.stop - box.start) > 1:
                near, middle, _, section, region = around
                if count == groups[near].stop - groups[near].start:
                    groups[near] = box
                else:
                    new = len(groups)
                    groups.append(box)
                    if layout.size(box) > region_size:
                        section = region = new
                    elif section == region:
                        section = new
                    around = new, near, middle, section, region
            by_box.append(around)
        self.around = list(zip(*(by_box[passage.box.index] for passage in layout.passages), strict=True))
        self.starts = [group.start for group in groups]

    def sums(self, values: Iterable[float]) -> list[float]:
        """For each group, the sum over its passages."""
        totals = running_totals(values)
        return [totals[group.stop] - totals[group.start] for group in self.boxes]

    def spread(self, columns: Sequence[bytes]) -> list[bytes]:
        """Columns with a row for each group, as five times as many with a row for each passage."""
        rows = list(map(bytes, zip(*columns, strict=True)))
        tables = [b"".join(map(rows.__getitem__, groups)) for groups in self.around]
        return [table[at :: len(columns)] for table in tables for at in range(len(columns))]
