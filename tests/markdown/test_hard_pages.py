"""Deep, wide and malformed pages."""

import re
from random import Random

import pytest
from markdown_it import MarkdownIt
from support.seeded import EFFORT

from webfold.extract.document import parse
from webfold.limits import MAX_DATA_IMAGE_LENGTH
from webfold.markdown.converter import anchors_in, to_draft
from webfold.markdown.reading import plain_text, to_html

RENDER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").render


def draft_of(html):
    return to_draft(parse(html).find("body"), "http://a.test/")


@pytest.mark.parametrize(
    "opening",
    [
        "<div>",
        "<span>",
        "<b><i>",
        "<sup>",
        "<blockquote>",
        "<ul><li>",
        "<dl><dd>",
        '<div class="note">',
        "<table><tr><td>",
    ],
)
def test_text_deep_inside_is_kept(opening):
    html = opening * (1800 // opening.count("<")) + "deep <pre>code</pre>"
    assert "".join(parse(RENDER(draft_of(html).render())).itertext()).split()[-2:] == ["deep", "code"]


@pytest.mark.parametrize("html", ["<math>" + "<msqrt>" * 1500 + "<mi>deep</mi>", "<pre>" + "<div>" * 1500 + "deep"])
def test_deep_formulas_and_code_are_kept(html):
    assert "deep" in draft_of(html).render()


@pytest.mark.parametrize(
    "rows",
    ['<tr><td colspan="1000" rowspan="1000">x</td></tr>' * 1000, "<tr>" + "<td>x" * 1000 + "<tr><td>x" * 1000],
    ids=["spans", "one wide row"],
)
def test_a_table_cannot_swell(rows):
    html = f"<table><tr><th>a<th>b{rows}</table>"
    markdown = draft_of(html).render()
    assert len(markdown) < 4 * len(html)
    assert markdown.count("x") == html.count("x")


def test_a_page_that_is_all_hidden_until_a_script_runs_is_kept():
    assert len(draft_of(f'<p>Loading</p><div style="display:none">{"word " * 200}</div>').render().split()) == 201


def test_only_small_embedded_images_are_kept():
    small, large = (f"data:image/png;base64,{'A' * length}" for length in (200, MAX_DATA_IMAGE_LENGTH))
    assert draft_of(f'<img alt="a" src="{small}"> <img alt="b" src="{large}">').render() == f"![a]({small}) b\n"


def test_spanning_cells_keep_values_in_their_columns():
    for seed in range(200 * EFFORT):
        random, taken, places, html = Random(seed), set(), {}, "<table><tr><th>a<th>b<th>c<th>d"
        for row in range(1, 5):
            html += "<tr>"
            for column in range(4):
                if (row, column) in taken:
                    continue
                wide = 2 if column < 3 and (row, column + 1) not in taken and random.random() < 0.3 else 1
                tall = random.choice([1, 1, 2]) if column else 1
                taken |= {(row + down, column + across) for down in range(tall) for across in range(wide)}
                places[row, column] = f"{row}|{column}"
                html += f'<td colspan="{wide}" rowspan="{tall}">{row}|{column}'
        rows = [[cell.text for cell in row] for row in parse(RENDER(draft_of(html).render())).iter("tr")]
        assert {len(row) for row in rows} == {4}
        assert {(row, column): rows[row][column] for row, column in places} == places


def test_the_widest_candidate_of_a_srcset_is_the_image():
    for seed in range(200 * EFFORT):
        random = Random(seed)
        widths = random.sample(range(1, 5000), random.randint(1, 5))
        names = {width: f"{random.choice(['a', 'w_1,h_2/a', 'a?b=1,2'])}{width}" for width in widths}
        srcset = random.choice([",", ", ", " ,\n"]).join(f"{name} {width}w" for width, name in names.items())
        assert draft_of(f'<img src="s" srcset="{srcset}">').images == [("", f"http://a.test/{names[max(widths)]}")]


TAGS = re.findall(
    r"\w+",
    "a a b br button blockquote caption code dd details div div dl dt em embed h2 hr iframe img input label li math "
    "mfrac noscript object ol option p picture pre q script select slot source span span summary sup svg table td "
    "template th tr ul video",
)
CLASSES = ["note", "math", "katex", "MathJax", "tabs", "tab", "line", "lineno", "sig", "sr-only", "fragment", "label"]
ATTRIBUTES = [
    *(f'class="{name}"' for name in CLASSES),
    *(f'role="{name}"' for name in ("table", "row", "cell", "tablist", "tabpanel", "heading", "list", "listitem")),
    *(
        f'{name}="{value}"'
        for name in ("href", "src", "srcset", "data")
        for value in ("javascript:x", "#", "a\x1b b", "")
    ),
    *['class="summary-table"', 'class="table-header"', 'type="math/tex"', 'type="checkbox"', 'shadowrootmode="open"'],
    *['onclick="x"', "hidden", 'colspan="3"', 'rowspan="0"', 'start="-1"', 'alt="<script>\x02"', 'title="\x03`"', ""],
]
TEXTS = [
    "a",
    " ",
    "\n",
    "\f",
    "`",
    "$",
    "$$",
    "\\(",
    "\\)",
    "\\frac",
    "*",
    "]",
    "[",
    "|",
    "1",
    "¶",
    "\x02",
    "\xa0",
    "\u2028",
]
TEXTS += ["&lt;script&gt;", "&lt;img src=x onerror=x&gt;", "[a](javascript:x)"]


def check_soup(seed):
    random, html = Random(seed), "<body>"
    for number in range(random.randint(1, 40)):
        tag, identifier = random.choice(TAGS), f'id="i{number}"' * (random.random() < 0.3)
        opening = f"<{tag} {identifier} {' '.join(random.sample(ATTRIBUTES, 2))}>"
        html += random.choice([opening, opening, f"</{tag}>", *random.choices(TEXTS, k=3)])
    root = parse(html)
    anchors = anchors_in(root)
    markdown = to_draft(
        root.find("body"), random.choice(["http://a.test/", None]), anchors, random.choice([0, 9])
    ).render(anchor=str)
    assert not re.search("[\0-\x08\x0b-\x1f]", markdown + plain_text(markdown)), html
    for rendered in map(parse, (RENDER(markdown), to_html(markdown))):
        assert not rendered.xpath("//script | //@*[starts-with(name(), 'on') or starts-with(., 'javascript:')]"), html
        assert set(anchors_in(rendered)) == set(anchors), html


def test_tag_soup_gives_no_script_and_loses_no_anchor():
    for seed in range(1500 * EFFORT):
        check_soup(seed)
