"""The commands in the README and the docs, typed as a user would. Python's and Scrapy's are in tests/ways_in."""

import os
import re
import shutil

import pytest
from support.command import ROOT, records, run
from support.pdf import line, pdf
from support.ways_in import blocks

EXAMPLE = ROOT / "examples/site"
ANY_HOST = re.compile(r"https?://([a-z]+\.)?example\.com(:\d+)?|docs\.example\.com|http://127\.0\.0\.1:8000")


@pytest.fixture
def type_in(site, tmp_path):
    for file in EXAMPLE.rglob("*.html"):
        path = f"/{file.relative_to(EXAMPLE)}".removesuffix("index.html")
        for address in (path, site.url(path)):  # The second is what a proxy is asked for.
            site.page(address, file.read_text())
    shutil.copytree(EXAMPLE, tmp_path / "mirror")
    for name in ("bin", ".venv", "scrapy.cfg"):
        (tmp_path / name).symlink_to(ROOT / name)
    path = os.pathsep.join(map(str, [ROOT / "bin", ROOT / ".venv/bin", os.environ["PATH"]]))
    environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(tmp_path / ".cache")}
    return lambda script: run(["sh", "-ec", ANY_HOST.sub(site.origin, script)], cwd=tmp_path, env=environment).stdout


def commands_in(page):
    return "".join(blocks(page, "console")).replace("$ ", "")


def test_readme(type_in, tmp_path):
    said = type_in(commands_in("../README.md"))
    [before], [after] = blocks("../README.md", "html"), re.findall(r"(?ms)^````markdown\n(.*?)^````", readme())
    assert before in (EXAMPLE / "guide/brewing.html").read_text()
    assert (tmp_path / "out/guide/brewing.md").read_text().endswith("---\n\n" + after)
    assert "Brewing" in said
    assert (tmp_path / "manual.zim").exists()


def readme():
    return (ROOT / "README.md").read_text()


def test_crawling_and_folding(type_in, tmp_path):
    said = type_in(commands_in("crawling.md") + commands_in("folding.md"))
    assert "# Install" in said
    assert len(records((tmp_path / "docs.jsonl").read_text())) == 4
    assert (tmp_path / "notes/guide/care.md").exists()
    assert "Free to copy" in (tmp_path / "folding.html").read_text()


def test_keeping_current_and_formats(type_in, tmp_path):
    type_in(commands_in("keeping-current.md") + "webfold export docs.db -o pages.jsonl\n" + commands_in("formats.md"))
    assert (tmp_path / "docs.epub").exists()
    (tmp_path / "query.sql").write_text(blocks("formats.md", "sql")[0])
    assert "[kettle]" in type_in("sqlite3 docs.db < query.sql")
    script = [
        "import webfold",
        "pages = webfold.read_store('docs.db')",
        *blocks("formats.md", "python"),
        "print(len(rows))",
    ]
    (tmp_path / "script.py").write_text("\n".join(script))
    assert type_in("python script.py") == "4\n"


def test_browser_and_access(site, type_in, tmp_path):
    site.page("/feed", "<body><script>document.body.innerHTML = '<p class=post>A post.</p>'</script>")
    (tmp_path / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\ttea\n")
    (tmp_path / "token.txt").write_text("Authorization: Bearer tea\n")
    # Each line is about another site, and here they would all share one folder.
    type_in(commands_in("browser-and-access.md").replace("webfold ", "rm -rf 127.*; webfold "))
    assert any(seen.headers.get("cookie") == "session=tea" for seen in site.requests)
    assert site.requests[-1].path.startswith("http://")
    assert site.requests[-1].headers["authorization"] == "Bearer tea"


def test_retrieval(type_in, site, tmp_path):
    (tmp_path / "guide.pdf").write_bytes(pdf(line(72, 700, "Tea is a drink.")))
    commands = re.findall(r"(?m)^\|.*\| `(webfold (?!serve).*)` \|$", (ROOT / "docs/retrieval.md").read_text())
    said = type_in("\n".join(["webfold pack docs.example.com -o docs.db", "cp -r mirror notes", *commands]))
    assert "Tea is a drink." in said
    assert said.endswith(site.url("/guide/install.html\n"))
