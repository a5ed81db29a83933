"""Pages of each kind inside one site's chrome, read as `webfold read` reads them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.seeded import seeded

from webfold.conversion import Recipe
from webfold.convert import convert
from webfold.extract.document import parse
from webfold.extract.lone import extract_lone

SENTENCES = [
    "The ferry leaves the north quay at dawn, when the tide is high enough to clear the sandbar.",
    "Most of its passengers work at the mill, and they have shared the same benches for years.",
    "In winter the crossing takes twice as long, because the pilot has to feel his way through fog.",
    "Nobody on the island remembers a morning when it failed to sail, though some claim to.",
    "The engine was rebuilt last spring with parts that were cast in a shed behind the harbour.",
]
MENU = "".join(f'<li><a href="/{name}">{name} desk</a></li>' for name in ("News", "Sport", "Travel", "Shop", "Help"))
CHROME = ("Travel desk", "We use cookies", "Most read", "All rights reserved", "Sign up for our newsletter")
both_extractors = pytest.mark.parametrize("extractor", ["auto", "readability"])


def prose(count, start=0):
    numbers = range(start, start + count)
    return "".join(
        f"<p>{SENTENCES[n % 5]} {SENTENCES[(n + 2) % 5]} That was entry {n} of the log.</p>" for n in numbers
    )


def in_site(content, title="The island ferry"):
    teasers = "".join(f'<li><a href="/story/{n}">Ten things you missed in week {n}</a></li>' for n in range(5))
    return f"""<html><head><title>{title} | Harbour Post</title></head><body>
    <div class="cookie-banner"><p>We use cookies to improve your experience.</p><button>Accept</button></div>
    <header><a href="/"><img src="/logo.png" alt="Harbour Post"></a><nav><ul>{MENU}</ul></nav></header>
    <div class="page has-sidebar"><main>{content}</main>
    <aside class="sidebar"><h3>Most read</h3><ul>{teasers}</ul></aside></div>
    <div class="newsletter"><p>Sign up for our newsletter and never miss a story.</p></div>
    <footer><p>© 2026 Harbour Post. All rights reserved.</p></footer></body></html>"""


def article(middle):
    return in_site(f"<article><h1>The island ferry</h1>{prose(5)}{middle}{prose(5, start=5)}</article>")


def read(html, extractor="auto"):
    return convert(html.encode(), "https://post.example/page", Recipe(extractor=extractor)).draft.render()


def assert_reads(markdown, wanted):
    assert [text for text in wanted if text not in markdown] == []
    assert [text for text in (*CHROME, "logo.png") if text in markdown] == []


@both_extractors
def test_an_article_keeps_its_title_and_paragraphs(extractor):
    markdown = read(article(""), extractor)
    assert markdown.startswith("# The island ferry\n")
    assert_reads(markdown, [f"entry {n} of" for n in range(10)])


@both_extractors
@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ('<div class="highlight"><pre><span class="comment"># sail</span>\nls</pre></div>', "# sail\nls"),
        ("<table><tr><th>Day</th><th>Fare</th></tr><tr><td>Mon</td><td>$4</td></tr></table>", "| Mon |"),
        ('<div class="math">\\[x^2\\]</div>', "x^2"),
        ('<script type="math/tex; mode=display">y^3</script>', "y^3"),
        ('<figure><img src="/quay.jpg"><figcaption>Photo: staff</figcaption></figure>', "quay.jpg"),
        ('<div><a href="/big.jpg"><img src="/deck.jpg"></a></div>', "deck.jpg"),
        ('<h2 class="header">Share of the fares</h2>', "## Share of the fares"),
        ('<ul><li><a href="/a">Home</a></li><li><a href="/b">Contact us</a></li></ul>', "Contact us"),
        ('<aside class="admonition note"><p>Mind the gap.</p></aside>', "Mind the gap."),
        ("<details><summary>Menu</summary><p>Tea only.</p></details>", "Tea only."),
    ],
)
def test_nothing_is_cut_from_inside_the_content(html, wanted, extractor):
    assert_reads(read(article(html), extractor), [wanted])


def test_a_list_has_no_holes():
    items = [SENTENCES[0], '<a href="/login">Sign in</a>', SENTENCES[1], "Privacy policy", SENTENCES[2]]
    markdown = read(article("<ol>" + "".join(f"<li>{item}</li>" for item in items) + "</ol>"))
    assert_reads(markdown, ["2. [Sign in]", "4. Privacy policy", "5. In winter"])


def test_clutter_inside_an_article_goes():
    share = '<div class="share-buttons"><a href="/t">Share on Twitter</a> <a href="/f">Share on Facebook</a></div>'
    assert "Share on" not in read(article(share))


def test_a_thread_keeps_each_post_with_its_author():
    posts = "".join(
        f'<div class="post"><div class="username"><a href="/u/{n}">sailor{n}</a></div>'
        f'<div class="postbody">{prose(2, 2 * n)}</div><div class="actions"><button>Reply</button></div></div>'
        for n in range(5)
    )
    markdown = read(in_site(f"<h1>The island ferry</h1>{posts}"))
    assert_reads(markdown, [*(f"sailor{n}" for n in range(5)), *(f"entry {n} of" for n in range(10))])


def test_a_thread_inside_noscript_is_read():
    assert "entry 9 of" in read(f'<body><div id="app"></div><noscript><h1>Ferry</h1>{prose(10)}</noscript></body>')


def test_a_product_keeps_its_description_and_specifications():
    content = f"""<div class="product"><h1>Oilskin coat</h1><div class="product-description">{prose(7)}</div>
    <h2>Specifications</h2><table><tr><th>Weight</th><td>900 g</td></tr>
    <tr><th>Cloth</th><td>Cotton</td></tr></table></div>"""
    assert_reads(read(in_site(content, "Oilskin coat")), ["# Oilskin coat", "entry 6 of", "900 g"])


def test_a_collection_keeps_every_card():
    cards = "".join(
        f'<li class="product-card"><img src="/{n}.jpg"><h3><a href="/p/{n}">Wool deck jumper, pattern {n}</a></h3>'
        f'<div class="price">${40 + n}.00</div></li>'
        for n in range(40)
    )
    markdown = read(in_site(f'<h1>Jumpers</h1><ul class="product-grid">{cards}</ul>', "Jumpers"))
    assert_reads(markdown, [f"pattern {n}]" for n in range(40)])


def test_a_listing_keeps_every_entry():
    entries = "".join(f'<article><h2><a href="/{n}">Crossing {n}</a></h2>{prose(1, n)}</article>' for n in range(12))
    markdown = read(in_site(f"<h1>Logbook</h1>{entries}", "Logbook"))
    assert_reads(markdown, [text for n in range(12) for text in (f"[Crossing {n}]", f"entry {n} of")])


@both_extractors
def test_a_page_of_sections_keeps_them_all(extractor):
    sections = "".join(
        f'<section class="band"><div class="inner"><h2>Service {n}</h2>'
        f"{prose(6 if n == 2 else 1, 10 * n)}</div></section>"
        for n in range(5)
    )
    markdown = read(in_site(f"<h1>Charters</h1>{sections}", "Charters"), extractor)
    assert_reads(markdown, ["# Charters", *(f"## Service {n}" for n in range(5))])


def test_a_long_manual_is_kept_to_its_end():
    sections = "".join(
        f"<section><h2>Step {n}</h2>{prose(2, n)}<pre>sail --leg {n}</pre></section>" for n in range(150)
    )
    markdown = read(in_site(f"<h1>Piloting</h1>{sections}", "Piloting"))
    assert_reads(markdown, [text for n in range(150) for text in (f"## Step {n}\n", f"sail --leg {n}\n")])


def test_japanese_prose_is_content():
    text = (
        "島の渡し船は夜明けに北の岸壁を出ます。乗客の多くは製粉所で働いていて、冬には霧のために倍の時間がかかります。"
    )
    paragraphs = "".join(f'<div class="p">{text}第{n}便。</div>' for n in range(15))
    assert_reads(read(in_site(f"<h1>渡し船</h1>{paragraphs}", "渡し船")), [f"第{n}便" for n in range(15)])


def test_a_small_plain_page_is_kept_whole():
    markdown = read(
        f"""<nav><ul>{MENU}</ul></nav><h1>Links</h1><p>Hello.</p><div>Subscribe to nothing.</div>
        <ul><li><a href="/a">About</a></li><li><a href="/b">Blog</a></li></ul>
        <table><tr><td>a</td><td>1</td></tr></table><footer>All rights reserved</footer>"""
    )
    assert_reads(markdown, ["# Links", "Hello.", "Subscribe to nothing.", "[About]", "[Blog]", "1"])


@pytest.mark.parametrize(
    "html",
    [
        '<div id="cookies"><h2>Cookies</h2><p>wanted</p></div>',
        '<aside class="note"><p>wanted</p></aside>',
        "<blockquote>Sail on.<footer>wanted</footer></blockquote>",
        "<section><header><h2>wanted</h2></header><p>Sail on.</p></section>",
    ],
)
def test_writing_that_is_named_like_chrome_is_kept(html):
    assert "wanted" in read(f"<h1>Client</h1><p>It sails.</p>{html}<p>It stops.</p>")


def test_a_plain_index_keeps_its_long_list_of_links():
    links = "".join(f'<li><a href="/{n}">Chapter {n}</a></li>' for n in range(200))
    markdown = read(f"<nav><ul>{MENU}</ul></nav><h1>Contents</h1><p>{SENTENCES[0]}</p><ul>{links}</ul>")
    assert_reads(markdown, ["# Contents", "The ferry leaves", *(f"[Chapter {n}]" for n in range(200))])


@both_extractors
@pytest.mark.parametrize(
    "html",
    [
        "word",
        "<nav><a href='/'>word</a></nav>",
        "<footer>word</footer>",
        "<title>t</title><main><p>word</p></main>",
        "<body></body><p>word</p>",
        "<body><p>word \x0b\x01 \uffff</p></body>",
        f"<div hidden><p>word</p>{prose(12)}</div>",
        f'<div style="display: none"><p>word</p>{prose(12)}</div>',
        f"<nav><a href='/'>Home</a><h1>word</h1>{prose(12)}",
        "<div>" * 1990 + "word",
        "<div>word " * 1990,
    ],
    ids=lambda html: html[:30],
)
def test_a_page_with_text_never_comes_out_empty(html, extractor):
    assert "word" in read(html, extractor)


@both_extractors
def test_a_page_without_text_keeps_its_picture(extractor):
    assert "map.png" in read('<img src="/map.png">', extractor)


def test_ancestors_keep_their_tags_and_classes():
    content = extract_lone(parse(in_site(f'<div class="language-sh"><h1>Ferry</h1>{prose(10)}<pre>ls</pre></div>')))
    assert content.xpath("div/main/div[@class='language-sh']/pre/text()") == ["ls"]


def test_text_on_either_side_of_a_cut_stays_apart():
    assert "beforeafter" not in read("<div>before<nav><a href='/'>Home</a></nav>after</div>")


TAG_NAMES = "div p a span nav ul li table tr td th pre h1 footer main math svg figure noscript select"
TAGS = TAG_NAMES.split()
PIECES = [*(f"<{tag}>" for tag in TAGS), *(f"</{tag}>" for tag in TAGS), "<img>", "<a href=x>", "word", prose(3)]


@seeded(150)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_tag_soup_keeps_some_text(pieces):
    assert "".join(extract_lone(parse("<p>first</p>" + "".join(pieces))).itertext()).strip()
