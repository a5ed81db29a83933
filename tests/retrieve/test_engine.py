"""What a query finds, and how hits are ranked and shown."""

import math
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.seeded import seeded

from webfold.errors import UsageError
from webfold.retrieve.index import Document, Index
from webfold.retrieve.passages import passages_of_markdown
from webfold.retrieve.search import RANKERS, search

PAGES = {
    "cpp": '# Compilers\n\nWe build with C++ and say "hello" to the AND gate.',
    "c": "# Plain\n\nWe build with C, and C again.",
    "sharp": "# Managed\n\nWe build with C# on Tuesdays.",
    "flag": "# Flags\n\nPass dry-run to see the plan. The `->>` operator reads JSON.",
    "apart": "# Weather\n\nA dry day is good for a run, and a dry run is not what this says: run dry.",
    "logs": "# Operations\n\nGeneral notes.\n\n## Rotating logs\n\nOld files are compressed every night at the Café.",
    "mention": "# Diary\n\nWe once saw rotating logs on a river, and later more rotating logs.",
    "toc": "# Contents\n\n- [Rotating logs](logs.md)",
    "api": '# Lists\n\n<a id="list.sort"></a>**`sort(key=None)`**\n\nOrders the items in place.',
    "tokyo": "# 案内\n\n東京都でパッケージをインストールします。",
    "kyoto": "# 旅行\n\n京都の寺を見ます。",
    "chinese": "# 指南\n\n本章说明数据库的备份与恢复。",
    "hindi": "# भाषा\n\nकिताब मेज़ पर है।",
}


@pytest.fixture(scope="module")
def index():
    with closing(sqlite3.connect(":memory:")) as db:
        index = Index(db)
        passages = {key: passages_of_markdown(text) for key, text in PAGES.items()}
        documents = [
            Document(key, f"http://a.test/{key}", None, found[0].name, found) for key, found in passages.items()
        ]
        index.sync(dict.fromkeys(PAGES, ""), lambda _: documents)
        yield index


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("c++", ["cpp"]),
        ("C#", ["sharp"]),
        ("c", ["c"]),
        ('"hello', ["cpp"]),
        ("NOT gate*", ["cpp", "apart"]),
        ("dry-run", ["flag", "apart"]),
        ("->>", ["flag"]),
        ("cafe", ["logs"]),
        ("ＣＯＭＰＲＥＳＳＩＮＧ", ["logs"]),
        ("東京都", ["tokyo"]),
        ("寺", ["kyoto"]),
        ("パッケージのインストール方法は？", ["tokyo"]),
        ("如何备份数据库", ["chinese"]),
        ("किताब", ["hindi"]),
        ("zebra", []),
    ],
)
def test_a_query_is_text_in_any_script(index, query, found):
    keys = [hit.key for hit in search(index, query, 10).hits]
    assert sorted(keys) == sorted(found)


def test_a_heading_outranks_mentions_and_a_table_of_contents(index):
    first = search(index, "rotating logs", 3).hits[0]
    assert first.address == "http://a.test/logs#rotating-logs"
    assert first.to_dict()["snippet"].startswith("**Rotating logs** Old files")


def test_a_question_finds_its_page_though_a_word_is_missing(index):
    assert search(index, "When are the old giraffe files compressed?", 1).hits[0].key == "logs"


def test_a_defined_term_is_found_by_its_whole_name(index):
    assert [hit.address for hit in search(index, "list.sort()", 3).hits] == ["http://a.test/api#list.sort"]


def test_a_qualified_name_finds_its_parts_and_a_title_leads_to_the_top(index):
    assert search(index, "Lists::sort", 1).hits[0].address == "http://a.test/api#list.sort"
    assert search(index, "lists", 1).hits[0].address == "http://a.test/api#lists"


def test_tf_counts_whole_words_over_the_log_of_the_length(index):
    hits = search(index, "dry", 3, RANKERS["tf"]).hits
    assert [(hit.key, hit.score) for hit in hits] == [("apart", 3 / math.log(20)), ("flag", 1 / math.log(12))]
    assert search(index, "compress", 3, RANKERS["tf"]).hits == []


def test_highlights_restore_the_text(index):
    assert search(index, "東京都", 1).hits[0].snippet == ["案内 ", "東京都", "でパッケージをインストールします。"]
    assert search(index, "c++", 1).hits[0].snippet[1] == "C++"


@seeded(150)
@given(st.text(st.sampled_from("\"'*()^:-+#{}\\\0 ac京ア\u0301\ud800") | st.characters(), max_size=12), st.booleans())
def test_no_query_is_a_syntax_error(index, query, use_tf):
    try:
        results = search(index, query, 3, RANKERS["tf" if use_tf else "bm25"])
    except UsageError as error:
        assert "empty" in str(error)
    else:
        assert len(results.hits) == min(results.total, 3)
