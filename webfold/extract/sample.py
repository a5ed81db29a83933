"""Choose the pages to learn from: some of each shape, the same ones whatever order they come in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from zlib import crc32

from webfold.extract.block import peek
from webfold.urls import path_and_query

PAGES_PER_SHAPE = 100
FEWEST_PER_SHAPE = 6
MOST_PAGES = 600
MOST_SHAPES = 300


@dataclass(slots=True)
class _Shape:
    pages: int = 0
    held: list[tuple[int, int, bytes]] = field(default_factory=list)  # (lot, identity, outline)

    def trim(self, limit: int) -> None:
        """Keep the lowest lots. Adding a page to the site then seldom changes the sample."""
        self.held.sort()
        del self.held[limit:]


def sample(outlines: Iterable[tuple[str, bytes]]) -> list[tuple[bytes, float]]:
    """Outlines, each with the number of pages that it stands for. Copies of a page count once."""
    shapes: dict[int, _Shape] = {}
    limit, held = PAGES_PER_SHAPE, 0
    for url, outline in outlines:
        key, identity = peek(outline)
        shape = shapes.get(key) or shapes.setdefault(key if len(shapes) < MOST_SHAPES else 0, _Shape())
        shape.pages += 1
        shape.held.append((crc32(path_and_query(url).encode(errors="replace")), identity, outline))
        held += 1
        if held > 3 * MOST_PAGES + 2 * len(shapes) * FEWEST_PER_SHAPE:
            limit, held = _trim(shapes, limit)
    limit, _ = _trim(shapes, limit)
    chosen: dict[int, tuple[bytes, float]] = {}
    room = MOST_PAGES
    for _, shape in sorted(shapes.items(), key=lambda item: (-item[1].pages, item[0])):
        if room <= 0:
            break
        room -= len(shape.held)
        for _, identity, outline in shape.held:
            first, pages = chosen.get(identity, (outline, 0.0))
            chosen[identity] = first, pages + shape.pages / len(shape.held)
    return list(chosen.values())


def _trim(shapes: dict[int, _Shape], limit: int) -> tuple[int, int]:
    """Lower the limit for each shape until the sample fits; return it, and the sample's size."""
    while limit > FEWEST_PER_SHAPE and sum(min(limit, len(shape.held)) for shape in shapes.values()) > MOST_PAGES:
        limit = max(FEWEST_PER_SHAPE, limit * 3 // 4)
    pages = sum(shape.pages for shape in shapes.values())
    for shape in shapes.values():
        # Many rare shapes must not crowd out a common one.
        shape.trim(max(limit, PAGES_PER_SHAPE * shape.pages // pages))
    return limit, sum(len(shape.held) for shape in shapes.values())
