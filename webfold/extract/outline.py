"""A page's outline: where each of its outer blocks sits, what it says, and how much of that is links.

A template lives in the outer boxes of a page, so the outline looks into the largest boxes first and stops at a fixed
number of blocks. Its cost therefore follows the length of the text, which lxml reads, and not the number of elements.
"""

from copy import deepcopy
from heapq import heappop, heappush
from itertools import islice
from zlib import crc32

from lxml import etree

from webfold.extract import block
from webfold.extract.block import Heading, Role, pack
from webfold.extract.document import Element
from webfold.extract.labels import label_of, role_of_opening
from webfold.extract.runs import HEADINGS, SOLID, UNREAD, Run, runs_in, text_of
from webfold.extract.title_candidates import likely_titles

USUAL_BLOCKS = 56
MOST_BLOCKS = 240  # Reached only by boxes that hold the title or much of the page.
SMALLEST_BOX = 24
SAMPLED_LINKS = 5
OPENING_BYTES = 8
LONGEST_NOTICE = 2000
SHAPE_DEPTH = 3
UNOPENED_ROLES = (Role.MENU, Role.CONTENTS, Role.BREADCRUMBS, Role.PAGER, Role.AUTHORED, Role.CONTROL)

# Positions in a block's list of fields, which is a `Block` once it is stored.
FIRST_CHILD, END_CHILD, DIGEST, OFFSET, SIZE, LINKED, LINKS, ROLE, FLAGS = 2, 3, 7, 9, 10, 11, 12, 13, 14


def outline(root: Element) -> bytes:
    """The compact description of a page that templates are learned from. The tree is left as it is."""
    body = next(root.iterchildren("body"))
    if next(body.iter(*UNREAD), None) is not None:
        body = deepcopy(body)
        etree.strip_elements(body, *UNREAD, with_tail=False)
    return _Outliner(body, root.findtext("head/title") or "").outline(_family(root))


def _family(root: Element) -> int:
    sheets = [link.get("href", "").rpartition("/")[2] for link in root.iterfind("head/link[@rel='stylesheet']")]
    makers = [meta.get("content", "") for meta in root.iterfind("head/meta[@name='generator']")]
    return crc32(" ".join(sheets[:2] + makers[:1]).encode())


