"""A page as the short stretches of plain text that a search ranks and shows."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from webfold.markdown.draft import Draft, Slugs
from webfold.markdown.reading import to_html
from webfold.retrieve.prose import cut
from webfold.retrieve.tokens import normal
from webfold.retrieve.trail import Trail, best_id
from webfold.terminal import one_line

PASSAGE_LENGTH = 1200  # About what a small embedding model reads.
TERM_LEVEL = 7
MAX_NAME_LENGTH = 120
ANCHORS = r'(?:<a id="[^"]*"></a>)++'
# A section opens with a heading, or with a term that has an anchor, such as a function in a reference.
OPENING = re.compile(
    rf"<(?:p>(?P<before>{ANCHORS})</p>\n<)?h(?P<level>[1-6])[^<>]*>(?P<heading>(?:[^<]++|<(?!/?h[1-6]))*+)</h[1-6]>"
    rf"|<p>(?P<on>{ANCHORS})(?P<term><(?:strong|code)>(?:[^<\n]++|<(?!/?p>))*+)(?:(?<=</strong>)|(?<=</code>))</p>"
)
ID = re.compile(r'<a id="([^"]*)"')
HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
INLINE_TAG = re.compile(r"</?(?:a|code|em|strong|del|span|sub|sup|kbd|b|i)\b[^<>]*>")
TAG = re.compile(r'<img (?>[^<>]*?alt="([^"<>]*)")[^<>]*>|</?[A-Za-z][^<>]*>')
LINK_TEXT = re.compile(r'<a href="[^"]*"[^<>]*>((?:[^<]++|<(?!/?a\b))*+)</a>')
CONTROL = re.compile("[\x00-\x1f]")


class Passage(NamedTuple):
    headings: str  # The path to it, one heading a line.
    name: str  # The heading or term that it opens with, if any.
    fragment: str
    text: str
    linked: float = 0  # The share of its section's text that is links. A table of contents only points at answers.


def passages_of_draft(draft: Draft) -> list[Passage]:
    return list(_passages(draft.render(link=lambda url: "x", anchor=str), None))


def passages_of_markdown(markdown: str) -> list[Passage]:
    """A heading with no anchor before it has the fragment that GitHub gives it."""
    return list(_passages(markdown, Slugs()))


def passages_of_text(text: str) -> list[Passage]:
    return [Passage("", "", "", part.strip()) for part in cut(_tidy(text), PASSAGE_LENGTH)]


def _passages(markdown: str, slugs: Slugs | None) -> Iterator[Passage]:
    html = HIDDEN.sub(" ", to_html(markdown))
    trail, name, start = Trail(), "", 0
    for opening in [*OPENING.finditer(html), None]:
        text = _text_of(section := html[start : opening.start() if opening else None])
        linked = min(len(INLINE_TAG.sub("", " ".join(LINK_TEXT.findall(section)))) / (len(text) or 1), 1)
        for part in cut(text, PASSAGE_LENGTH):
            yield Passage("\n".join(trail.headings), name, trail.fragment, part.strip(), linked)
            name = ""
        if opening:
            start = opening.start()
            heading = _text_of(opening["heading"] or opening["term"] or "")
            ids = [unescape(name) for name in ID.findall(opening["before"] or opening["on"] or "")]
            slug = slugs.next(heading) if slugs and opening["level"] else ""
            fragment = best_id(ids, heading) or slug
            name = heading if opening["level"] else _name_of_term(heading, fragment)
            trail.enter(int(opening["level"] or TERM_LEVEL), name := name[:MAX_NAME_LENGTH], fragment)


def _name_of_term(term: str, fragment: str) -> str:
    """A signature without its parameters. Its id may hold the whole name, as `list.sort` does for `sort(key)`."""
    name = term.partition("(")[0].strip() or term
    return fragment if "." in fragment and fragment.rpartition(".")[2] in re.findall(r"\w+", name)[-1:] else name


def _text_of(html: str) -> str:
    return _tidy(unescape(TAG.sub(r" \1 ", INLINE_TAG.sub("", html))))


def _tidy(text: str) -> str:
    text = " ".join(normal(text).split())
    return one_line(text) if CONTROL.search(text) else text
