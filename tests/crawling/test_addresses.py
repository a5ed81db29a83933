"""Spellings, redirects and traps."""

import re

from support.server import article, document


def test_spellings_of_a_page_are_aliases(site, crawl):
    spellings = ["/a", "/a/", "/a/index.html", "/a?utm_source=x", "/old"]
    site.page("/", article("Home", *spellings, "/a?page=2", "/A"))
    for number, path in enumerate(spellings[:3]):
        site.page(path, article("A", "/").replace("</head>", f"<script>token = {number}</script></head>"))
    site.redirect("/old", "/a/", 301)
    site.page("/a?page=2", article("More of A"))
    site.page("/A", article("Capital"))
    pages = crawl().pages
    assert set(pages) == {"/", "/a/", "/a?page=2", "/A"}
    assert set(pages["/a/"]["aliases"]) == {site.url(path) for path in spellings} - {site.url("/a/")}
    assert len(site.paths()) == len(set(site.paths()))


def test_equal_index_pages_lead_to_their_own_children(site, crawl):
    site.page("/", article("Home", "/v1/", "/v2/"))
    for version in ("v1", "v2"):
        site.page(f"/{version}/", article("Index", "child.html"))
        site.page(f"/{version}/child.html", article(f"Child of {version}"))
    assert {"/v1/child.html", "/v2/child.html"} <= set(crawl().pages)


def test_links_resolve_as_in_a_browser(site, crawl):
    site.page(
        "/", article("Home", "/docs", "/based", "/refresh", "/frames", "http://[bad", " /spaced \n", "/caf\u00e9 x")
    )
    site.redirect("/docs", "/docs/")
    site.page("/docs/", article("Docs", "one"))
    site.page("/based", document("Based", '<p>Some words. <a href="two">Two</a></p>', '<base href="/deep/">'))
    site.page("/refresh", document("", "", """<meta http-equiv="Refresh" content="0; URL='/three'">"""))
    site.page("/frames", '<html><frameset><frame src="four"></frameset></html>')
    wanted = {"/docs/one", "/deep/two", "/three", "/four", "/spaced", "/caf%C3%A9%20x"}
    for path in wanted:
        site.page(path, article(path))
    pages = crawl().pages
    assert wanted <= set(pages)
    assert pages["/three"]["aliases"] == [site.url("/refresh")]
    assert site.url("/deep/two") in pages["/based"]["markdown"]


def test_redirect_that_sets_a_cookie_is_read_and_a_loop_is_reported(site, crawl):
    def gate(request):
        if "seen=1" in request.headers.get("Cookie", ""):
            request.reply(article("Inside"))
        else:
            request.reply(status=302, headers={"Location": "/gate", "Set-Cookie": "seen=1"})

    site.page("/", article("Home", "/gate", "/ping"))
    site.routes["/gate"] = gate
    site.redirect("/ping", "/pong")
    site.redirect("/pong", "/ping")
    done = crawl(status=3)
    assert set(done.pages) == {"/", "/gate"}
    assert f"{site.url('/ping')}: redirect loops" in done.stderr


def test_traps_end_and_a_long_listing_does_not(site, crawl):
    def endless(request):
        if request.path.startswith("/grow"):
            request.reply(article(f"At {request.path}", "more/"))
        elif month := re.fullmatch(r"/events\?month=(\d+)", request.path):
            request.reply(article(f"Month {month[1]}", f"/events?month={int(month[1]) + 1}"))
        else:
            request.reply(status=404)

    site.fallback = endless
    site.page("/", article("Home", "/grow/", "/events?month=1", "/list?page=1"))
    for page in range(1, 301):
        site.page(f"/list?page={page}", article(f"Page {page}", f"/list?page={min(page + 1, 300)}"))
    done = crawl()
    assert sum(path.startswith("/list") for path in done.pages) == 300
    assert sum(path.startswith("/grow") for path in done.pages) < 20
    assert sum(path.startswith("/events") for path in done.pages) < 100
    assert "2 in an endless trap" in done.stderr


def test_one_page_for_every_path_is_one_page(site, crawl):
    site.fallback = lambda request: request.reply(article("Always", "a/", "b/", "/c"))
    done = crawl("--sitemap")
    assert list(done.pages) == ["/"]
    assert len(site.requests) < 30


def test_links_in_the_sidebar_are_followed_and_folded(site, crawl):
    names = ["alpha", "beta", "gamma", "delta", "epsilon"]
    menu = "<div class=side>" + "".join(f'<div><a href="/{name}">Menu {name}</a></div>' for name in names) + "</div>"
    for name in ["", *names]:
        text = f"<div class=text><h1>On {name}</h1><p>{f'The letter {name} has a long story. ' * 5}</p></div>"
        site.page(f"/{name}", document(name, menu + text))
    pages = crawl().pages
    assert len(pages) == 6
    assert not any("Menu" in page["markdown"] or page["links"] for page in pages.values())
