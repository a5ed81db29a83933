"""The rule as a function, and whole crawls on a stand-in network in which every address is a loopback one."""

from ipaddress import ip_address

import pytest
from support.command import ON_STAND_IN_NETWORK, STAND_IN_PYTHON, records, run
from support.server import article

from webfold.crawl.addresses import is_private

PRIVATE = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.168.1.1 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fc00::1 fd12::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1
    ::127.0.0.1 ::ffff:0:a00:1 64:ff9b::192.168.0.1 2002:a00:1::"""
PUBLIC = "11.0.0.1 172.32.0.1 100.128.0.1 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1"


def test_rule():
    assert [address for address in PRIVATE.split() if not is_private(ip_address(address))] == []
    assert [address for address in PUBLIC.split() if is_private(ip_address(address))] == []


@pytest.fixture
def inside(site, new_site):
    """A private server on the public one's port, so that only the address tells them apart."""
    server = new_site(host="127.0.0.2", port=site.port)
    server.fallback = lambda request: request.reply(article("Intranet"))
    return server


def test_public_site_leads_nowhere_private(site, inside, tmp_path):
    hosts = ["127.0.0.2", "inside.localhost", "[::ffff:127.0.0.2]", "0x7f.2", "2130706434"]
    sources = [f"http://{host}:{site.port}/{number}.png" for number, host in enumerate(hosts)]
    sources += ["/hop.png", f"http://mixed.localhost:{site.port}/ok.png"]
    site.page("/", article("Home", text="Look at these: " + "".join(f'<img src="{src}" alt=Pic>' for src in sources)))
    site.page("/ok.png", b"\x89PNG....", type="image/png")
    site.page("/robots.txt", f"Sitemap: {inside.url('/map.xml')}", type="text/plain")
    site.redirect("/hop.png", inside.url("/hop.png"))
    site.redirect("/sitemap.xml", inside.url("/sitemap.xml"))
    words = ["site", f"http://public.localhost:{site.port}/", "--sitemap", "--images", "download", "-o", "out"]
    done = run([*ON_STAND_IN_NETWORK, *words], cwd=tmp_path)
    assert inside.requests == []
    assert "is on a private address" in done.stderr
    assert len(list((tmp_path / "out/media").iterdir())) == 1


def test_name_that_turns_private_keeps_its_first_address(site, inside, tmp_path):
    for path in ("/", "/next"):
        site.page(path, article(f"Public {path}", "/next"), headers={"Connection": "close"})
    words = ["site", f"http://fickle.localhost:{site.port}/", "--format", "jsonl", "-o", "-"]
    assert len(records(run([*ON_STAND_IN_NETWORK, *words], cwd=tmp_path).stdout)) == 2
    assert inside.requests == []


def test_rule_holds_through_a_proxy(site, tmp_path):
    site.fallback = lambda request: request.reply(status=302, headers={"Location": "http://inside.localhost/"})
    words = ["read", "http://public.localhost/", "--proxy", site.origin]
    assert "private address" in run([*ON_STAND_IN_NETWORK, *words], cwd=tmp_path, status=1).stderr
    assert not any("inside" in seen.path for seen in site.requests)


def test_each_crawl_from_python_has_its_own_rule(site, inside, new_site, tmp_path):
    further = new_site(host="127.0.0.3")
    for server, name in ((inside, "private"), (site, "public")):
        server.page("/", article("Home"))
        server.page("/robots.txt", f"Sitemap: {further.url(f'/from-{name}')}", type="text/plain")
    script = (
        "import asyncio, sys, webfold\nfor seed in sys.argv[1:]: asyncio.run(webfold.Crawler(sitemap=1).crawl(seed))"
    )
    run([*STAND_IN_PYTHON, "-c", script, inside.url(), site.url()], cwd=tmp_path)
    assert "/" in site.paths()
    assert further.paths() == ["/from-private"]
