"""Retrieval chunks: a page's sections, each split further only if it is too long."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from webfold.markdown.draft import Draft, Slugs
from webfold.markdown.reading import plain_text
from webfold.options import Options
from webfold.packing import digest
from webfold.page import Page
from webfold.retrieve.blocks import Block, blocks_of
from webfold.retrieve.prose import cut
from webfold.retrieve.splitting import split
from webfold.retrieve.trail import Trail, best_id, letters, with_fragment

type Chunk = dict[str, Any]


class Section(NamedTuple):
    headings: list[str]
    fragment: str
    blocks: list[Block]


def chunks_of(page: Page, draft: Draft, options: Options) -> Iterator[Chunk]:
    """Links are inline and images remote whatever the options say, since a chunk must stand alone."""
    ids = defaultdict[str, deque[str]](deque)
    for heading in draft.headings():
        ids[letters(heading.text)].append(best_id(heading.ids, heading.text))

    def fragment_of(heading: str) -> str:
        return waiting.popleft() if (waiting := ids[letters(heading)]) else ""

    return _records(page, _texts(_sections(draft.render(place=page.url), fragment_of), options))


def chunks_of_markdown(page: Page, options: Options) -> Iterator[Chunk]:
    """For a page that was Markdown to begin with. Its fragments are those that GitHub gives."""
    return _records(page, _texts(_sections(page.markdown, Slugs().next), options))


def chunks_of_text(page: Page, options: Options) -> Iterator[Chunk]:
    """For plain text, held in `page.markdown`, in which `#` and backticks mean nothing."""

    def texts() -> Iterator[tuple[Section, str]]:
        before = ""
        for part in cut(page.markdown.strip(), options.size - options.overlap, first=options.size):
            repeated = before[-options.overlap :] if options.overlap else ""
            if repeated != before and len(words := repeated.split(maxsplit=1)) == 2:
                repeated = words[1]
            before = repeated + part
            if part.strip():
                yield Section([], "", []), before.strip("\n").rstrip()

    return _records(page, texts())


def _sections(markdown: str, fragment_of: Callable[[str], str]) -> Iterator[Section]:
    """A heading that has only a subheading under it stays with that one."""
    trail, blocks, level = Trail(), list[Block](), 0
    for block in blocks_of(markdown):
        if block.kind == "Heading":
            above, level = level, int(block.detail["level"][1])
            if blocks and (blocks[-1].kind != "Heading" or level <= above):
                yield Section(trail.headings, trail.fragment, blocks)
                blocks = []
            heading = " ".join(plain_text(block.text).split())
            trail.enter(level, heading, fragment_of(heading))
        blocks.append(block)
    yield Section(trail.headings, trail.fragment, blocks)


def _texts(sections: Iterator[Section], options: Options) -> Iterator[tuple[Section, str]]:
    return ((section, text) for section in sections for text in split(section.blocks, options.size, options.overlap))


def _records(page: Page, texts: Iterator[tuple[Section, str]]) -> Iterator[Chunk]:
    address = (page.source or page.url).encode(errors="replace")
    repeats = Counter[bytes]()
    for index, (section, text) in enumerate(texts):
        key = digest(address, text.encode(errors="replace"))
        repeats[key] += 1
        place = (
            {"source": page.source, "fragment": section.fragment}
            if page.source
            else {"url": with_fragment(page.url, section.fragment)}
        )
        yield {
            "id": key.hex() + (f"-{repeats[key]}" if repeats[key] > 1 else ""),
            **place,
            "title": page.title,
            "headings": section.headings,
            "index": index,
            "text": text,
        }
