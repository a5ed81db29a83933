"""`index crawl`, `index map` and `index resolve` on a live site."""

import os

import pytest
from support.command import records
from support.server import article, document

from webfold.retrieve.guessing import ranked

TITLES = {
    "/": "Home",
    "/docs/": "Documentation",
    "/docs/getting-started.html": "Getting started",
    "/docs/api/rate-limits.html": "Rate limits",
    "/docs/library.html": "Library",
    "/blog/library.html": "Our library",
    "/p/1234": "Deploying with containers",
    "/releases/3.1.1/": "Release",
    "/releases/3.1.2/": "Release",
}


@pytest.fixture
def docs(site):
    for path, title in TITLES.items():
        site.page(path, article(title, *(TITLES if path == "/" else ()), text=f"All about {title} at {path}."))
    return site


def sitemap(site, paths):
    entries = "".join(f"<url><loc>{site.url(path) if path[0] == '/' else path}</loc></url>" for path in paths)
    site.page("/sitemap.xml", f"<urlset>{entries}</urlset>", type="application/xml")


@pytest.mark.parametrize(
    ("guess", "real"),
    [
        ("/guide/getting_started", "/docs/getting-started.html"),
        ("/docs/started-getting.html", "/docs/getting-started.html"),
        ("/docs/GettingStarted/", "/docs/getting-started.html"),
        ("/docs/rate-limits/api", "/docs/api/rate-limits.html"),
        ("/api/rate-limt", "/docs/api/rate-limits.html"),
        ("/docs/libraries", "/docs/library.html"),
        ("/blogs/libary", "/blog/library.html"),
        ("/deploying-containers", "/p/1234"),
        ("/v2/release/3-1-1", "/releases/3.1.1/"),
        ("/releases/3.1.3/", None),
        ("/p/1235", None),
        ("/docs/api/banana-bread.html", None),
    ],
)
def test_guesses(guess, real):
    fits = ranked("http://a.test" + guess, {"http://a.test" + path: title for path, title in TITLES.items()})
    assert [fit.url for fit in fits[:1]] == (["http://a.test" + real] if real else [])


def test_resolve_follows_redirects_and_canonical_links_without_a_crawl(webfold, docs):
    docs.redirect("/old", "/print")
    docs.page("/print", document("Library", "<p>For print.</p>", '<link rel="canonical" href="/docs/library.html">'))
    assert webfold("index", "resolve", docs.url("/old")).stdout == docs.url("/docs/library.html\n")
    assert "/" not in docs.paths()


def test_resolve_ranks_linked_urls_within_its_cap(webfold, docs):
    done = webfold("index", "resolve", docs.url("/guide/geting-started"), "--max", "1")
    assert done.stdout == docs.url("/docs/getting-started.html\n")
    assert "/blog/library.html" not in docs.paths()


CATCH_ALLS = {
    "echo": lambda request: request.reply(article(f"No {request.path}", text=f"Sorry, id {os.urandom(8).hex()}.")),
    "home": lambda request: request.reply(status=302, headers={"Location": "/"}),
}


@pytest.mark.parametrize("kind", CATCH_ALLS)
def test_resolve_is_not_fooled_by_a_host_that_answers_everything(webfold, docs, kind):
    docs.fallback = CATCH_ALLS[kind]
    assert webfold("index", "resolve", docs.url("/docs/libraries")).stdout == docs.url("/docs/library.html\n")
    done = webfold("index", "resolve", docs.url("/docs/banana-bread"), status=1)
    assert (done.stdout, "nothing fits" in done.stderr) == ("", True)


def test_map_trusts_a_full_sitemap_and_says_when_it_is_capped(webfold, docs):
    paths = [f"/page{number}" for number in range(12)]
    sitemap(docs, ["http://127.0.0.1:1/other", *paths, paths[0]])
    done = webfold("index", "map", docs.url(), "--max", "11")
    assert done.stdout.split() == [docs.url(path) for path in paths[:11]]
    assert "--max" in done.stderr
    assert docs.paths() == ["/", "/sitemap.xml"]


def test_map_crawls_after_a_thin_sitemap_unless_told_not_to(webfold, docs):
    sitemap(docs, ["/p/1234"])
    assert webfold("index", "map", docs.url(), "--no-crawl-fallback").stdout == docs.url("/p/1234\n")
    paths = dict.fromkeys(["/p/1234", *TITLES])
    assert webfold("index", "map", docs.url()).stdout.split() == [docs.url(path) for path in paths]


def test_crawl_prints_records_and_reuses_its_http_cache(webfold, docs, tmp_path):
    words = ("index", "crawl", docs.url(), "--max", "3", "--http-cache", "cache")
    done = webfold(*words)
    assert [page["title"] for page in records(done.stdout)] == list(TITLES.values())[:3]
    assert "--max" in done.stderr
    docs.requests.clear()
    webfold(*words, "--out", "pages.jsonl")
    assert len(records((tmp_path / "pages.jsonl").read_text())) == 3
    assert docs.paths() == []
