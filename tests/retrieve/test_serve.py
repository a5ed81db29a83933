"""The reader, over HTTP and in a browser."""

import contextlib
import http.client
import re
import shutil
import signal
import subprocess
from urllib.parse import urlsplit

import pytest
from support.command import WEBFOLD
from support.server import article

FILES = {
    "index.md": "# Home <script>document.title='run'</script>\n\nSee [the otters](zoo/otters.md#diet).\n",
    "zoo/otters.md": "# Otters\n\n![](../a.svg) <img src=x onerror=\"document.title='run'\">\n\n## Diet\n\nFishes.",
    "a.svg": "<svg xmlns='http://www.w3.org/2000/svg'><script>document.title='run'</script></svg>",
    ".secret.md": "hidden",
    "notes.txt": "private",
}


@contextlib.contextmanager
def serving(source):
    command = [WEBFOLD, "serve", str(source), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.stderr.read()


def get(address, path, **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.fixture
def reader(webfold, tmp_path):
    for name, text in FILES.items():
        (tmp_path / "n" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "n" / name).write_text(text)
    (tmp_path / "outside.md").write_text("outside")
    (tmp_path / "n/link.md").symlink_to("../outside.md")
    with serving(tmp_path / "n") as address:
        yield address


def test_only_the_folders_own_pages_are_served_and_only_to_loopback_names(reader):
    assert reader.startswith("http://127.0.0.1:")
    assert get(reader, "/page/index.md", Host="localhost:1")[0] == 200
    assert get(reader, "/page/index.md", Host="127.0.0.1.rebound.test")[0] == 403
    for name in "../outside.md", "%2e%2e/outside.md", "link.md", ".secret.md", "notes.txt", "%00.md":
        assert get(reader, f"/page/{name}")[0] == 404
    assert "outside" not in get(reader, "/search?q=outside")[1].partition('class="hits"')[2]
    assert "<b>" not in get(reader, "/search?q=%22%3E%3Cb%3E")[1]


def test_a_store_has_contents_rewired_links_and_search(webfold, site, tmp_path):
    site.page("/", article("Home", "a/b.html#part"))
    site.page("/a/b.html", article("Bees", text="Intro.</p><h2 id='part'>Honey</h2><p>It is sweet."))
    webfold("pack", site.url(), "-o", "a.db")
    with serving(tmp_path / "a.db") as address:
        assert re.findall(r'href="(/page/[^"]*)">(\w+)', get(address, "/")[1])[:2] == [
            ("/page/index", "Home"),
            ("/page/a/b", "Bees"),
        ]
        assert 'href="/page/a/b#part"' in get(address, "/page/index")[1]
        assert 'href="/page/a/b?q=sweet#part"' in get(address, "/search?q=sweet")[1]
        assert 'id="part"' in get(address, "/page/a/b")[1]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_search_leads_to_the_highlighted_section_and_no_script_runs(reader):
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page()
        page.goto(reader + "page/index.md")
        titles = [page.title()]
        page.fill("[name=q]", "fish")
        page.press("[name=q]", "Enter")
        page.click(".hits a")
        page.wait_for_selector("article")
        assert page.inner_text(":target") == "Diet"
        assert page.inner_text("article mark") == "Fishes"
        titles.append(page.title())
        page.goto(reader + "page/a.svg")
        assert "run" not in [*titles, page.title()]
