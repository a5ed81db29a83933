"""Bad input gets one line that names the cause and the mend, before any request."""

import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.seeded import seeded
from support.server import article

from webfold.errors import UsageError
from webfold.options import DECLARED, Options


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--max-page", "3"], "did you mean --max-pages?"),
        (["--max-pages", "-1"], "whole number"),
        (["--workers", "0"], "1 or more"),
        (["--format", "jsnol"], "did you mean jsonl?"),
        (["--max-age", "24"], "90m, 24h or 7d"),
        (["--select", "p >"], "CSS selector"),
        (["--header", "hush"], "'Name: value'"),
        (["--single", "--format", "json"], "leave out --format"),
        (["-o", "-", "--format", "zim"], "standard output"),
        (["-o", "pages.csv"], "writes no .csv files"),
        (["--llms-txt", "-o", "x.md"], "folder"),
    ],
)
def test_bad_option(site, webfold, tmp_path, flags, said):
    [line] = webfold("site", site.url(), *flags, status=2).stderr.splitlines()
    assert said in line
    assert "hush" not in line
    assert site.requests == list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("seed", ["ftp://127.0.0.1/", "file:///etc/hostname", "./folder", "http://", "mailto:a"])
def test_only_web_addresses_are_seeds(webfold, seed):
    assert "http or https URL" in webfold("site", seed, status=2).stderr


def test_dead_seed_leaves_nothing_behind(webfold, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        [line] = webfold("site", f"http://me:hush@127.0.0.1:{closed.getsockname()[1]}/", status=1).stderr.splitlines()
    assert "connection refused" in line
    assert "hush" not in line
    assert list(tmp_path.iterdir()) == []


def test_unwritable_output(site, webfold, tmp_path):
    (tmp_path / "file").write_text("mine")
    [line] = webfold("site", site.url(), "-o", "file/out", status=1).stderr.splitlines()
    assert "choose another output" in line
    assert site.requests == []


def test_default_names_and_quiet(site, webfold, tmp_path):
    site.page("/", article("Home"))
    for flags in ([], ["--single"], ["--format", "json"]):
        done = webfold("site", site.url(), "-q", *flags)
        assert done.stdout == done.stderr == ""
    name = f"127.0.0.1_{site.port}"
    webfold("export", name, "--format", "text")
    assert {path.name for path in tmp_path.iterdir()} == {name, name + ".md", name + ".json", name + ".txt"}


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("max_age", "1h30m", 5400),
        ("max_age", "7D", 604800),
        ("exclude", "a, /b", ("/a", "/b")),
        ("drop", "nav, .ad", ("nav, .ad",)),
        ("drop", "[hidden]", ("[hidden]",)),
        ("header", '["A: 1, 2", "B: 3"]', ("A: 1, 2", "B: 3")),
        ("header", {"A": "1, 2"}, ("A: 1, 2",)),
        ("exclude", frozenset(["/b", "/a"]), ("/a", "/b")),
        ("exclude", {"/a": 0}.keys(), ("/a",)),
        ("sitemap", "False", False),
    ],
)
def test_spider_arguments_are_read_as_meant(name, given, meant):
    assert getattr(Options.read({name: given}), name) == meant


@seeded(600)
@given(
    st.sampled_from(list(DECLARED)),
    st.one_of(st.text(), st.text('0123456789.smhd -e[]",'), st.integers(), st.floats(), st.lists(st.integers())),
)
def test_any_value_is_read_or_refused(name, value):
    try:
        assert isinstance(Options.read({name: value}), Options)
    except UsageError as error:
        assert "--" in str(error)
