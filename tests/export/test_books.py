import io
import shutil
import socket
import subprocess
import time
import zipfile
from urllib.request import ProxyHandler, build_opener

import lxml.html
import pytest
from libzim.reader import Archive
from PIL import Image
from support.command import run
from support.outputs import picture

from webfold.errors import UsageError
from webfold.export.book_details import fit_title
from webfold.export.html import article


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def content(archive, path):
    return bytes(archive.get_entry_by_path(path).get_item().content)


def assert_harmless(files):
    for name, data in files.items():
        assert b"alert(" not in data.replace(b"&lt;script&gt;alert(1)", b""), name
        assert b"<script" not in data and b"elsewhere.invalid/a." not in data and b'src="http' not in data, name


@needs("zimcheck")
def test_a_zim_passes_zimcheck_and_is_complete(webfold, manual, tmp_path):
    assert webfold("export", manual.store, "-o", "a.zim", "--date", "2026-02-03", "--language", "fra").stdout == ""
    run(["zimcheck", *["-C", "-M", "-F", "-P", "-R", "-U", "-X", "-0", "-L"], tmp_path / "a.zim"])
    archive = Archive(tmp_path / "a.zim")
    metadata = {key: archive.get_metadata(key) for key in archive.metadata_keys}
    assert metadata.keys() >= {"Name", "Creator", "Publisher", "Counter"}
    assert (metadata["Date"], metadata["Language"]) == (b"2026-02-03", b"fra")
    assert 0 < len(metadata["Title"].decode()) <= 30 and 40 < len(metadata["Description"].decode()) <= 80
    assert Image.open(io.BytesIO(archive.get_illustration_item(48).content)).size == (48, 48)
    assert archive.get_entry_by_path("moved.html").get_redirect_entry().path == "guide/setup.html"
    assert len(lxml.html.fromstring(bytes(archive.main_entry.get_item().content)).xpath("//nav//a")) == manual.pages
    setup = lxml.html.fromstring(content(archive, "guide/setup.html"))
    assert setup.xpath("//math//mfrac") and setup.xpath("//table//th") and setup.xpath("//p[@class='alert-title']")
    assert setup.xpath("//pre")[0].text_content() == '<a href="sample.html">[x](/guide/)</a>\n'
    assert setup.xpath("//a[.='gone']/@href") == [f"{manual.origin}/gone.png"]
    images = {source.removeprefix("../") for source in setup.xpath("//img/@src")}
    assert len(images) == 3
    assert_harmless(
        {path: content(archive, path) for path in [*images, "guide/setup.html", "hostile.html", "SUMMARY.html"]}
    )


@needs("kiwix-serve")
def test_kiwix_serves_and_searches_a_zim(export, tmp_path):
    (icon := tmp_path / "icon.jpg").write_bytes(picture("JPEG", (300, 100)))
    book = export("a.zim", no_compress=True, icon=icon, title="Mine")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def get(path):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}", timeout=20) as response:
            return response.read().decode()

    with subprocess.Popen(
        ["kiwix-serve", "-i", "127.0.0.1", "-p", str(port), book], stdout=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None and not listening(port):
                time.sleep(0.05)
            assert "/a/guide/setup.html" in get("/search?content=a&pattern=aardvark")
            assert "<h1>Mine</h1>" in get("/a/SUMMARY.html") and "Odd 5" in get(
                "/a/%E6%97%A5%E6%9C%AC%20%E8%AA%9E.html"
            )
        finally:
            server.kill()


def listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@needs("epubcheck")
def test_an_epub_passes_epubcheck(export, manual):
    book, program = export("a.epub"), shutil.which("epubcheck")
    # Debian's command is the jar itself.
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar", program] if zipfile.is_zipfile(program) else [program]
    run([*command, "--failonwarnings", book])
    with zipfile.ZipFile(book) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files["EPUB/package.opf"].count(b"<itemref") == manual.pages + 2
    assert sum(name.endswith(".png") for name in files) == 2  # The WebP image was converted.
    assert_harmless(files)


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ({"title": "x" * 31}, "--title has 31 characters"),
        ({"description": "x" * 81}, "--description has 81"),
        ({"language": "fr"}, "French is fra"),
        ({"language": "ger"}, "German is deu"),
        ({"language": "qqq9"}, "ISO 639-3"),
        ({"date": "2026-02-30"}, "YYYY-MM-DD"),
        ({"icon": "missing.png"}, "No such file"),
        ({"icon": __file__}, "not an image"),
    ],
)
def test_bad_book_flags_are_refused(export, tmp_path, flag, message):
    with pytest.raises(UsageError, match=message):
        export("a.zim", **flag)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("title", "fitted"),
    [
        ("Short | Site", "Short | Site"),
        ("Acme Widgets — the best widgets in the world", "Acme Widgets"),
        ("The complete and unabridged keeper's manual", "The complete and unabridged…"),
        ("語" * 40, "語" * 29 + "…"),
    ],
)
def test_a_derived_title_is_trimmed_to_fit(title, fitted):
    assert fit_title(title, 30) == fitted


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("<script>x()</script><iframe src='a'></iframe><p onclick='x()' style='color:red'>a</p>", "<p>a</p>"),
        ("[a](javascript:x) [b](data:text/html,x)", "<p><a>a</a> <a>b</a></p>"),
        ("[![a](//elsewhere.invalid/a.png)](b)", '<p><a href="b"><span class="absent-image">a</span></a></p>'),
        ("$\\unknown{x}$", '<p><code class="math-inline">\\unknown{x}</code></p>'),
        ("- [x] done", "<ul><li><span>☑</span>done</li></ul>"),
    ],
)
def test_html_is_sanitised(markdown, html):
    assert article(markdown).replace("\n", "") == f"<article>{html}</article>"


def test_tex_cannot_carry_markup():
    tree = lxml.html.fromstring(article("$\\text{<script>x</script>}$ $\\href{javascript:x}{y}$ $\\style{top:0}{y}$"))
    assert tree.xpath("//math") and not tree.xpath("//script | //@href | //@style")
