import json
import os

import pytest
from support.command import ROOT, SCRAPY, records, run
from support.ways_in import MANUAL, serve_manual

PIPELINES = """
from scrapy.exceptions import DropItem

class Early:
    def process_item(self, item):
        return item | {"shelf": "tea"}

class Late:
    def process_item(self, item):
        if item["url"].endswith("/usage"):
            raise DropItem("not wanted")
        if item["url"].endswith("/old"):
            raise KeyError("oops")
        return {"name": item["title"]}
"""


@pytest.fixture
def scrapy(tmp_path):
    def scrapy(*words, settings="webfold.settings", **options):
        path = os.pathsep.join([str(ROOT / "examples/handbook"), str(tmp_path)])
        environment = os.environ | {"SCRAPY_SETTINGS_MODULE": settings, "PYTHONPATH": path}
        return run([SCRAPY, *words], cwd=tmp_path, env=environment, **options)

    return scrapy


def test_a_feed_with_no_out_is_all_that_is_written(site, scrapy, tmp_path):
    seed = serve_manual(site)
    done = scrapy("crawl", "site", "-a", f"seed={seed}", "-O", "items.jsonl", "-s", "USER_AGENT=teabot", "-L", "INFO")
    assert os.listdir(tmp_path) == ["items.jsonl"]
    assert [page["url"] for page in records((tmp_path / "items.jsonl").read_text())] == list(map(site.url, MANUAL))
    assert {seen.headers["user-agent"] for seen in site.requests} == {"teabot"}
    assert "'webfold/pages': 5" in done.stderr
    assert "'webfold/exit_status': 0" in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["-a", "max_page=3"], 2, "did you mean max_pages"),
        (["-O", "taken/items.jsonl"], 1, "taken is a file"),
        ([], 1, "404"),
    ],
)
def test_a_failure_is_one_line_a_status_and_a_result(site, scrapy, tmp_path, words, status, message):
    (tmp_path / "taken").touch()
    done = scrapy("crawl", "site", "-a", f"seed={site.url()}", "-s", "WEBFOLD_RESULT=r.json", *words, status=status)
    result = json.loads((tmp_path / "r.json").read_text())
    assert done.stderr == f"webfold: {result['error']}\n"
    assert message in result["error"]
    assert (result["status"], result["exit_status"]) == ("failed", status)
    assert site.paths() == ([] if words else ["/"])


def test_pipelines_may_add_to_replace_drop_and_fail_on_items(site, scrapy, tmp_path):
    (tmp_path / "mine.py").write_text(PIPELINES)
    pipelines = json.dumps({"mine.Early": 35, "mine.Late": 500})
    words = ["-a", f"seed={serve_manual(site)}", "-a", "out=all.jsonl", "-O", "feed.jsonl", "--logfile", "log"]
    done = scrapy("crawl", "site", *words, "-s", f"ITEM_PIPELINES={pipelines}", status=3)
    assert records((tmp_path / "feed.jsonl").read_text()) == [{"name": f"Chapter {number}"} for number in (0, 1, 3)]
    assert {page["shelf"] for page in records((tmp_path / "all.jsonl").read_text())} == {"tea"}
    assert "a pipeline raised KeyError('oops')" in done.stderr
    assert "scrapy crawl site -a seed=" in done.stderr


def test_another_project_needs_only_the_spider(site, scrapy, tmp_path):
    (tmp_path / "plain.py").write_text("from handbook.settings import *\ndel COMMANDS_MODULE")
    words = ["-a", f"seed={serve_manual(site)}", "-O", "feed.jsonl", "-s", "WEBFOLD_RESULT=result.json"]
    scrapy("crawl", "handbook", *words, settings="plain")
    pages = records((tmp_path / "feed.jsonl").read_text())
    assert [page["section"] for page in pages] == ["home", "guide", "guide", "reference"]
    assert pages[1]["markdown"].startswith("# Chapter 1")
    assert json.loads((tmp_path / "result.json").read_text())["status"] == "done"
