import doctest
import re
import unicodedata
from pathlib import PurePosixPath
from posixpath import dirname, join, normpath
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.seeded import seeded

from webfold.export import names
from webfold.urls import resolve

HOME = "http://a.test/"
TRAPS = ["..", ".", "", "/", "\\", "CON", "nul.txt", "com1 ", "SUMMARY", "chrome.html", ".webfold", ".git", "GIT~1"]
TRAPS += ["media", "a.md", "llms.txt", "x" * 300, "語" * 120, "e\u0301", "\0", "\u202e", "a:b", "index.html", "%2e%2e"]
SEGMENTS = st.one_of(st.sampled_from(TRAPS), st.text(max_size=8)).map(lambda text: quote(text, safe=""))
URLS = st.builds(
    lambda host, path, query, route: resolve(host, "./" + "/".join(path) + query + route),
    st.sampled_from([HOME, "http://b.a.test:81/", "http://[::1]/"]),
    st.lists(SEGMENTS, max_size=12),
    st.just("") | SEGMENTS.map("?q=".__add__),
    st.just("") | SEGMENTS.map("#/../".__add__),
)


def test_the_examples_are_true():
    assert doctest.testmod(names)[0] == 0


@seeded(300)
@given(URLS)
def test_any_url_gives_a_portable_name_inside_the_folder(url):
    name = names.name_for(url, HOME) + ".md"
    assert normpath(name) == name and len(name) <= 240
    assert name.lower() not in ("summary.md", "chrome.md")
    assert name == unicodedata.normalize("NFC", name)
    for part in name.split("/"):
        assert len(part.encode()) <= 255
        assert not re.search(r'[<>:"\\|?*#%\x00-\x1f\u202e]|^[. ]|[. ]$|^$', part)
        assert part.partition(".")[0].strip().upper() not in ("CON", "NUL", "COM1")
    assert not any(folder.suffix in (".md", ".html") for folder in PurePosixPath(name).parents)


@seeded(100)
@given(URLS, URLS)
def test_a_relative_path_leads_to_its_target(source, target):
    source, target = (names.name_for(url, HOME) + ".md" for url in (source, target))
    assert normpath(join(dirname(source), names.relative(target, source))) == target


@pytest.mark.parametrize(
    "paths",
    [
        ["a:b", "a*b", "a-b", "a%2Fb", "a/b", "a//b"],
        ["p?x=1", "p?x=2", "p?x-1", "p-x-1", "p"],
        ["x" * 300, "x" * 301, "d/" * 90 + "a", "d/" * 91 + "a"],
        ["#/a", "#/b", "app.html#/a", ""],
    ],
)
def test_names_that_lose_something_differ_with_no_help_from_other_pages(paths):
    assert len({names.name_for(HOME + path, HOME) for path in paths}) == len(paths)


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://www.a.test/Api/Thing.php", "Api/Thing"),
        ("http://a.test/3.11/notes.pdf", "3.11/notes.pdf"),
        ("http://a.test/" + quote("हिन्दी"), "हिन्दी"),
        ("http://a.test/media/kit.html", "media/kit"),
        ("http://a.test/guide/summary", "guide/summary"),
    ],
)
def test_ordinary_names_mirror_their_urls(url, name):
    assert names.name_for(url, HOME) == name
