"""What the pipelines rely on: plans that are stable, and folding that loses no text."""

import pickle
import subprocess
import sys
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from support import sample_sites as sites
from support.folding import fold_site, plans_for, text_of
from support.seeded import seeded

from webfold.extract.document import parse
from webfold.extract.fold import fold
from webfold.extract.outline import outline
from webfold.extract.plan import Plan
from webfold.extract.sample import MOST_PAGES, sample
from webfold.extract.template import learn


def test_too_few_pages_give_no_evidence():
    site = sites.plain(2)
    assert set(plans_for(site).values()) == {Plan()}
    assert all(plan.cuts for plan in plans_for(site, min_pages=2).values())
    assert set(plans_for(sites.plain(4), min_pages=5).values()) == {Plan()}
    assert learn(list).plan(outline(parse(""))) == Plan()


def test_folded_blocks_say_why_and_on_how_many_pages():
    folded = fold_site(sites.manual())
    blocks = {block.element.get("class"): block for block in folded["/0"].blocks}
    assert blocks.keys() == {"top", "left", "trail", "turn", "when", "right", "bottom"}
    footer, pager = blocks["bottom"], blocks["turn"]
    assert (footer.shared, footer.pages, footer.reason) == (True, 9, "the same text on many pages")
    assert (pager.shared, pager.reason) == (False, "links beside the content")
    assert footer.key in {block.key for block in folded["/1"].blocks}


def test_an_edit_or_a_new_page_leaves_the_other_plans_alone():
    site = sites.manual()
    before = plans_for(site)
    edited = site["/3"].replace("<h2>Parameters", "<p>One more thing to know.</p><h2>Parameters")
    after = plans_for(site | {"/3": edited, "/new": edited.replace("One more", "Another")})
    assert all(repr(after[url]) == repr(plan) for url, plan in before.items() if url != "/3")


def test_plans_depend_on_neither_order_nor_process():
    plans = plans_for(sites.news())
    assert plans_for(dict(reversed(sites.news().items()))) == plans == pickle.loads(pickle.dumps(plans))
    program = "from support import folding, sample_sites; print(folding.plans_for(sample_sites.news()))"
    tests = Path(__file__).parents[1]
    environment = {"PYTHONHASHSEED": "7", "PYTHONPATH": f"{tests}:{tests.parent}", "PYTHONUTF8": "1"}
    printed = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True
    )
    assert printed.stdout.strip() == repr(plans)


def test_scripts_and_styles_change_neither_outline_nor_result():
    for site in (sites.manual(), sites.flat()):
        scripted = {
            url: html.replace("<a ", "<script>go()</script><style>a{}</style><a ") for url, html in site.items()
        }
        for url, plan in plans_for(site).items():
            assert outline(parse(scripted[url])) == outline(parse(site[url]))
            assert text_of(fold(parse(scripted[url]), plan).content) == text_of(fold(parse(site[url]), plan).content)


def test_a_large_site_is_sampled_and_its_small_layout_is_still_learned():
    def page(number):
        return outline(parse(f"<nav class='bar'><a href='/'>Home</a></nav><h1>Item {number}</h1><p>About {number}."))

    small = {url: outline(parse(html)) for url, html in sites.shop().items()}
    outlines = [(f"/item/{number}", page(number)) for number in range(3000)] + list(small.items())
    assert len(sample(outlines)) <= MOST_PAGES
    template = learn(lambda: outlines)
    assert [cut.finding.pages for cut in template.plan(page(2999)).cuts] == [3000]
    assert {url: template.plan(page) for url, page in small.items()} == plans_for(sites.shop())


def test_deep_and_wide_pages_are_folded():
    menu = "<nav><a href='/'>Home</a></nav>"
    deep = {f"/{n}": f"{menu}{'<div>' * 1500}<h1>Deep {n}</h1><p>Buried {n}" for n in range(3)}
    assert text_of(fold_site(deep)["/1"].content) == "Deep 1 Buried 1"
    rows = "".join(f"text #<div class='row-{n:x}x'>cell #</div>" for n in range(5000))
    wide = {f"/{n}": f"{menu}<h1>Wide {n}</h1>{rows.replace('#', str(n))}" for n in range(3)}
    assert text_of(fold_site(wide)["/1"].content) == "Wide 1" + " text 1 cell 1" * 5000


PIECES = st.sampled_from(
    [
        *"<div> </div> <nav> </nav> <p> </p> <br> <hr> <main> </main> <table><tr><td> <td> </table> <b> </b>".split(),  # noqa: SIM905
        *(
            "<div class='footer'>",
            "<a href='/a'>link</a>",
            "<a href='/b'>other</a> | ",
            "loose words ",
            "<img src='i.png'>",
        ),
        *(
            "<h1>Title #</h1>",
            "<p>A paragraph that only page # has, and long enough to count as its own.</p>",
            "text # ",
        ),
        "<script>go()</script>",
    ]
)


@seeded(300)
@given(st.lists(PIECES, min_size=5, max_size=70))
def test_every_letter_ends_up_in_the_content_or_in_a_folded_block(pieces):
    site = {f"/{n}": "".join(pieces).replace("#", str(n)) for n in range(3)}
    if (plan := plans_for(site)["/0"]).known:
        folded = fold(parse(site["/0"]), plan)
        parts = "".join(map(text_of, [folded.content, *(block.element for block in folded.blocks)]))
        assert sorted(parts.replace(" ", "")) == sorted(text_of(parse(site["/0"]).find("body")).replace(" ", ""))


def test_pages_of_unrelated_sites_are_read_alone():
    page = """<link rel="stylesheet" href="/theme{0}.css"><a class="skip" href="#main">Skip to content</a>
        <nav><a href="/">Company {0}</a></nav><h1>Story {0}</h1><p>What happened at company {0}.</p>"""
    assert not any(plan.known for plan in plans_for({f"/{n}": page.format(n) for n in range(6)}).values())
