"""The page that `crawl --report` writes."""

from support import sample_sites as sites
from support.command import WEBFOLD, run
from support.folding import text_of

from webfold.export.report import write_report
from webfold.extract.document import parse
from webfold.extract.outline import outline
from webfold.extract.template import learn

LIVE_MARKUP = """<script>alert(1)</script><img src="http://images.invalid/a.png" alt='"><script>' onerror="alert(1)">
<iframe src="/frame"></iframe><link rel="stylesheet" href="/a.css"><style>@import "/b.css";</style>
<a href="javascript:alert(1)" data-folded="forged" style="background: url(/c.png)">&lt;script&gt;</a>
<meta http-equiv="refresh" content="0; url=/away"><svg onload="alert(1)"></svg><form action="/f"><input></form>"""


def report_for(site, folder):
    pages = [(url, outline(parse(html)), html.encode()) for url, html in site.items()]
    write_report(folder / "report.html", learn(lambda: [page[:2] for page in pages]), lambda: pages)
    return parse((folder / "report.html").read_bytes())


def test_crawl_reports_each_block_and_shades_a_sample(tmp_path):
    (tmp_path / "site").mkdir()
    for url, html in sites.manual().items():
        (tmp_path / "site" / f"{url[1:] or 'index'}.html").write_text(html, encoding="utf-8")
    done = run([WEBFOLD, "crawl", tmp_path / "site", "--report", tmp_path / "report.html"])
    assert "pip install acme" in done.stdout
    assert "High Street" not in done.stdout
    report = parse((tmp_path / "report.html").read_bytes())
    rows = [[text_of(cell) for cell in row] for row in report.xpath("//table[@class='blocks']/tr")]
    assert ["div.bottom", "9", "the same text on many pages", "Acme Ltd, 1 High Street. All rights reserved."] in rows
    sample = report.xpath("//*[@class='page'][contains(., 'Parameters')]")[0]
    shaded = " ".join(map(text_of, sample.xpath(".//*[@data-folded]")))
    assert "High Street" in shaded
    assert "pip install acme" in text_of(sample)
    assert "pip install acme" not in shaded


def test_layouts_and_lone_pages_are_told_apart(tmp_path):
    shop = {f"/shop{url}": html for url, html in sites.shop().items() if "product" in url}
    stranger = (
        "<link rel=stylesheet href=x.css><nav><a href='/'>Elsewhere</a></nav><h1>Stranger</h1><p>Not like the rest."
    )
    report = report_for(sites.manual() | shop | {"/stranger": stranger}, tmp_path)
    assert report.xpath("//section/h2/text()") == ["Layout 1", "Layout 2", "Pages read alone"]


def test_nothing_from_a_page_can_run_or_fetch(tmp_path):
    site = {
        f"{url}<script>": html.replace("</h1>", "</h1>" + LIVE_MARKUP).replace("Acme Ltd", LIVE_MARKUP)
        for url, html in sites.manual().items()
    }
    report = report_for(site, tmp_path)
    assert "default-src 'none'" in report.xpath("string(//meta[@http-equiv='Content-Security-Policy']/@content)")
    assert not report.xpath("//script | //img | //iframe | //link | //svg | //form | //body//style | //body//meta")
    assert {attribute.attrname for attribute in report.xpath("//*[@class='page']//*/@*")} == {
        "data-folded",
        "data-media",
    }
    assert not report.xpath("//*[@data-folded='forged'] | //@href[not(starts-with(., '#'))]")
    assert "<script>" in text_of(report.xpath("//*[@class='page']")[0])


def test_a_report_of_no_pages_is_still_a_page(tmp_path):
    assert "0 pages" in text_of(report_for({}, tmp_path))
