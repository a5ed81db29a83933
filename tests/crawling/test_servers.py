"""Servers that are slow, broken, strict or odd."""

import gzip
import itertools
import socket
import struct
import time

import pytest
from support.server import article, document


def fail_first(times, fault, body):
    count = itertools.count()
    return lambda request: fault(request) if next(count) < times else request.reply(body)


def reset(request):
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.close_connection = True


def cut_short(request):
    request.reply("<html><p>Half a", headers={"Content-Length": 9999})
    request.close_connection = True


def endless(chunk, pause, type="text/html"):
    def send(request):
        request.reply(chunk, type=type, headers={"Content-Length": None})
        for _ in range(2000):
            request.wfile.write(chunk)
            time.sleep(pause)
        request.close_connection = True

    return send


def test_passing_faults_lose_no_page(site, crawl):
    faults = {
        "/reset": reset,
        "/short": cut_short,
        "/busy": lambda request: request.reply(status=503, headers={"Retry-After": "0"}),
        "/limited": lambda request: request.reply(status=429, headers={"Retry-After": "Thu, 01 Jan 2015 00:00:00 GMT"}),
    }
    site.page("/", article("Home", *faults, "/empty"))
    site.routes["/empty"] = lambda request: request.reply(status=204)
    for path, fault in faults.items():
        site.routes[path] = fail_first(2, fault, article(path))
    pages = crawl().pages
    assert set(pages) == {"/", *faults}
    assert "Half a" not in pages["/short"]["markdown"]


@pytest.mark.parametrize("how", ["retry-after", "crawl-delay", "delay"])
def test_host_that_demands_a_pause_gets_it(site, crawl, how):
    """The server turns a request that comes too soon into a dead link."""
    open_at, asked_to_wait = [0.0], [how != "retry-after"]

    def strict(request):
        if time.monotonic() < open_at[0]:
            return request.reply(status=404)
        if not asked_to_wait[0]:
            asked_to_wait[0], open_at[0] = True, time.monotonic() + 0.6
            return request.reply(status=429, headers={"Retry-After": 1})
        open_at[0] = time.monotonic() + (0.05 if how != "retry-after" else 0)
        return request.reply(article(request.path))

    site.page("/robots.txt", "User-agent: *\nCrawl-delay: 0.4" * (how == "crawl-delay"), type="text/plain")
    site.page("/", article("Home", "/a", "/b", "/c"))
    site.fallback = strict
    flags = {"delay": ["--delay", "0.4"], "retry-after": ["--workers", "1"]}.get(how, [])
    assert len(crawl(*flags).pages) == 4


def test_robots_txt_is_obeyed_through_redirects_too(site, crawl):
    rules = "\ufeffUser-agent: other\r\nDisallow:\r\n\r\nUser-agent: webfold\r\nDisallow: /private\r\n"
    site.page("/robots.txt", rules, type="text/plain")
    site.page("/", article("Home", "/private/a", "/moved", "/open"))
    site.redirect("/moved", "/private/b")
    for path in ("/private/a", "/private/b", "/open"):
        site.page(path, article(path))
    assert "2 forbidden by robots.txt" in crawl().stderr
    assert not any(path.startswith("/private") for path in site.paths())
    assert all(seen.headers["user-agent"].startswith("webfold/") for seen in site.requests)
    assert len(crawl("--no-robots").pages) == 4


@pytest.mark.parametrize("robots", [{"body": "User-agent: *\nDisallow: /"}, {"status": 503}])
def test_ban_or_robots_outage_is_a_clear_failure(site, crawl, robots):
    site.page("/robots.txt", type="text/plain", **robots)
    site.page("/", article("Home"))
    [line] = crawl(status=1).stderr.splitlines()
    assert "robots.txt" in line
    assert "--no-robots" in line
    assert site.paths() == []


def test_sitemaps_of_every_kind(site, crawl):
    def xml(root, entry, *paths):
        entries = "".join(f"<{entry}><loc> {site.url(path)} </loc></{entry}>" for path in paths)
        return f'\n<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'

    site.page("/robots.txt", f"Sitemap: {site.url('/plain.txt')}", type="text/plain")
    site.page("/plain.txt", f"\ufeff{site.url('/one')}\r\n\r\nhttp://elsewhere.invalid/\r\n", type="text/plain")
    site.page("/sitemap.xml", xml("sitemapindex", "sitemap", "/sitemap.xml", "/zipped.gz", "/empty.xml", "/html.xml"))
    site.page("/zipped.gz", gzip.compress(xml("urlset", "url", "/two").encode()), type="application/gzip")
    site.page("/empty.xml", "")
    site.page("/html.xml", xml("urlset", "url", "/three", "/"))
    for path in ("/", "/one", "/two", "/three"):
        site.page(path, article(path))
    depths = {path: page["depth"] for path, page in crawl("--sitemap").pages.items()}
    assert depths == {"/": 0, "/one": 1, "/two": 1, "/three": 1}


