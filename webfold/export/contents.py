"""The order and nesting of the table of contents.

URL paths give the sections: `/a/b` goes under `/a/`. Within a section the site's own tables of contents decide, which
are the lists of links in its pages. A page that none of them lists goes under the page that first led to it, if that
led to several. Otherwise pages keep the order of the crawl, which is that of the site's menus.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from webfold.export.names import INDEX
from webfold.markdown.draft import LINK, MARK, Draft
from webfold.store.finished import Entry

MAX_LEVEL = 7
FEWEST_UNDER_A_HUB = 3
# The indentation and number of each link that opens a list item.
LISTED_LINK = re.compile(rf"\n( *)(?:[-*]|\d+[.)]) [^\n\[]{{0,40}}\[[^\n]*?{MARK}{LINK}(\d+){MARK}")
PAGE_NUMBER = re.compile(r"\d+|=[^&]*")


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
    mentioned: int = 0  # Its turn among the links of its section's page.
    opens_section: bool = False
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
                node, folder.opens_section = folder, True

    def read(self, page_id: int, draft: Draft, locate: Callable[[str], int | None]) -> None:
        """Learn from one page's links. Pages come in the order of the crawl, and the first to list a page places it."""
        page = self.nodes[page_id]
        if len(listed := LISTED_LINK.findall("\n" + draft.text)) > 1:
            self._follow(page, [(len(indent), self.nodes.get(locate(draft.links[int(i)][1]))) for indent, i in listed])
        if page.opens_section:
            for turn, (_, url) in enumerate(draft.links, 1):
                if (node := self.nodes.get(locate(url))) and node.section is page:
                    node.mentioned = node.mentioned or turn

    def _follow(self, lister: Node, listed: list[tuple[int, Node | None]]) -> None:
        above: list[tuple[int, Node]] = []
        for indent, node in listed:
            while above and above[-1][0] >= indent:
                above.pop()
            if node is None:
                continue
            # A page that lists pages as shallow as itself is a chapter's opening if it was listed, or else a menu.
            is_below = node.depth > lister.depth or (node.depth == lister.depth and lister.listed > 0)
            belongs = node.section is lister or (node.section is lister.section and is_below)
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
    """Links to only a few of the pages are a selection, and say less about their order than the menu does."""
    for turn in (attrgetter("listed"), attrgetter("mentioned")):
        placed = sorted(filter(turn, siblings), key=turn)
        if len(placed) * 2 > len(siblings):
            return placed + [node for node in siblings if not turn(node)]
    return siblings
