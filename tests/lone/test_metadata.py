import json

import pytest
from lxml import etree

from webfold.extract.document import parse
from webfold.extract.metadata import Metadata, read_metadata


def read(head="", body="", url="https://www.harbourpost.example/a", html="<html>"):
    return read_metadata(parse(f"{html}<head>{head}</head><body>{body}</body></html>"), url)


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("title", "body", "wanted"),
    [
        ("Tides | Almanac", "", "Tides"),
        ("Tides - Harbour Post", "", "Tides"),
        ("Harbour Post » Tides", "", "Tides"),
        ("Tides — Almanac 2.1 documentation", "<h1>Tides<a>¶</a></h1>", "Tides"),
        ("Tides — Almanac 2.1 documentation", "", "Tides"),
        ("tides - Almanac Version 2.1", "<h1>High and low water</h1>", "tides"),
        ("Almanac: Tides", "<h1>Tides</h1>", "Tides"),
        ("Almanac | Tides", "<h1>Almanac</h1><h2>Tides</h2>", "Tides"),
        ("Tides - Almanac", '<h1><a href="/">Almanac</a></h1>', "Tides"),
        ("Tides (Almanac 3 API)", "", "Tides"),
        ("潮汐｜港新聞", "", "潮汐"),
        ("tide — Work out tides — Almanac", "<h1>tide — Work out tides</h1>", "tide — Work out tides"),
        ("Dover - Calais by ferry", "", "Dover - Calais by ferry"),
        ("Dover - Calais by ferry", "<h1>Dover – Calais by ferry</h1>", "Dover - Calais by ferry"),
        ("Dover - Calais | Almanac", "", "Dover - Calais"),
        ("Tides: a primer", "<h1>Tides</h1>", "Tides: a primer"),
        ("Tides (1998 film)", "<h1>Tides</h1>", "Tides (1998 film)"),
        ("", "<h1>High<br>water</h1>", "High water"),
    ],
)
def test_the_title_loses_only_the_sites_name(title, body, wanted):
    assert read(f"<title>{title}</title>", body).title == wanted


def test_a_title_that_is_just_the_sites_name_gives_way_to_the_heading():
    assert read("<title>Almanac</title>" + meta("og:site_name", "Almanac"), "<h1>Tides</h1>").title == "Tides"


def test_an_icons_title_is_not_the_pages():
    assert read(body="<svg><title>Close</title></svg>") == Metadata()


def test_json_ld_with_references():
    post = {"@type": ["NewsArticle"], "headline": "Fog &amp; tides", "datePublished": "2026-03-04T05:06:07.000+01:00"}
    post |= {"author": [{"@id": "#ann"}, "Bo Li"], "publisher": {"name": "Almanac"}, "inLanguage": "en-GB"}
    found = read(linked({"@graph": [post, {"@type": "Person", "@id": "#ann", "name": "Ann Ito"}]}))
    assert found == Metadata("Fog & tides", "Ann Ito, Bo Li", "Almanac", None, "en-GB", "2026-03-04T05:06:07+01:00")


@pytest.mark.parametrize(
    "script",
    [
        '<script type="application/ld+json">{"headline": </script>',
        '<script type="application/ld+json">' + "[" * 5000 + "</script>",
        linked(None),
        linked([1, {"@type": "Article", "headline": [], "author": {"name": {}}, "datePublished": 7, "@graph": 3}]),
    ],
    ids=["cut short", "deep", "null", "wrong types"],
)
def test_malformed_json_ld_is_ignored(script):
    assert read("<title>Tides</title>" + script) == Metadata(title="Tides")


def test_meta_tags():
    head = '<meta NAME="Description" content="On tides."><meta name="keywords" content="sea, moon">'
    head += '<meta name="author" content="Ann Ito">' + meta("og:locale", "pt_BR") + meta("og:site_name", "Almanac")
    found = read(head + meta("og:title", "Tides - Almanac") + meta("article:published_time", "2026-03-04"))
    extra = {"description": "On tides.", "keywords": "sea, moon", "og:locale": "pt_BR", "og:site_name": "Almanac"}
    extra["og:title"] = "Tides - Almanac"
    assert found == Metadata("Tides", "Ann Ito", "Almanac", "On tides.", "pt-BR", "2026-03-04", extra)


def test_the_page_itself_is_the_last_resort():
    opening = "The tide comes in twice a day, and goes out just as often. " * 10
    found = read(body=f'<h1>Tides</h1><p class="byline">By <a>Ann Ito</a> on 4 March 2026</p><p>{opening}</p>')
    assert (found.byline, found.published) == ("Ann Ito", "2026-03-04")
    assert found.excerpt.endswith("…")
    assert opening.startswith(found.excerpt[:-1] + " ")


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("2026-03-04T05:06:07Z", "2026-03-04T05:06:07Z"),
        ("March 4th, 2026", "2026-03-04"),
        ("Wed, 04 Mar 2026 05:06:07 GMT", "2026-03-04"),
        ("2026/3/4", "2026-03-04"),
        ("2026年3月4日", "2026-03-04"),
        ("4.3.2026", "2026-03-04"),
        ("03/04/2026", None),
        ("2026-02-31", None),
        ("0001-01-01T00:00:00Z", None),
        ("yesterday", None),
    ],
)
def test_dates_are_iso_8601_or_absent(written, wanted):
    assert read(meta("article:published_time", written)).published == wanted


def test_an_address_is_no_byline():
    assert read(meta("article:author", "https://social.example/ann")).byline is None


def test_values_are_single_clean_lines():
    found = read(linked({"@type": "Article", "headline": " A\n\x1b[31mB\u202e C&#27; "}) + meta("og:x\ny", "1\n2"))
    assert (found.title, found.extra) == ("A [31mB C", {"og:x y": "1 2"})


def test_the_tree_is_left_alone():
    root = parse("<html lang='ja'><h1>A<br>B<svg></svg></h1></html>")
    before = etree.tostring(root)
    assert read_metadata(root, "").lang == "ja"
    assert etree.tostring(root) == before


def test_a_line_styled_as_the_title_stands_in_for_a_heading():
    assert read("<title>Tides - Daily</title>", "<div class='headline'>Tides</div>").title == "Tides"
    assert read("", "<div class='title'>Class <b>List</b></div>").title == "Class List"
