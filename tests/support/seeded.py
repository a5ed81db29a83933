"""Settings for property tests. `FUZZ=100 bin/check` tries a hundred times as many examples."""

import os

from hypothesis import settings

EFFORT = int(os.environ.get("FUZZ", 1))


def seeded(examples):
    return settings(derandomize=True, max_examples=examples * EFFORT, deadline=None, database=None)
