"""Seeded random pages: HTML to Markdown and back through two renderers gives the same text and structure."""

import re
from html import escape
from random import Random

import pytest
from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from support.seeded import EFFORT

from webfold.extract.document import parse
from webfold.markdown.converter import anchors_in, to_draft
from webfold.markdown.draft import escape_text
from webfold.markdown.reading import to_html

MARKDOWN_IT = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
MARKDOWN_IT.use(dollarmath_plugin, allow_space=False, allow_digits=False)
RENDERERS = (MARKDOWN_IT.render, to_html)

FRAGMENTS = [
    *"*_`~$\\[]()<>&#!|-+=:.\"'1",
    *["a", "word", "é", "語", "。", "€", "1.", "2)", "**", "__", "```", "~~~", "---", "&amp;", "<b>", "[1]", "a@b.c"],
    *[" "] * 16,
    *["text"] * 8,
]
STYLES = {"em": "em", "strong": "strong", "del": "del", "s": "del", "code": "code", "sup": "sup", "a": "a"}
CONTAINERS = {"ul", "ol", "li", "blockquote", "pre", "h2", "h3", "table", "tr", "td", "th"}


class Page:
    def __init__(self, seed):
        self.random = Random(seed)
        self.ids = 0

    def several(self, make, most):
        return "".join(make() for _ in range(self.random.randint(1, most)))

    def text(self):
        return escape(self.several(lambda: self.random.choice(FRAGMENTS), 5))

    def tag(self, name, inner):
        self.ids += 1
        attribute = f' id="i{self.ids}"' if self.random.random() < 0.15 else ""
        return f"<{name}{attribute}>{inner}</{name.split()[0]}>"

    def inline(self, tags=("em", "strong", "del", "code", "sup", "span", "br", 'a href="/x_(y)"')):
        def piece():
            if not tags or self.random.random() < 0.55:
                return self.text()
            name = self.random.choice(tags)
            if name == "br":
                return "<br>"
            others = tuple(other for other in tags if other != name)
            return self.tag(name, self.text() if name == "code" else self.inline(others))

        return self.several(piece, 3)

    def filled(self, depth):
        return f"<p>x{self.inline()}</p>" + (self.blocks(depth + 1) if self.random.random() < 0.3 else "")

    def block(self, depth):
        kind = self.random.choice(
            ["p", "p", "div", "pre", "h2", "ul", "ol", "blockquote", "table"][: 9 if depth < 3 else 4]
        )
        if kind == "pre":
            return self.tag(
                kind, "x" + self.several(lambda: self.text() + self.random.choice(["\n", "\n\n", "\n\t"]), 3)
            )
        if kind == "h2" and not depth:
            return self.tag(kind, self.inline(("em", "code", 'a href="/x"')))
        if kind in ("ul", "ol"):
            return self.tag(kind, self.several(lambda: self.tag("li", self.filled(depth)), 3))
        if kind == "blockquote":
            return self.tag(kind, self.blocks(depth + 1))
        if kind == "table":
            rows = self.several(lambda: self.tag("tr", f"<td>{self.filled(depth + 1)}</td><td>{self.inline()}</td>"), 2)
            return self.tag(kind, f"<tr><th>a</th><th>b</th></tr>{rows}")
        return self.tag("p" if kind == "h2" else kind, self.inline())

    def blocks(self, depth=0):
        return self.several(lambda: self.block(depth), 3)


def reading(html):
    """Each visible character with the elements around it, then the words, then the exact code."""
    body = parse(f"<body>{html}").find("body")
    characters, words = [], []
    for event, element in etree.iterwalk(body, events=("start", "end")):
        if element.tag in CONTAINERS or element.tag in ("p", "div", "br"):
            words.append(" ")
        text, holder = (element.text, element) if event == "start" else (element.tail, element.getparent())
        if text:
            tags = [around.tag for around in (holder, *holder.iterancestors())]
            styles = set() if "pre" in tags else {STYLES[tag] for tag in tags if tag in STYLES}
            path = [tag for tag in tags if tag in CONTAINERS]
            characters += [(character, styles, path) for character in text if not character.isspace()]
            words.append(text)
    return "".join(words).split(), characters, ["".join(pre.itertext()).rstrip() for pre in body.iter("pre")]


def check_page(seed):
    page = Page(seed)
    html = page.blocks()
    root = parse(f"<body>{html}")
    anchors = anchors_in(root)
    draft = to_draft(root.find("body"), "http://a.test/", anchors, wrap=page.random.choice([0, 0, 1, 12]))
    markdown = draft.render(anchor=page.random.choice([str, None]), references=page.random.choice([None, {}]))
    assert not re.search("[\0-\x08\x0b-\x1f]", markdown)
    for render in RENDERERS:
        assert reading(render(markdown)) == reading(html), f"{html}\n{markdown}"
    assert sorted(anchors_in(parse(to_html(draft.render(anchor=str))))) == sorted(anchors), html


@pytest.mark.parametrize("first_seed", range(0, 600, 100))
def test_text_and_structure_survive(first_seed):
    for seed in range(first_seed * EFFORT, (first_seed + 100) * EFFORT):
        check_page(seed)


def check_title(seed):
    random = Random(seed)
    title = " ".join(("x" * random.randint(0, 1) + "".join(random.choices(FRAGMENTS, k=6))).split()) or "x"
    for form in ("{}", "# {}", "- [{}](a.md)", "| {} |\n| - |"):
        html = MARKDOWN_IT.render(form.format(escape_text(title)))
        assert "".join(parse(html).itertext()).strip() == title, form.format(escape_text(title))


def test_any_text_can_be_a_title():
    for seed in range(500 * EFFORT):
        check_title(seed)
