"""Train the lone-page scorer, and report its F1 under cross-validation grouped by domain.

    pip install lightgbm==4.6.0 scikit-learn==1.9.0
    python benchmarks/train_scorer.py wcxb-dev.jsonl.zst

The data has one JSON record a line, with `url`, `type`, `html`, and the wanted text as `content`. The shipped model was
trained on the development split of WCXB, the Web Content Extraction Benchmark (Murrough Foley, 2026, CC BY 4.0).
"""

import argparse
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from compression import zstd
from dataclasses import dataclass
from itertools import accumulate, chain, compress
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import urlsplit

import lightgbm
import numpy as np
import orjson
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from webfold.extract.document import parse
from webfold.extract.lone import choose, scorer
from webfold.extract.lone.cues import label_of, label_tokens, opening_tokens
from webfold.extract.lone.features import Features
from webfold.extract.lone.forest import UNITS_PER_LOGIT, Forest
from webfold.extract.lone.passages import Layout, read_layout
from webfold.extract.lone.pruning import readable_body

FOLDS = 5
WORD = re.compile("[\u3040-\u30ff\u3400-\u9fff]|[^\\W_\u3040-\u30ff\u3400-\u9fff]+")
SHINGLE = 4
NEAR = 12
LONG_MANUAL = 500
WORDLESS_EVERY = 4
WEIGHT_UNITS = 16
TREES = {"objective": "cross_entropy", "num_threads": 1, "verbose": -1, "max_bin": 63, "num_leaves": 16}
TREES |= {"feature_fraction": 0.3, "min_data_in_leaf": 150, "lambda_l2": 50, "seed": 0}
FIRST_ROUND = TREES | {"num_iterations": 70, "learning_rate": 0.16}
SECOND_ROUND = TREES | {"num_iterations": 140, "learning_rate": 0.1, "extra_trees": True}


@dataclass
class Example:
    kind: str
    domain: str
    layout: Layout
    words: list[list[str]]  # Of each passage.
    wanted: list[str]
    labels: np.ndarray  # The share of each passage that is wanted.
    weights: np.ndarray

    @property
    def fold(self) -> int:
        return zlib.crc32(self.domain.encode()) % FOLDS


def words_of(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).lower())


def read_examples(path: Path) -> Iterator[Example]:
    with zstd.open(path, options={zstd.DecompressionParameter.window_log_max: 31}) as file:
        for number, record in enumerate(map(orjson.loads, file)):
            layout = read_layout(readable_body(parse(record["html"])))
            words, wanted = [words_of(passage.text) for passage in layout.passages], words_of(record["content"])
            labels, counts = np.array(wanted_shares(words, wanted)), np.array([len(each) for each in words])
            # F1 is averaged over pages, so a word of a short page counts for more. Ill-aligned labels count for less.
            aligned = min(1, (counts * labels).sum() / len(wanted)) ** 2
            weights = aligned * (np.minimum(counts, 300) + 2) / (0.7 * len(wanted) + 0.3 * counts.sum() + 50)
            if record["type"] == "documentation" and len(wanted) > LONG_MANUAL and labels.any():
                rest = slice(np.flatnonzero(labels > 0.5).max(initial=0) + 1, None)
                if counts[rest].sum() > len(wanted) / 3:  # The labels of long manuals often stop part of the way down.
                    weights[rest] = 0
            domain = urlsplit(record["url"]).netloc.removeprefix("www.") or str(number)
            yield Example(record["type"], domain, layout, words, wanted, labels, np.minimum(weights, 0.1))


def wanted_shares(passages: list[list[str]], wanted: list[str]) -> list[float]:
    """Match the longest common runs of words first, so that a heading wins over its copy in a table of contents."""
    page = list(chain.from_iterable(passages))
    found, used = bytearray(len(page)), bytearray(len(wanted))
    for length, here, there in sorted(common_runs(page, wanted), key=lambda run: -run[0]):
        free = [step for step in range(length) if not found[here + step] and not used[there + step]]
        for step in free if len(free) >= SHINGLE else ():
            found[here + step] = used[there + step] = 1
    starts = accumulate(map(len, passages), initial=0)
    shares = [sum(found[at : at + len(words)]) / (len(words) or 1) for at, words in zip(starts, passages, strict=False)]
    # Passages too short to form a run take the words left over, those nearest to the content first.
    left = Counter(word for word, is_used in zip(wanted, used, strict=True) if not is_used)
    content = [index for index, share in enumerate(shares) if share > 0.5] or [0]
    unmatched = [index for index, share in enumerate(shares) if not share and passages[index]]
    for distance, index in sorted((min(abs(index - other) for other in content), index) for index in unmatched):
        own = Counter(passages[index])
        if distance <= NEAR and (share := (own & left).total() / own.total()) >= 0.8:
            shares[index] = share
            left -= own
    return shares


def common_runs(page: list[str], wanted: list[str]) -> Iterator[tuple[int, int, int]]:
    """The length of each run of words that both have, and where it starts in each."""
    places = defaultdict(list)
    for there in range(len(wanted) - SHINGLE + 1):
        places[tuple(wanted[there : there + SHINGLE])].append(there)
    for here in range(len(page)):
        for there in places.get(tuple(page[here : here + SHINGLE]), [])[:30]:
            if not (here and there and page[here - 1] == wanted[there - 1]):
                length, most = SHINGLE, min(len(page) - here, len(wanted) - there)
                while length < most and page[here + length] == wanted[there + length]:
                    length += 1
                yield length, here, there


def path_tokens(layout: Layout) -> list[list[str]]:
    paths: list[list[str]] = []
    for box in layout.boxes:
        paths.append([*paths[box.parent.index], *label_tokens(label_of(box))] if box.parent else [])
    return [paths[passage.lead.index] for passage in layout.passages]


