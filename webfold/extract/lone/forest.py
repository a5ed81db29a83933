"""Gradient-boosted trees, evaluated for all of a page's passages at once.

A feature is a column of one byte per passage. Spread over a Python integer, 16 bits to a passage, a whole column is
compared with a threshold by one addition, so the interpreter's work grows with the trees and not with the page.
"""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass

UNITS_PER_LOGIT = 512
LANE_MIDDLE = 1 << 15  # Scores are signed, and must stay within this many units of zero.
CARRY = 1 << 8


@dataclass(frozen=True, slots=True)
class Forest:
    """`splits` holds four numbers a split: the node to split, a column, a threshold, and a gain in units.

    Node 0 is every passage, and splitting it starts a tree. The n-th split of a tree makes node 2n - 1 of the passages
    at or under the threshold, and node 2n of those over it, whose score rises by the gain.
    """

    bias: int
    splits: Sequence[int]

    def predict(self, columns: Sequence[bytes]) -> list[float]:
        """A probability for each passage."""
        count = len(columns[0])
        ones = int.from_bytes(b"\1\0" * count, "little")
        spread = bytearray(2 * count)
        lanes = []
        for column in columns:
            spread[::2] = column
            lanes.append(int.from_bytes(spread, "little"))
        headroom = [ones * (CARRY - 1 - threshold) for threshold in range(CARRY)]
        everyone = ones * CARRY
        total = everyone * (LANE_MIDDLE + self.bias)
        nodes = [everyone]
        numbers = iter(self.splits)
        for node, feature, threshold, gain in zip(numbers, numbers, numbers, numbers, strict=True):
            if not node:
                nodes = [everyone]
            members = nodes[node]
            if members and (over := (lanes[feature] + headroom[threshold]) & members):
                total += over * gain
                nodes += (members ^ over, over)
            else:
                nodes += (members, 0)
        scores = struct.unpack(f"<{count}H", (total // CARRY).to_bytes(2 * count, "little"))
        return [1 / (1 + math.exp((LANE_MIDDLE - score) / UNITS_PER_LOGIT)) for score in scores]