class _Outliner:
    def __init__(self, body: Element, title: str) -> None:
        self.title = title
        self.headings = likely_titles(body, title)
        self.around_titles = {
            box for heading, _, rank in self.headings if rank >= block.SURE_TITLE for box in heading.iterancestors()
        }
        main = next(body.iter("main"), None)
        self.around_main = set() if main is None else {main, *main.iterancestors()}
        self.around_titles |= self.around_main
        text = text_of(body)
        self.blocks = [[0, 0, 0, 0, 0, 0, 0, crc32(text), 0, 0, len(text), 0, 0, 0, 0]]
        self.elements = [[body]]
        self.closed: list[tuple[float, int, int, bytes]] = [
            (0, 0, 0, text)
        ]  # A heap of (priority, block, depth, text).
        self.shape: set[int] = set()

    def outline(self, family: int) -> bytes:
        blocks = self.blocks
        while self.closed and len(blocks) < MOST_BLOCKS:
            priority, index, depth, text = heappop(self.closed)
            if priority > -1 / 3 and len(blocks) >= USUAL_BLOCKS:
                break
            self._open(index, depth + 1, text)
        identity = title = crc32(self.title.encode())
        for fields, elements in zip(reversed(blocks), reversed(self.elements), strict=True):
            if inside := blocks[fields[FIRST_CHILD] : fields[END_CHILD]]:
                fields[LINKED] = sum([child[LINKED] for child in inside])
                fields[LINKS] = sum([child[LINKS] for child in inside])
                in_page = sum([child[LINKS] for child in inside if child[FLAGS] & block.IN_PAGE])
                fields[FLAGS] |= block.IN_PAGE * (in_page * 3 > fields[LINKS] * 2)
                fields[FLAGS] |= max([child[FLAGS] & block.CODE for child in inside])
            else:
                _measure_links(fields, elements)
                if fields[LINKED] * 2 < fields[SIZE] and fields[ROLE] < block.FIRST_CHROME_ROLE:
                    identity += fields[DIGEST]
        shape = sum(self.shape) & 0xFFFFFFFF
        return pack(shape, identity & 0xFFFFFFFF, family, title, self._placed_headings(), blocks)

    def _open(self, index: int, depth: int, text: bytes) -> None:
        """Add the blocks that lie directly in a box."""
        blocks, parent = self.blocks, self.blocks[index]
        runs = runs_in(self.elements[index][0], text, self.around_titles)
        labels = [label_of(run.elements[0], run.tag) if run.tag else _UNLABELLED for run in runs]
        names = _numbered([label.name for label in labels])
        places = _numbered([label.place for label in labels])
        kinds = [label.kind for label in labels]
        parent[FIRST_CHILD], parent[END_CHILD] = len(blocks), len(blocks) + len(runs)
        offset, page_size = parent[OFFSET], blocks[0][SIZE] or 1
        for run, label, name, place in zip(runs, labels, names, places, strict=True):
            start, stop, elements, tag, text, flags = run
            size, role, twins = len(text), label.role, kinds.count(label.kind)
            flags |= block.TWIN * (twins > 1) | block.CLASSED * label.classed
            if role >= block.FIRST_CHROME_ROLE and tag and elements[0] in self.around_main:
                role = Role.NONE
            elif (
                (role < block.FIRST_CHROME_ROLE or role == Role.MENU)
                and role != Role.AUTHORED
                and size < LONGEST_NOTICE
                and tag not in HEADINGS
            ):
                role = role_of_opening(text) or role
            if tag not in SOLID and not flags & block.PICTURE:
                if depth <= SHAPE_DEPTH and label.classed and twins == 1 and index + depth < 12:
                    self.shape.add(label.kind)
                if priority := self._priority(run, role, size / page_size, twins):
                    heappush(self.closed, (-priority, len(blocks), depth, text))
            digest, opening = crc32(text), crc32(text[:OPENING_BYTES]) & 0xFFFF
            size *= not flags & block.PICTURE
            blocks.append(
                [start, stop, 0, 0, name, place, label.kind, digest, opening, offset, size, 0, 0, role, flags]
            )
            self.elements.append(elements)
            offset += size

    def _priority(self, run: Run, role: int, share: float, twins: int) -> float:
        """How much a box deserves to be looked into; 0 if it should stay whole."""
        box = run.elements[0]
        if not len(box) or (run.tag == "a" and box.get("href") is not None):
            return 0
        if box in self.around_titles:
            return 1
        if len(run.text) < SMALLEST_BOX or (role in UNOPENED_ROLES and (share < 0.5 or run.tag != "div")):
            return 0
        if not _holds_boxes(box, run.tag):
            return 0
        return share if share > 0.6 else share / twins

    def _placed_headings(self) -> list[Heading]:
        indexes = {element: index for index, elements in enumerate(self.elements) for element in elements}
        placed = []
        for heading, digest, rank in self.headings:
            element: Element | None = heading
            while element is not None and element not in indexes:
                element = element.getparent()
            placed.append(Heading(0 if element is None else indexes[element], digest, rank))
        return placed


_UNLABELLED = label_of(etree.Element("text"), "text")


def _holds_boxes(box: Element, tag: str) -> bool:
    """False for a plain list and a table of data, which are kept or folded whole."""
    if tag in ("ul", "ol"):
        return any(child.tag in ("div", "article", "section", "table") for child in islice(box[0], 2))
    if tag == "table":
        first = next(box.iter("th", "caption", "td"), None)
        return first is not None and (first.tag == "td" or next(box.iterdescendants("table"), None) is not None)
    return True


def _numbered(names: list[int]) -> list[int]:
    """Tell siblings of one name apart: the first, the second, the last two, and the rest."""
    if len(set(names)) == len(names):
        return names
    numbered, seen = [], dict.fromkeys(names, 0)
    for name in names:
        before = seen[name]
        seen[name] += 1
        after = names.count(name) - before - 1
        number = (
            0
            if before == after == 0
            else 1
            if before == 0
            else 2
            if after == 0
            else 3
            if before == 1
            else 4
            if after == 1
            else 5
        )
        numbered.append(name ^ number)
    return numbered


def _measure_links(fields: list[int], elements: list[Element]) -> None:
    """Estimate from an even sample of a block's links how much of its text they hold."""
    links: list[Element] = []
    for element in elements:
        if len(element):
            links += element.iter("a", "button", "label", "select", "pre")
        elif element.tag in ("a", "button", "label", "pre"):
            links.append(element)
    if not links:
        return
    sample = links[:: -(-len(links) // SAMPLED_LINKS)]
    linked = count = in_page = 0
    for link in sample:
        if (href := link.get("href")) is not None or link.tag not in ("a", "pre"):
            linked += len(text_of(link))
            count += 1
            in_page += href is not None and href.startswith("#")
        elif link.tag == "pre":
            fields[FLAGS] |= block.CODE
    fields[LINKED] = min(fields[SIZE], linked * len(links) // len(sample))
    fields[LINKS] = count * len(links) // len(sample)
    fields[FLAGS] |= block.IN_PAGE * (in_page * 3 > count * 2)
