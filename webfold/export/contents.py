"""The order and nesting of the table of contents.

URL paths give the sections: `/a/b` goes under `/a/`. Within a section the site's own tables of contents decide, which
are the lists of links in its pages. A page that none of them lists goes under the page that first led to it, if that
led to several. Otherwise pages keep the order of the crawl, which is that of the site's menus.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from webfold.export.names import INDEX
from webfold.markdown.draft import LINK, MARK, Draft
from webfold.store.finished import Entry

MAX_LEVEL = 7
FEWEST_UNDER_A_HUB = 3
LISTED_LINK = re.compile(rf"\n( *)(?:[-*]|\d+[.)]) [^\n\[]{{0,40}}\[[^\n]*?{MARK}{LINK}(\d+){MARK}")
PAGE_NUMBER = re.compile(r"\d+|=[^&]*")


def listed_links(draft: Draft) -> list[tuple[int, str]]:
    """The indentation and URL of each link that opens a list item."""
    return [(len(indent), draft.links[int(index)][1]) for indent, index in LISTED_LINK.findall("\n" + draft.text)]


@dataclass(slots=True, eq=False)
class Node:
    id: int | None = None  # None is a folder with no page of its own.
    label: str = ""
    depth: int = 0
    series: int = 0  # Equal for URLs that differ only in numbers, as the pages of one listing do.
    referrer: int | None = None
    section: Node | None = None
    parent: Node | None = None
    listed: int = 0  # Its turn among the pages that a table of contents placed.
    children: list[Node] | None = None

    def lineage(self) -> Iterator[Node]:
        node: Node | None = self
        while node:
            yield node
            node = node.parent


class Contents:
    def __init__(self, pages: Iterable[tuple[Entry, str]]) -> None:
        """`pages` has each page with the name that it asks for, in the order of the crawl."""
        self.nodes: dict[int | None, Node] = {}
        self.turns = 0
        at_path: dict[str, Node] = {}
        paths = []
        for entry, name in pages:
            series = hash(PAGE_NUMBER.sub("", entry.url))
            node = self.nodes[entry.id] = Node(entry.id, depth=entry.depth, series=series, referrer=entry.parent)
            paths.append(path := name.removesuffix(f"/{INDEX}") if name != INDEX else "")
            if path not in at_path or name != path:
                at_path[path] = node
        self.top = at_path.setdefault("", Node())
        for node, path in zip(self.nodes.values(), paths, strict=True):
            while node is not self.top and node.section is None:
                path = path.rpartition("/")[0]
                folder = at_path.get(path) or at_path.setdefault(path, Node(label=path.rpartition("/")[2] + "/"))
                node.section = node.parent = folder
                node = folder

    def follow(self, page_id: int, listed: list[tuple[int, int | None]]) -> None:
        """Place the pages that one page lists, given as indentation and id. The first to list a page decides."""
        lister = self.nodes[page_id]
        above: list[tuple[int, Node]] = []
        for indent, target in listed:
            while above and above[-1][0] >= indent:
                above.pop()
            if not (node := self.nodes.get(target)):
                continue
            belongs = node.section is lister or (node.section is lister.section and node.depth > lister.depth)
            if belongs and not node.listed and node.series != lister.series:
                outer = next((item for _, item in reversed(above) if item is not node), lister)
                if self._place(node, outer if outer.section is node.section else lister):
                    node.listed = self.turns = self.turns + 1
            above.append((indent, node))

    def _place(self, node: Node, parent: Node) -> bool:
        lineage = list(parent.lineage())
        if node in lineage:
            return False
        if len(lineage) <= MAX_LEVEL:
            node.parent = parent
        elif parent is not node.section:
            node.parent = parent.parent
        return True

    def _gather_under_hubs(self) -> None:
        def hub_of(node: Node) -> Node | None:
            hub = self.nodes.get(node.referrer)
            return (
                hub if hub and not node.listed and hub.section is node.section and hub.series != node.series else None
            )

        sizes = Counter(map(hub_of, self.nodes.values()))
        for node in self.nodes.values():
            if (hub := hub_of(node)) and sizes[hub] >= FEWEST_UNDER_A_HUB:
                self._place(node, hub)

    def lines(self) -> Iterator[tuple[int, int | None, str]]:
        """Level, page and label, in reading order."""
        self._gather_under_hubs()
        for node in self.nodes.values():
            while parent := node.parent:
                is_new_folder = parent.id is None and parent.children is None
                parent.children = parent.children or []
                parent.children.append(node)
                if not is_new_folder:
                    break
                node = parent
        waiting = [(self.top, 0, True)]
        while waiting:
            node, level, alone = waiting.pop()
            children = in_order(node.children or [])
            if node.id is not None or (len(children) > 1 and not alone):
                yield level, node.id, node.label
                level, alone = min(level + 1, MAX_LEVEL), True
            elif len(children) == 1:  # A label over one thing says nothing, so it joins the label below it.
                children[0].label = children[0].label and node.label + children[0].label
            waiting += [(child, level, alone and len(children) == 1) for child in reversed(children)]


def in_order(siblings: list[Node]) -> list[Node]:
    """A list that names only a few of the pages is a selection, and says less about their order than the menu does."""
    if sum(node.listed > 0 for node in siblings) * 2 < len(siblings):
        return siblings
    return sorted(siblings, key=lambda node: (not node.listed, node.listed))
