"""`read`, `batch` and `crawl`."""

import json
import re

import pytest
from support.command import records
from support.server import article, document

TOPICS = ["apples", "pears", "plums", "quinces"]


@pytest.fixture
def mirror(tmp_path):
    folder = tmp_path / "my site"
    (folder / "fruit").mkdir(parents=True)
    menu = "<div id=top>" + "".join(f'<a href="/fruit/{topic}.html">Go to {topic}</a> ' for topic in TOPICS) + "</div>"
    for topic, other in zip(TOPICS, reversed(TOPICS), strict=True):
        prose = f"We grow {topic} on the hill. " * 9
        text = f'<h1>{topic}</h1><p id=why>{prose}<a href="{other}.html#why">Compare</a></p>'
        page = document(topic, f"{menu}<div id=text>{text}</div><div id=end>Orchard Lane 5, Appleton</div>")
        (folder / f"fruit/{topic}.html").write_text(page)
    return folder


def test_read_takes_a_url_a_file_or_standard_input(site, new_site, webfold, tmp_path):
    page, elsewhere = article("Home", "next.html"), new_site()
    site.redirect("/", elsewhere.url("/moved"))
    elsewhere.page("/moved", page)
    (tmp_path / "page.html").write_text(page, encoding="utf-16")
    fetched = webfold("read", site.url(), "--no-front-matter")
    assert fetched.stdout.startswith("# Home\n")
    assert f"({elsewhere.url('/next.html')})" in fetched.stdout
    assert (fetched.stderr, elsewhere.paths()) == ("", ["/moved"])
    assert webfold("read", "page.html", "--no-front-matter", "--base", elsewhere.url()).stdout == fetched.stdout
    record = json.loads(webfold("read", "-", "--format", "json", input=page).stdout)
    assert (record["title"], record["links"][0]["url"]) == ("Home", "next.html")


def test_content_outside_the_body_is_kept(webfold):
    page = "<title>T</title><main><p>Before.</p></main><body><p>Inside.</p></body>After.</html><p>Last.</p>"
    text = webfold("read", "-", "--select", "body", "--no-front-matter", input=page).stdout
    assert text.split() == ["Before.", "Inside.", "After.", "Last."]


def test_selectors_have_the_last_word_and_a_miss_is_reported(webfold):
    page = document("T", "<nav><p>Menu <i>noise</i></p></nav><main><p>Body</p></main>")
    done = webfold("read", "-", "--select", "nav", "--drop", "i", "--drop", ".none", "--no-front-matter", input=page)
    assert done.stdout == "Menu\n"
    assert "'.none' matches nothing" in done.stderr
    assert "'.none' matches nothing" in webfold("read", "-", "--select", ".none", input=page, status=1).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "empty"), (b"\0\1" * 9, "neither"), (b"<p>caf\xe9", "not UTF-8")],
)
def test_read_names_what_is_wrong_with_a_file(webfold, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "page.html").write_bytes(content)
    assert cause in webfold("read", "page.html", status=1).stderr


def test_batch_folds_rewires_and_goes_on_past_a_bad_file(mirror, webfold, tmp_path):
    (mirror / "broken.HTML").write_bytes(b"\0\1\2" * 50)
    (tmp_path / "secret.html").write_text(article("Secret"))
    (mirror / "link.html").symlink_to(tmp_path / "secret.html")
    done = webfold("batch", mirror, status=3)
    assert "broken.HTML: it holds binary data" in done.stderr
    assert "link.html: it is a link to a file outside" in done.stderr
    apples = (tmp_path / "my site-md/fruit/apples.md").read_text()
    assert "[Compare](quinces.md#why)" in apples
    assert "Go to" not in apples
    assert "Orchard" not in apples
    assert (tmp_path / "my site-md/CHROME.md").read_text().count("Orchard Lane 5") == 1


def test_batch_writes_links_that_readers_follow(webfold, tmp_path):
    (tmp_path / "saved/a").mkdir(parents=True)
    hrefs = ["/about?x=1", "//cdn.test/y", "../data.csv", "#top", "sub/", "./c:d.txt"]
    links = " ".join(f'<a href="{href}">to</a>' for href in hrefs)
    (tmp_path / "saved/a/b.html").write_text(document("T", f'<p id=top>{links} <img src="b_files/i.png" alt=i></p>'))

    def targets(markdown):
        return re.findall(r"\]\((.*?)\)", markdown)

    record = json.loads(webfold("batch", "saved", "--select", "body", "--format", "jsonl", "-o", "-").stdout)
    assert targets(record["markdown"]) == [hrefs[0], "https://cdn.test/y", *hrefs[2:], "b_files/i.png"]
    assert [link["internal"] for link in record["links"][:2]] == [True, False]
    webfold("batch", "saved", "--select", "body", "-o", "notes")
    assert targets((tmp_path / "notes/a/b.md").read_text())[::2] == [
        hrefs[0],
        "../../saved/data.csv",
        "../../saved/a/sub/",
        "../../saved/a/b_files/i.png",
    ]
    webfold("batch", "saved", "--select", "body", "-o", "one.md")
    assert targets((tmp_path / "one.md").read_text())[-1] == "saved/a/b_files/i.png"


def test_a_title_that_every_page_has_names_the_site(mirror, webfold):
    for file in mirror.rglob("*.html"):
        file.write_text(re.sub("<title>.*</title>", "<title>The Orchard</title>", file.read_text()))
    webfold("batch", mirror, "-o", mirror / "notes", "--save-html")
    pages = records(webfold("batch", mirror, "--format", "jsonl", "-o", "-").stdout)
    assert [(page["title"], page["site_name"]) for page in pages] == [(topic, "The Orchard") for topic in TOPICS]


def test_selector_that_matches_no_page_writes_nothing(mirror, webfold, tmp_path):
    assert (
        "matches nothing on any page" in webfold("batch", mirror, "-o", "x.json", "--select", "main", status=1).stderr
    )
    assert not (tmp_path / "x.json").exists()


def test_crawl_prints_the_result_and_a_report(mirror, webfold, tmp_path):
    done = webfold("crawl", mirror, "--report", "report.html")
    assert "We grow plums" in done.stdout
    assert "Go to" not in done.stdout
    assert "8 blocks of shared chrome" in done.stderr
    assert "Orchard Lane 5" in (tmp_path / "report.html").read_text()
    chunked = webfold("crawl", mirror, "--min", "5", "--chunk", "200")
    assert "0 blocks of shared chrome" in chunked.stderr
    assert max(len(chunk["text"]) for chunk in records(chunked.stdout)) <= 200


@pytest.mark.parametrize("output", ["x.json", "x.jsonl", "x.parquet", "x.db", "x"])
def test_stats_reads_stores_and_datasets(mirror, webfold, output):
    webfold("batch", mirror, "-o", output)
    figures = json.loads(webfold("stats", output, "--json").stdout)
    assert (figures["pages"], figures["words"], figures["statuses"]) == (4, 4 * 56, {"200": 4})


@pytest.mark.parametrize(
    ("line", "cause"),
    [('{"word_count": "n/a"}', "no number in record 2"), ("{}", "no 'text' in record 2"), ("# x", "in record 2")],
)
def test_stats_names_the_record_that_it_cannot_read(webfold, tmp_path, line, cause):
    (tmp_path / "x.jsonl").write_text(f'{{"word_count": 3.0}}\n{line}\n')
    assert cause in webfold("stats", "x.jsonl", status=1).stderr