class Trainer:
    """Each fit gives a model per fold, which has not seen that fold, and last a model that has seen everything.

    A round learns from earlier rounds' held-out answers, so it trusts them no more than they deserve on a new site.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.labels = np.concatenate([example.labels for example in examples])
        self.weights = np.concatenate([example.weights for example in examples])
        folds = np.concatenate([[example.fold] * len(example.labels) for example in examples])
        self.training_rows = [folds != fold for fold in range(FOLDS + 1)]

    def train(self) -> list[scorer.Scorer]:
        layouts, folds = [example.layout for example in self.examples], [example.fold for example in self.examples]
        names = self.fit_tokens([path_tokens(layout) for layout in layouts], fewest_domains=8, strength=0.3)
        openings = [[opening_tokens(passage.text) for passage in layout.passages] for layout in layouts]
        words = self.fit_tokens(openings, fewest_domains=20, strength=3)
        # Nearly all the pages are English. Hiding the words of some teaches the trees to manage in other languages.
        features = [
            Features(layout, names[fold], words[fold] if number % WORDLESS_EVERY else {})
            for number, (layout, fold) in enumerate(zip(layouts, folds, strict=True))
        ]
        tables = [page.first_columns() for page in features]
        first = self.fit_forests(tables, FIRST_ROUND)
        for table, page, fold in zip(tables, features, folds, strict=True):
            table += page.second_columns(first[fold].predict(table))
        return list(map(scorer.Scorer, names, words, first, self.fit_forests(tables, SECOND_ROUND), strict=True))

    def fit_tokens(self, pages: list[list[list[str]]], fewest_domains: int, strength: float) -> list[dict[str, int]]:
        by_domain = defaultdict(set)
        for example, page in zip(self.examples, pages, strict=True):
            by_domain[example.domain].update(*page)
        domains = Counter(chain.from_iterable(by_domain.values()))
        vocabulary = sorted(token for token, count in domains.items() if count >= fewest_domains)
        counts = CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype=float).transform(
            chain.from_iterable(pages)
        )
        weights = np.concatenate([self.token_weights(example) for example in self.examples])
        models = []
        for rows in self.training_rows:
            fit = LogisticRegression(C=strength, max_iter=300).fit(counts[rows], self.labels[rows] > 0.5, weights[rows])
            rounded = (round(weight * WEIGHT_UNITS) for weight in fit.coef_[0])
            models.append({token: weight for token, weight in zip(vocabulary, rounded, strict=True) if weight})
        return models

    @staticmethod
    def token_weights(example: Example) -> np.ndarray:
        """Flatter than the trees' weights, since the telling tokens are those of short passages."""
        weights = (np.minimum([len(words) for words in example.words], 150) + 3) ** 0.75
        return weights / ((weights * (1 + example.labels)).sum() / 2 + 20)

    def fit_forests(self, tables: list[list[bytes]], settings: dict[str, Any]) -> list[Forest]:
        matrix = np.concatenate(
            [np.frombuffer(b"".join(table), np.uint8).reshape(len(table), -1).T for table in tables]
        )
        # Most rows weigh next to nothing, so a sample of those stands in for them.
        floor = np.quantile(self.weights, 0.85)
        sampled = np.random.default_rng(0).random(len(matrix)) < self.weights / floor
        weights = np.maximum(self.weights, floor)
        weights /= weights[sampled].mean()
        forests = []
        for rows in (sampled & rows for rows in self.training_rows):
            booster = lightgbm.train(settings, lightgbm.Dataset(matrix[rows], self.labels[rows], weight=weights[rows]))
            forests.append(forest := to_forest(booster))
            if not np.allclose(forest.predict(tables[0]), booster.predict(matrix[: len(tables[0][0])]), atol=0.02):
                raise SystemExit("the exported trees disagree with LightGBM's")
        return forests


def to_forest(booster: lightgbm.Booster) -> Forest:
    def lowest(node: dict[str, Any]) -> int:
        """The value of the leaf that is reached by being under every threshold."""
        return round(node["leaf_value"] * UNITS_PER_LOGIT) if "leaf_value" in node else lowest(node["left_child"])

    bias, splits = 0, []
    for tree in booster.dump_model()["tree_info"]:
        nodes = [tree["tree_structure"]]
        bias += lowest(nodes[0])
        for number, node in enumerate(nodes):
            if "leaf_value" not in node:
                gain = lowest(node["right_child"]) - lowest(node)
                splits += [number, node["split_feature"], int(node["threshold"]), gain]
                nodes += [node["left_child"], node["right_child"]]
    return Forest(bias, splits)


def report(examples: Sequence[Example], scorers: Sequence[scorer.Scorer]) -> None:
    scores = defaultdict(list)
    for example in examples:
        kept = choose(example.layout, scorers[example.fold]) if example.words else []
        got = Counter(chain.from_iterable(compress(example.words, kept)))
        f1 = 2 * (got & Counter(example.wanted)).total() / (got.total() + len(example.wanted))
        scores[example.kind].append(f1)
        scores["all"].append(f1)
    for kind, values in sorted(scores.items()):
        print(f"{kind:14}{len(values):5} pages  f1 {mean(values):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="labelled pages, as .jsonl.zst")
    parser.add_argument("-o", "--out", type=Path, default=Path(scorer.__file__).with_name(scorer.MODEL_FILE))
    arguments = parser.parse_args()
    examples = list(read_examples(arguments.data))
    scorers = Trainer([example for example in examples if example.words]).train()
    arguments.out.write_bytes(orjson.dumps(scorers[FOLDS], option=orjson.OPT_APPEND_NEWLINE))
    report(examples, scorers)


if __name__ == "__main__":
    main()
