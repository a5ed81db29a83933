"""Which pages need a browser, and what happens where there is none."""

import os

import pytest
from support.server import article, document

from webfold.crawl.chrome import launch_options
from webfold.extract.document import parse
from webfold.extract.shells import needs_browser

APP = "<script src=/assets/main.js></script>"
TRACKER = "<script>window.dataLayer = []; document.write('<img src=/gtag>')</script><script src=/matomo.js></script>"
MENU = "".join(f"<li><a href=/chapter-{number}>The chapter with number {number}</a></li>" for number in range(60))
PROSE = "<p>" + "These words came with the page. " * 20 + "</p>"
SEARCH = """<h1>Search</h1><noscript><p>Please activate JavaScript to search.</p></noscript>
    <form><input name=q></form><div id=search-results></div>"""


@pytest.mark.parametrize(
    ("body", "need"),
    [
        (f"<div id=root></div>{APP}", "surely"),
        (f"<noscript>You need to enable JavaScript.</noscript><div id=__next><img src=spin.gif></div>{APP}", "surely"),
        (f"<app-root>Loading…</app-root>{APP}", "surely"),
        (f"<div class=side><ul>{MENU}</ul></div><main></main><footer>{PROSE}</footer>{APP}", "surely"),
        (f"<div id=app><nav><ul>{MENU}</ul></nav><div id=content><p>Loading...</p></div></div>{APP}", "surely"),
        ("<script>document.body.append('Hello')</script>", "surely"),
        (f"<h1>Prices</h1><div id=table></div>{APP}", "maybe"),
        ("<a href=/>Quotes</a><script>document.write('<p>To be</p>')</script>", "maybe"),
        (f"<p>Welcome to the guide.</p><a href='#/start'>Start</a>{APP}", "maybe"),
        ("<x-card><template shadowrootmode=open><p>Inside</p></template></x-card>", "maybe"),
        ("<div id=root></div>", None),
        (f"<div id=root></div>{TRACKER}<script type=application/ld+json>{{}}</script>", None),
        (f"<h1>Contact</h1><p>Write to us.</p>{TRACKER}{APP}", None),
        (f"<main><h1>Loading data</h1></main><div id=comments></div>{APP}", None),
        (f"<main><img src=photo.jpg></main>{APP}", None),
        (f"<main><article><header><a href=/post>A post</a></header></article></main>{APP}", None),
        (f"<ul>{MENU}</ul>{APP}", None),
        (f"{SEARCH}{APP}", None),
        (f"{PROSE}<div id=app></div>{APP}", None),
        (f"<div id=app></div><noscript>{PROSE}</noscript>{APP}", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_need(body, need):
    assert needs_browser(parse(document("Page", body))) == need


def test_pages_that_need_a_missing_browser_are_reported(site, crawl, monkeypatch):
    monkeypatch.setenv("CHROME_BIN", "/no/such/chromium")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    site.page("/", article("Home", "/app", "/prices", "/search"))
    site.page("/app", document("App", f"<div id=root></div>{APP}"))
    site.page("/prices", document("Prices", f"<h1>Prices</h1><div id=table></div>{APP}"))
    site.page("/search", document("Search", SEARCH + APP))
    done = crawl(status=3)
    assert set(done.pages) == {"/", "/prices", "/search"}
    assert "Incomplete: 1 not read" in done.stderr
    assert "/app: it needs a browser" in done.stderr
    assert "apt install chromium" in done.stderr
    assert "lxml" in done.stderr
    assert "playwright" not in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--chrome", "/no/such/chromium"], 2, "bad --chrome"),
        (["--wait-for", "div[["], 2, "bad --wait-for"),
        (["--render", "on"], 1, "apt install chromium"),
    ],
)
def test_browser_options_fail_before_the_first_request(site, crawl, monkeypatch, words, status, message):
    monkeypatch.setenv("CHROME_BIN", "/no/such/chromium")
    assert message in crawl(*words, status=status).stderr
    assert site.requests == []


def test_program_that_is_no_browser(site, crawl):
    site.page("/", article("Home"))
    assert "did not start" in crawl("--render", "on", "--chrome", "false", status=1).stderr


@pytest.mark.parametrize(("user", "sandbox"), [(0, False), (1000, True)])
def test_sandbox_is_on_unless_root(monkeypatch, user, sandbox):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert launch_options("chromium")["chromium_sandbox"] is sandbox
