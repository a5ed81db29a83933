"""Past a stated limit one page is refused, within bounded memory, and the crawl goes on."""

import asyncio
import contextlib
import gzip
import os
import resource
import time

import psutil
import pytest
from support.server import article, document

from webfold import limits
from webfold.errors import PageError
from webfold.pool import WorkerPool

MEMORY_CAP = 1024 * limits.MEGABYTE


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def test_pages_past_the_limits(site, crawl):
    gigabytes = gzip.compress(b" " * 16 * limits.MEGABYTE) * 128
    many_links = "".join(f"<a href=#{number}></a>" for number in range(limits.MAX_LINKS_PER_PAGE + 1))
    site.page("/", article("Home", "/deep", "/too-deep", "/links", "/spans", "/bomb", "/hop/0"))
    site.page("/deep", document("Deep", "<div>" * 1000 + "At the very bottom."))
    site.page("/too-deep", document("Deeper", "<div>" * 100_000 + "Lost."))
    site.page("/links", document("Links", many_links))
    site.page("/spans", document("Spans", "<table><tr><th>A<th>B<tr><td rowspan=999999 colspan=999999>Wide</table>"))
    site.page("/bomb", gigabytes, headers={"Content-Encoding": "gzip"})
    for hop in range(limits.MAX_REDIRECTS + 5):
        site.redirect(f"/hop/{hop}", f"/hop/{hop + 1}")
    done = crawl(status=3, preexec_fn=cap_memory)
    assert set(done.pages) == {"/", "/deep", "/spans"}
    assert "At the very bottom." in done.pages["/deep"]["markdown"]
    assert "Wide" in done.pages["/spans"]["markdown"]
    for cause in ("nested more than", "links", "once decompressed", "/hop/0: redirect loops"):
        assert cause in done.stderr


def test_redirects_that_never_end(site, crawl):
    site.page("/", article("Home", "/0"))
    site.fallback = lambda request: request.reply(status=302, headers={"Location": request.path + "x"})
    crawl("--no-robots", status=3)
    assert len(site.requests) < 3 * limits.MAX_REDIRECTS


def test_sitemaps_past_the_limits(site, crawl):
    def index(*paths):
        return "<sitemapindex>" + "".join(f"<sitemap><loc>{path}</loc></sitemap>" for path in paths) + "</sitemapindex>"

    site.page("/", article("Home"))
    site.page("/sitemap.xml", index("/bomb.gz", "/1"))
    site.page("/bomb.gz", gzip.compress(b" " * (limits.MAX_SITEMAP_MB + 1) * limits.MEGABYTE, 1))
    for level in range(1, 20):
        site.page(f"/{level}", index(f"/{level + 1}"))
    done = crawl("--sitemap", status=3, preexec_fn=cap_memory)
    assert f"over {limits.MAX_SITEMAP_MB} MB" in done.stderr
    assert "nested too deep" in done.stderr


def test_a_crawl_outlives_its_workers(site, crawl):
    def kill_workers(request):
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if site.url() in process.cmdline() and process.ppid() != os.getpid():
                    process.kill()
                    killed.append(process)
        request.reply(article("Middle", "/end"))

    killed, site.routes["/middle"] = [], kill_workers
    site.page("/", article("Home", "/middle"))
    site.page("/end", article("End"))
    assert set(crawl().pages) == {"/", "/middle", "/end"}
    assert killed


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_worker_that_dies_or_hangs_costs_one_page(fault):
    def convert(number):
        if number == 7 and fault == "crash":
            os._exit(1)
        if number == 7:
            import signal

            # The page's own alarm, brought forward.
            signal.setitimer(signal.ITIMER_REAL, 0.05 if signal.alarm(0) else 0)
            time.sleep(5)
        return number

    async def run_all():
        pool = WorkerPool()
        pool.start()
        try:
            return await asyncio.gather(*(pool.run(1, convert, number) for number in range(30)), return_exceptions=True)
        finally:
            pool.close()

    results = asyncio.run(run_all())
    assert isinstance(results.pop(7), PageError)
    assert results == [number for number in range(30) if number != 7]
