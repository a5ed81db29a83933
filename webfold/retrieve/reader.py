"""The reader's pages. They hold no script at all: contents, search and highlights are made here."""

from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files

from lxml import etree

from webfold.export import html
from webfold.extract.document import Element, parse
from webfold.markdown.draft import Slugs
from webfold.retrieve.highlight import joined, marked
from webfold.retrieve.query import Query
from webfold.retrieve.query import parse as parse_query
from webfold.retrieve.search import Hit, search
from webfold.retrieve.shelves import Leaf, Line, Shelf, href
from webfold.terminal import counted

HITS = 30
NEIGHBOURS = 150  # The side bar shows this many lines each way; the contents page has them all.
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@cache
def stylesheet() -> str:
    return html.stylesheet() + files(__package__).joinpath("reader.css").read_text(encoding="utf-8")


class Reader:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.positions = {line.name: position for position, line in enumerate(shelf.lines) if line.name}
        self.parents: list[int | None] = []
        above: list[int] = []
        for position, line in enumerate(shelf.lines):
            del above[line.level :]
            self.parents.append(above[-1] if above else None)
            above.append(position)

    def contents(self) -> str:
        items = ((line.level, _link(line)) for line in self.shelf.lines)
        heading = f'<h1>{html.text(self.shelf.title)}</h1><p class="quiet">{counted(len(self.positions), "page")}</p>'
        return self._frame("Contents", f'{heading}<nav class="contents">{"".join(html.nested_list(items))}</nav>')

    def results(self, text: str) -> str:
        with self.shelf.index() as index:
            hits, total = search(index, text, HITS)
        count = f"The best {len(hits)} of {total:,} pages" if total > len(hits) else counted(total, "page")
        items = "".join(self._hit(hit, text) for hit in hits)
        summary = count if hits else "No page matches. Try other words."
        body = f'<h1>{html.text(text)}</h1><p class="quiet">{summary}</p><ol class="hits">{items}</ol>'
        return self._frame(text, body, query=text)

    def _hit(self, hit: Hit, text: str) -> str:
        name = self.shelf.name_of(hit.key)
        snippet = joined(map(escape, hit.snippet), "<mark>", "</mark>")
        return (
            f'<li><a href="{escape(href(name, hit.fragment, text))}">{html.text(hit.title or name)}</a>'
            f'<p class="quiet">{html.text(" › ".join([name, *hit.section[-2:]]))}</p><p dir="auto">{snippet}</p></li>'
        )

    def page(self, name: str, leaf: Leaf, text: str) -> str:
        article = next(parse(html.article(leaf.markdown)).iter("article"))
        _name_headings(article)
        if text:
            with self.shelf.index() as index:
                _highlight(article, parse_query(text, index.occurs))
        has_title = any(element.tag in HEADINGS for element in article[:3])
        body = "" if has_title else f"<h1>{html.text(leaf.title)}</h1>"
        body += etree.tostring(article, method="html", encoding="unicode", with_tail=False)
        position = self.positions.get(name)
        return self._frame(leaf.title, body + self._footer(position, leaf.url), position, text, leaf.lang)

    def message(self, title: str, text: str) -> str:
        return self._frame(title, f"<h1>{html.text(title)}</h1><p>{html.text(text)}</p>")

    def _footer(self, position: int | None, url: str | None) -> str:
        turns = ""
        if position is not None:
            for rel, form, step in ("prev", "← {}", -1), ("next", "{} →", 1):
                others = (self.shelf.lines[position + 1 :], self.shelf.lines[:position][::-1])[step < 0]
                if line := next((line for line in others if line.name), None):
                    turns += f'<a rel="{rel}" href="{escape(href(line.name))}">{form.format(html.text(line.title))}</a>'
        is_web = url and url.startswith(("http://", "https://"))
        source = f'<p class="source"><a href="{escape(url)}">{html.text(url)}</a></p>' if url and is_web else ""
        return f'<footer><div class="turn">{turns}</div>{source}</footer>'

    def _side_bar(self, current: int | None) -> Iterator[tuple[int, str]]:
        """The top of the contents, and the branches that lead to the current page."""
        lines, opened, above = self.shelf.lines, {None, current}, current
        while above is not None:
            opened.add(above := self.parents[above])
        if self.parents.count(None) == 1:
            opened.add(0)
        shown = [position for position, parent in enumerate(self.parents) if parent in opened]
        middle = shown.index(current) if current is not None else 0
        for rank, position in enumerate(shown):
            if abs(rank - middle) <= NEIGHBOURS or position in opened:
                line = lines[position]
                first = next((lines[under].name for under in range(position, len(lines)) if lines[under].name), "")
                is_branch = self.parents[position + 1 : position + 2] == [position] and position not in opened
                marks = ' aria-current="page" autofocus' * (position == current) + ' class="branch"' * is_branch
                yield line.level, _link(line._replace(name=first), marks)
            elif abs(rank - middle) == NEIGHBOURS + 1:
                yield lines[position].level, '<a href="/">…</a>'

    def _frame(
        self, title: str, body: str, current: int | None = None, query: str = "", lang: str | None = None
    ) -> str:
        side_bar = "".join(html.nested_list(self._side_bar(current)))
        frame = (
            f'<header><a class="home" href="/">{html.text(self.shelf.title)}</a><form action="/search" role="search">'
            f'<input type="search" name="q" value="{html.text(query)}" placeholder="Search" aria-label="Search" '
            f'accesskey="s" required></form></header><main>{body}</main>'
            f'<nav class="side" aria-label="Contents">{side_bar}</nav>'
        )
        return html.document(title, frame, lang=lang, stylesheet_href="/style.css")


def _link(line: Line, attributes: str = "") -> str:
    title = html.text(line.title)
    return f'<a href="{escape(href(line.name))}"{attributes}>{title}</a>' if line.name else f"<span>{title}</span>"


def _name_headings(article: Element) -> None:
    """Links in a Markdown folder count on the ids that GitHub gives headings."""
    slugs, taken = Slugs(), {anchor.get("id") for anchor in article.iter("a")}
    for heading in article.iter(*HEADINGS):
        if (slug := slugs.next(" ".join("".join(heading.itertext()).split()))) and slug not in taken:
            heading.set("id", slug)


def _highlight(article: Element, query: Query) -> None:
    places = [(element, side) for element in article.iter() for side in ("text", "tail") if getattr(element, side)]
    places = [place for place in places if not _in_math(place[0])]
    for (element, side), (first, *rest) in zip(
        places, marked([getattr(*place) for place in places], query), strict=True
    ):
        if not rest:
            continue
        setattr(element, side, first)
        for match, after in reversed(list(zip(rest[::2], rest[1::2], strict=True))):
            mark = article.makeelement("mark")
            mark.text, mark.tail = match, after
            if side == "text":
                element.insert(0, mark)
            else:
                element.addnext(mark)


def _in_math(element: Element) -> bool:
    return next(element.iterancestors("math"), None) is not None
