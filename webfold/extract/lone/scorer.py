"""The learned model that gives each passage its chance of being content. benchmarks/train_scorer.py makes it."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import orjson

from webfold.extract.lone.features import Features
from webfold.extract.lone.forest import Forest

MODEL_FILE = "scorer.json"


@dataclass(frozen=True, slots=True)
class Scorer:
    name_weights: dict[str, int]  # For tags and the words in classes and ids.
    word_weights: dict[str, int]  # For the words that a passage opens with.
    first: Forest
    second: Forest  # Sees the first one's opinion of a passage's surroundings.

    def chances(self, features: Features) -> list[float]:
        columns = features.first_columns()
        return self.second.predict(columns + features.second_columns(self.first.predict(columns)))


@cache
def load_scorer() -> Scorer:
    model = orjson.loads(files("webfold.extract.lone").joinpath(MODEL_FILE).read_bytes())
    return Scorer(model["name_weights"], model["word_weights"], Forest(**model["first"]), Forest(**model["second"]))