def test_bodies_that_are_no_page_are_dropped_with_their_reason(site, webfold):
    site.page("/", article("Home", "/video", "/trickle", "/bomb", "/huge", "/noise", "/doc", "/missing", "/fine"))
    site.routes["/video"] = endless(b"\0" * 65536, 0.01, "video/mp4")
    site.routes["/trickle"] = endless(b" ", 0.05)
    site.page("/bomb", gzip.compress(b" " * 30_000_000), headers={"Content-Encoding": "gzip"})
    site.page("/huge", b" " * 2_000_000)
    site.page("/noise", b"\0\1\2" * 100)
    site.page("/doc", b"%PDF-1.4", type="application/pdf")
    site.page("/fine", article("Fine"), type=None)
    webfold("site", site.url(), "-o", "out", "--timeout", "1", "--max-page-mb", "1", status=3)
    listing = webfold("stats", "out", "--failures").stdout
    reasons = {"/video": "not-a-page", "/trickle": "timeout", "/bomb": "too-large", "/huge": "too-large"}
    for path, reason in (reasons | {"/noise": "not-a-page", "/doc": "pdf", "/missing": "not-found"}).items():
        assert f"{site.url(path)}  {reason}" in listing
    assert f"linked from {site.url()}" in listing
    assert "pages     2" in listing


def test_challenge_and_login_pages_are_not_content(site, crawl):
    form = '<h1>Sign in</h1><form><input name=u><input type="password"></form>'
    guide = form + "<p>" + "This guide explains how to build such a form. " * 40 + "</p>"
    site.page("/", article("Home", "/checked", "/members", "/login", "/guide"))
    site.page("/checked", document("Just a moment...", "<p>Checking your browser before accessing the site.</p>"))
    site.redirect("/members", "/login")
    site.page("/login", document("Sign in", form))
    site.page("/guide", document("Sign in forms", guide))
    done = crawl(status=3)
    assert set(done.pages) == {"/", "/guide"}
    assert "1 behind a bot challenge" in done.stderr
    assert "1 behind a login page" in done.stderr


@pytest.mark.parametrize(("denied", "status"), [(1, 0), (2, 3)])
def test_a_few_denied_pages_are_no_loss(site, crawl, denied, status):
    site.page("/", article("Home", *"abcd"))
    for number, name in enumerate("abcd"):
        site.page(f"/{name}", article(name), status=403 if number < denied else 200)
    assert f"{denied} denied" in crawl(status=status).stderr


def test_the_summary_keeps_a_few_denied_pages_out_of_the_losses(site, crawl):
    site.page("/", article("Home", *"abcdef"))
    for name, status in zip("abcdef", [403, 200, 200, 200, 200, 200], strict=True):
        site.page(f"/{name}", article(name), status=status)
    site.redirect("/f", site.url("/f"))
    said = crawl(status=3).stderr
    assert "Skipped: 1 denied" in said
    assert "Incomplete: 1 not read (1 redirect loop)" in said


def test_declared_encodings(site, crawl):
    texts = {"/sjis": "日本語の文章です", "/gbk": "这是中文的句子", "/latin": "Café — “déjà vu”", "/xhtml": "Größe"}
    site.page("/", article("Home", *texts))
    site.page("/sjis", article("J", text=texts["/sjis"]).encode("sjis"), type="text/html; charset=Shift_JIS")
    site.page("/gbk", document("C", f"<p>{texts['/gbk']}</p>", "<meta charset=gbk>").encode("gbk"), type="text/html")
    site.page("/latin", article("L", text=texts["/latin"]).encode("cp1252"), type="text/html; charset=iso-8859-1")
    xhtml = '<?xml version="1.0" encoding="ISO-8859-1"?><html xmlns="http://www.w3.org/1999/xhtml"><body><p>Größe</p>'
    site.page("/xhtml", xhtml.encode("latin-1"), type="application/xhtml+xml")
    pages = crawl().pages
    assert all(text in pages[path]["markdown"] for path, text in texts.items())
