"""Learn the chrome that recurs inside the content: "Back to top" after each section, "Reply" under each post.

An outline reaches only the first few of these, so a plan names their kind, and folding sweeps the page for it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from webfold.extract import block
from webfold.extract.block import Block, Role
from webfold.extract.claims import CLAIMED
from webfold.extract.plan import Finding, Sweep
from webfold.extract.slots import Pages, Reasons
from webfold.extract.verdict import SWEPT

LONGEST_BAR = 80
MOST_TEXTS = 4


@dataclass(slots=True)
class _Kind:
    blocks: int = 0
    seen: int = 0
    pages: float = 0
    recurs: int = 0  # Pages with the same bar of links twice.
    pagers: int = 0  # Blocks that are chrome and lead to the previous and next parts.
    paged: int = 0  # Pages with more of those than one at each end.
    texts: Counter[int] = field(default_factory=Counter)


def learn_sweeps(pages: Pages, reasons: Reasons, min_pages: int) -> tuple[Sweep, ...]:
    kinds: dict[int, _Kind] = defaultdict(_Kind)
    for (page, stands_for), page_reasons in zip(pages, reasons, strict=True):
        here: dict[int, list[tuple[Block, str | None]]] = defaultdict(list)
        for item, reason in zip(page.blocks, page_reasons, strict=True):
            if item.flags & block.CLASSED and not item.flags & (block.HEADING | block.CODE):
                here[item.kind].append((item, reason))
        for key, found in here.items():
            kind = kinds[key]
            kind.blocks += len(found)
            kind.seen += 1
            kind.pages += stands_for
            if linked := [pair for pair in found if pair[0].links and pair[0].role != Role.AUTHORED]:
                _add(kind, linked)
    return tuple(sweep for key in sorted(kinds) for sweep in _sweeps(key, kinds[key], min_pages))


def _add(kind: _Kind, linked: list[tuple[Block, str | None]]) -> None:
    bars = [item.digest for item, _ in linked if item.size <= min(LONGEST_BAR, 2 * item.linked)]
    kind.texts.update(bars)
    kind.recurs += len(set(bars)) < len(bars)
    pagers = [reason for item, reason in linked if item.role in (Role.PAGER, Role.MENU)]
    kind.pagers += sum(reason is not None for reason in pagers)
    kind.paged += len(pagers) > 2


def _sweeps(key: int, kind: _Kind, min_pages: int) -> list[Sweep]:
    pages = round(kind.pages)
    if kind.paged >= min_pages and kind.pagers >= 0.7 * kind.blocks:
        return [Sweep(key, None, Finding(f"{key:08x}", CLAIMED[Role.MENU], False, pages))]
    if kind.seen < min_pages or kind.recurs * 5 < kind.seen:
        return []
    usual = kind.texts.most_common(min(MOST_TEXTS, 1 + kind.seen // 3))
    if sum(count for _, count in usual) < 0.9 * kind.blocks:
        return []
    digests = sorted(digest for digest, count in usual if count >= min_pages)
    return [Sweep(key, digest, Finding(f"{digest:08x}", SWEPT, True, pages)) for digest in digests]
