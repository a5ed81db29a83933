"""The content of a page that has no siblings to be compared with. docs/lone-pages.md describes the steps."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from webfold.extract.document import Element
from webfold.extract.lone.chrome import LANDMARKS
from webfold.extract.lone.features import Features
from webfold.extract.lone.passages import Layout, read_layout
from webfold.extract.lone.pruning import prune, readable_body
from webfold.extract.lone.selection import Selection

if TYPE_CHECKING:
    from webfold.extract.lone.scorer import Scorer

# In theory a passage repays keeping at half the F1 in reach. Mending adds more, so the bar is a little higher.
THRESHOLD_PER_F1 = 0.55
CONFIDENT_F1 = 0.4
SMALL_PAGE_BYTES = 1500
SMALL_PAGE_PASSAGES = 30
SURE = 0.7


def extract_lone(root: Element) -> Element:
    """The page's `<body>`, with all but its content taken out."""
    return _extract(root, _choose_alone)


def extract_with_readability(root: Element) -> Element:
    """As `extract_lone`, but readability-lxml finds the article and the scorer has no say."""
    return _extract(root, _choose_with_readability)


def choose(layout: Layout, scorer: Scorer) -> list[bool]:
    """Whether to keep each passage."""
    features = Features(layout, scorer.name_weights, scorer.word_weights)
    selection = Selection(layout, features)
    chances = scorer.chances(features)
    if _is_small(selection):
        selection.keep_likely(chances, SURE)
        _keep_main(selection)
        return selection.mended()
    confidence = _expected_f1(chances, features.sizes)
    selection.keep_likely(chances, min(confidence * THRESHOLD_PER_F1, max(chances)))
    if confidence < CONFIDENT_F1:
        _keep_article(selection)
    return selection.mended()


def _extract(root: Element, chooser: Callable[[Layout], list[bool]]) -> Element:
    body = readable_body(root)
    layout = read_layout(body)
    if layout.passages:
        prune(layout, chooser(layout))
    return body


def _choose_alone(layout: Layout) -> list[bool]:
    """A small page whose only chrome is in tags such as `<nav>` is not worth loading the model for."""
    if layout.size_totals[-1] < SMALL_PAGE_BYTES:
        selection = Selection(layout, Features(layout, {}, {}))
        _keep_main(selection)
        left_out = (chrome for chrome, is_kept in zip(selection.chrome, selection.kept, strict=True) if not is_kept)
        if _is_small(selection) and all(chrome is not None and chrome.tag in LANDMARKS for chrome in left_out):
            return selection.mended()
    from webfold.extract.lone.scorer import load_scorer

    return choose(layout, load_scorer())


def _keep_main(selection: Selection) -> None:
    boxes = selection.layout.boxes
    selection.keep_all_of(next((box for box in boxes if box.tag == "main"), boxes[0]))


def _choose_with_readability(layout: Layout) -> list[bool]:
    selection = Selection(layout, Features(layout, {}, {}))
    _keep_article(selection)
    return selection.mended()


def _keep_article(selection: Selection) -> None:
    from webfold.extract.lone.article import find_article  # Readability is slow to import, and few pages need it.

    selection.keep_around(find_article(selection.layout))


def _is_small(selection: Selection) -> bool:
    """Such a page has too little text for the scorer to weigh, and little is gained by cutting it."""
    sizes = (
        size for size, passage in zip(selection.sizes, selection.passages, strict=True) if passage.box.tag != "nav"
    )
    return selection.chrome.count(None) <= SMALL_PAGE_PASSAGES and sum(sizes) < SMALL_PAGE_BYTES


def _expected_f1(chances: Sequence[float], sizes: Sequence[int]) -> float:
    """The best F1 that any threshold would reach if the chances were exact."""
    ranked = sorted(zip(chances, sizes, strict=True), reverse=True)
    right = list(accumulate(chance * size for chance, size in ranked))
    taken = accumulate(size for _, size in ranked)
    return max(2 * part / (size + right[-1]) for part, size in zip(right, taken, strict=True))
