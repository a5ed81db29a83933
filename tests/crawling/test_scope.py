"""Which URLs a crawl reads."""

import time

import pytest
from support.server import article


def serve_tree(site):
    site.page(
        "/", article("Home", "/docs/", "/blog/", "/logout", "/w?title=X&action=edit", "/a.zip", "mailto:a@b.test")
    )
    site.page("/docs/", article("Docs", "a.html", "old/b.html", "a.html?print=1", "/"))
    site.page("/docs/a.html", article("A"))
    site.page("/docs/a.html?print=1", article("A for print"))
    site.page("/docs/old/b.html", article("B"))
    site.page("/blog/", article("Blog"))
    site.page("/logout", article("Goodbye"))
    site.page("/w?title=X&action=edit", article("Editing"))


DOCS = {"/docs/", "/docs/a.html", "/docs/a.html?print=1", "/docs/old/b.html"}


@pytest.mark.parametrize(
    ("flags", "wanted", "only_fetched"),
    [
        ([], {"/", "/blog/", *DOCS}, set()),
        (["--follow-all", "--exclude", "/docs"], {"/", "/blog/", "/logout", "/w?title=X&action=edit"}, set()),
        (["--scope-prefix", "/docs", "--exclude", "/docs/old"], DOCS - {"/docs/old/b.html"}, {"/"}),
        (["--match", "/docs/*", "--skip", "*print=*"], DOCS - {"/docs/a.html?print=1"}, {"/"}),
        (["--max-depth", "1"], {"/", "/docs/", "/blog/"}, set()),
    ],
)
def test_rules_decide_what_is_fetched(site, crawl, flags, wanted, only_fetched):
    serve_tree(site)
    assert set(crawl(*flags).pages) == wanted
    assert sorted(site.paths()) == sorted(wanted | only_fetched)


def test_another_port_is_another_site(site, new_site, crawl):
    other = new_site()
    site.page("/", article("Home", other.url("/x"), "/moved"))
    site.redirect("/moved", other.url("/y"))
    done = crawl()
    assert other.requests == []
    assert [link["internal"] for link in done.pages["/"]["links"]] == [False, True]
    assert "ended after one page. Its links: 2 on other hosts" in done.stderr


def test_seed_that_moves_to_another_site_names_the_command(site, new_site, crawl):
    other = new_site()
    site.redirect("/", other.url("/new"))
    assert f"webfold site {other.url('/new')}" in crawl(status=1).stderr
    assert other.requests == []


@pytest.mark.parametrize("flags", [[], ["--subdomains"]])
def test_scope_follows_the_seed_to_www(site, webfold, flags):
    """The test's server is its own proxy, so that these names need no resolver."""
    bare, www, docs = (f"http://{name}localhost:{site.port}/" for name in ("", "www.", "docs."))
    site.redirect(bare, www, 301)
    site.page(www, article("Home", "/a", docs))
    site.page(www + "a", article("A"))
    site.page(docs, article("Docs"))
    done = webfold("site", bare, "--proxy", site.origin, "--format", "text", "-o", "-", *flags)
    assert f"URL: {www}a" in done.stdout
    assert (f"URL: {docs}" in done.stdout) == bool(flags)


def test_deep_seed_gets_a_hint(site, crawl):
    serve_tree(site)
    assert "--scope-prefix /docs/" in crawl(seed="/docs/a.html").stderr


def test_cap_keeps_the_shallowest_pages_whatever_the_timing(site, crawl):
    site.page("/", article("Home", "/slow", "/quick", "/dead", "/index.html"))
    site.page("/index.html", article("Home", "/slow", "/quick", "/dead", "/index.html"))
    site.routes["/slow"] = lambda request: time.sleep(0.3) or request.reply(article("Slow", "/s1", "/both"))
    site.page("/quick", article("Quick", "/q1"))
    site.page("/q1", article("Q1", "/both"))
    site.page("/s1", article("S1"))
    site.page("/both", article("Both"))
    capped = crawl("--max-pages", "5", "--workers", "8")
    assert list(capped.pages) == ["/", "/slow", "/quick", "/s1", "/both"]
    assert "/q1" not in site.paths()
    assert "past the cap" in capped.stderr
    assert crawl("--workers", "8").pages["/both"]["depth"] == 2
