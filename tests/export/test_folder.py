import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.outputs import files_in, landed_links, picture, rendered, serve_pages
from support.seeded import seeded
from support.server import article

from webfold.export.folder import front_matter
from webfold.page import Page


def test_a_folder_mirrors_the_site_and_every_link_lands(webfold, manual, tmp_path):
    webfold("export", manual.store, "-o", "out/", "--llms-txt")
    out = tmp_path / "out"
    files = files_in(out)
    assert {"index.md", "guide/index.md", "guide/setup.md", "guide/setup.html", "foo.md", "日本 語.md"} < set(files)
    assert len({name.lower() for name in files if name.endswith(".md")}) == manual.pages + 2
    assert landed_links(*out.rglob("*.md"), out / "llms.txt") > 3 * manual.pages
    assert (out / ".webfold/.gitignore").read_text() == "*\n"
    assert b"1 Main Street" in files["CHROME.md"] and b"guide/setup.md#step%202%22" in files["CHROME.md"]
    assert b"Main Street" not in files["index.md"]
    assert sorted(name.rpartition(".")[2] for name in files if name.startswith("media/")) == ["png", "svg", "webp"]
    assert files["guide/setup.html"].startswith(b"\xef\xbb\xbf<!doctype")  # It declares no encoding.
    assert picture("PNG") in files.values()


def test_fragments_are_kept_unless_the_page_lacks_them(export, manual):
    out = export("out")
    home, setup = (out / "index.md").read_text(), (out / "guide/setup.md").read_text()
    assert "[Page 1](guide/setup.md)" in home and "[Page 2](guide/setup.md#options)" in home
    assert "[the welcome](../index.md#welcome)" in setup and "[these](#options)" in setup
    assert re.findall('<a id="(.*?)"', setup) == ["step 2&#34;é"]
    assert "[x](/guide/)" in setup
    assert f"![dot]({manual.origin}/dot.png)" in setup


def test_the_summary_nests_and_shows_each_title_as_text(export, manual):
    out = export("out")
    summary = rendered(out / "SUMMARY.md")
    assert summary.xpath("//li[a='Guide']/ul/li/a/@href") == ["guide/setup.md"]
    assert len(summary.xpath("//a")) == manual.pages
    title = yaml.safe_load((out / "hostile.md").read_text().split("\n---\n")[0])["title"]
    assert "<script>" in title and summary.xpath("//a[@href='hostile.md']")[0].text_content() == title


@seeded(150)
@given(st.text() | st.sampled_from(["\n---\n", "no", "1e3", "\x85", "\\", '"', "\ufeff", "2026-01-01"]))
def test_no_text_breaks_front_matter(text):
    lines = front_matter(Page(url=text, title=text, byline=text, word_count=3)).splitlines()
    assert lines.count("---") == 2
    expected = {"title": text, "url": text, "fetched": "", "word_count": 3, "reading_time": 0}
    assert yaml.safe_load("\n".join(lines[1:-2])) == expected | ({"byline": text} if text else {})


def test_markdown_options(export):
    out = export("out", no_front_matter=True, links="reference", images="inline")
    setup = (out / "guide/setup.md").read_text()
    assert setup.startswith("# Setup") and "[1]: ../index.md#welcome" in setup
    assert "![dot](data:image/png;base64," in setup and not (out / "media").exists()
    assert landed_links(*out.rglob("*.md"))


def test_llms_txt_follows_the_convention(export, manual):
    out = export("out", llms_txt=True)
    index = rendered(out / "llms.txt")
    assert re.fullmatch("h1 blockquote( h2 ul)+", " ".join(element.tag for element in index))
    assert len(index.xpath("ul/li/a[1]")) == manual.pages
    assert index.xpath("h2/text()").count("Pages") == 1
    full = (out / "llms-full.txt").read_text()
    assert f"# Setup\n\nSource: <{manual.origin}/guide/setup.html>\n\nFeed the aardvark" in full


@pytest.mark.parametrize("links", ["inline", "reference"])
def test_a_single_file_has_contents_then_sections(export, manual, links):
    file = export("all.md", links=links, images="download")
    tree = rendered(file)
    assert len(tree.xpath("//h1")) == 1 and len(tree.xpath("//h2")) == manual.pages + 1
    assert tree.xpath("//h2[.='Setup']/following::h3/text()")[:2] == ["Second step", "Options"]
    assert tree.xpath("//a[.='these']/@href") == ["#page:guide/setup:options"]
    assert landed_links(file) > 2 * manual.pages


def test_a_refresh_rewrites_only_what_changed_and_equals_a_fresh_crawl(webfold, site, tmp_path):
    def crawl(out, *words):
        webfold("site", site.url(), "-o", out, "--render", "off", *words)
        return {name: re.sub(rb"fetched: .*", b"", data) for name, data in files_in(tmp_path / out).items()}

    serve_pages(site, "/same", "/edited", "/old/gone", "/Case")
    crawl("out")
    same = tmp_path / "out/same.md"
    same.write_text(earlier := re.sub('fetched: "....', 'fetched: "1999', same.read_text()))
    serve_pages(site, "/same", "/edited", "/Case", "/case")
    site.page("/edited", article("Edited", text="This page now says something altogether different from before."))
    assert crawl("out", "--refresh") == crawl("fresh")
    assert same.read_text() == earlier
    assert not (tmp_path / "out/old").exists()


def test_local_files_are_named_from_their_folder(webfold, tmp_path):
    (saved := tmp_path / "my site/sub").mkdir(parents=True)
    (saved / "a b.html").write_text(article("A", "../index.html"))
    (saved.parent / "index.html").write_text(article("Home", "sub/a%20b.html"))
    webfold("batch", "my site", "-o", "out")
    assert set(files_in(tmp_path / "out")) == {"index.md", "sub/a b.md", "SUMMARY.md", "CHROME.md"}
    assert landed_links(*(tmp_path / "out").rglob("*.md")) == 4
