"""Count what a site's pages have in common."""

from collections import Counter
from dataclasses import dataclass

from webfold.extract import block
from webfold.extract.block import Outline, Role


@dataclass(frozen=True, slots=True)
class Repeats:
    """On how many of the sampled pages each text and name occurs. Those on too few are left out."""

    pages: int
    copies: int
    texts: dict[int, int]
    titles: dict[int, int]
    openings: frozenset[int]  # Of blocks whose text starts the same way on most pages.
    names: frozenset[int]
    kinds: frozenset[int]
    families: frozenset[int]
    site_titles: frozenset[int]  # A <title> that most pages have names the site.

    def is_sitewide(self, digest: int) -> bool:
        return self.texts.get(digest, 0) * 2 > self.pages

    def title_of(self, page: Outline) -> int:
        """The block that holds the page's title, or 0. A heading on many pages names the site or a section."""
        best = text = found = 0
        # Each of several books on one host puts its name over its own chapters only.
        in_main = _headings_in_main(page)
        main_is_titled = any(
            index in in_main and rank >= block.FORMAL_TITLE and digest not in self.titles
            for index, digest, rank in page.headings
        )
        for index, digest, rank in page.headings:
            if main_is_titled and digest in self.titles and index not in in_main:
                continue
            if self.titles.get(digest, 0) * 2 > self.pages or (rank < block.FORMAL_TITLE and digest in self.titles):
                continue
            if rank > best or (rank, digest) == (best, text):  # A bar at the top may repeat the title below it.
                best, text, found = rank, digest, index
        return found


def _headings_in_main(page: Outline) -> set[int]:
    spans = [range(box.offset, box.offset + box.size) for box in page.blocks if box.role == Role.MAIN]
    return {index for index, _, _ in page.headings for span in spans if page.blocks[index].offset in span}


def count_repeats(pages: list[Outline], min_pages: int) -> Repeats:
    texts, titles, names, kinds, openings = (Counter[int]() for _ in range(5))
    for page in pages:
        texts.update({item.digest for item in page.blocks})
        titles.update({heading.digest for heading in page.headings})
        names.update({item.name for item in page.blocks})
        kinds.update({item.kind for item in page.blocks if item.flags & block.CLASSED})
        openings.update({item.name ^ item.opening for item in page.blocks})

    def common(counts: Counter[int], least: float = min_pages) -> dict[int, int]:
        return {key: count for key, count in counts.items() if count >= least}

    copies = _copies(pages, texts)
    repeated = max(min_pages, min(min_pages * copies, len(pages) // 2 + 1))
    return Repeats(
        pages=len(pages),
        copies=copies,
        texts=common(texts, repeated),
        titles=common(titles, repeated),
        openings=frozenset(common(openings, max(min_pages, len(pages) / 2))),
        names=frozenset(common(names)),
        kinds=frozenset(common(kinds)),
        families=frozenset(common(Counter(page.family for page in pages), max(min_pages, len(pages) / 10))),
        site_titles=frozenset(common(Counter(page.title for page in pages), max(min_pages, len(pages) // 2 + 1))),
    )


def _copies(pages: list[Outline], texts: Counter[int]) -> int:
    """How many pages carry a typical page's longest paragraph: above 1 where a manual is kept in several versions."""
    counts = []
    for page in pages:
        paragraphs = [item for item in page.blocks if item.flags & block.PROSE and texts[item.digest] * 2 <= len(pages)]
        longest = max(paragraphs, key=lambda item: item.size - item.linked, default=None)
        counts.append(texts[longest.digest] if longest else 1)
    return sorted(counts)[(len(counts) - 1) // 2] if counts else 1
