"""Chunks of any Markdown keep the cap, all the text, and valid blocks."""

import re
from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.seeded import seeded

from webfold.options import Options
from webfold.page import Page
from webfold.retrieve.chunks import chunks_of_markdown, chunks_of_text

PARSER = MarkdownIt("commonmark").enable("table")


def texts(markdown, size, overlap=0, chunker=chunks_of_markdown):
    page = Page(url="http://a.test/", markdown=markdown)
    return [chunk["text"] for chunk in chunker(page, Options.read({"size": size, "overlap": overlap}))]


def tokens(markdown, kind):
    return [token for token in PARSER.parse(markdown) if token.type == kind]


def fences_are_closed(markdown):
    return all(fence.map[1] - fence.map[0] == fence.content.count("\n") + 2 for fence in tokens(markdown, "fence"))


def keeps_order(source, chunks):
    found = iter(re.sub(r"[\W_]", "", "".join(chunks)))
    return all(letter in found for letter in re.sub(r"[\W_]", "", source))


words = st.sampled_from(["alpha", "be.", "日本語。", "~~~", "`x y`", "[a b](http://c.test/d)", "#", "-", "z" * 70, "é"])
prose = st.lists(words, min_size=1, max_size=30).map(lambda some: "go " + " ".join(some))
code = st.lists(prose | st.just("") | st.just("```") | st.just("# no heading"), max_size=8).map(
    lambda lines: "\n".join(["````py", *lines, "````"])
)
table = st.lists(prose, min_size=1, max_size=5).map(
    lambda cells: "| k | v |\n|---|---|\n" + "\n".join(f"| key | {cell} |" for cell in cells)
)


def nested(blocks):
    joined = st.lists(blocks, min_size=1, max_size=3).map("\n\n".join)
    return (
        joined.map(lambda text: "> " + text.replace("\n", "\n> "))
        | joined.map(lambda text: "- " + text.replace("\n", "\n  "))
        | joined.map(lambda text: "7. " + text.replace("\n", "\n   "))
    )


blocks = st.recursive(prose | code | table | st.just("## Part"), nested, max_leaves=5)


@seeded(120)
@example("go ~~~", 4, 0.6)
@given(st.lists(blocks, max_size=5).map("\n\n".join), st.integers(1, 500), st.sampled_from([0, 0, 0.3, 0.6]))
def test_any_markdown_keeps_the_cap_its_text_and_closed_fences(markdown, size, share):
    chunks = texts(markdown, size, int(size * share))
    assert all(0 < len(chunk) <= size for chunk in chunks)
    assert keeps_order(markdown, chunks)
    assert all(map(fences_are_closed, chunks))


def test_a_long_code_block_is_exact_and_fenced_in_each_part():
    source = "".join(f"    line_{number} = {number}\n" + "\n" * (number % 7 == 0) for number in range(1, 60))
    chunks = texts(f"1. Run:\n\n   ```python\n{re.sub('(?m)^ ', '    ', source)}   ```\n", 200)
    fences = [fence for chunk in chunks for fence in tokens(chunk, "fence")]
    assert len(fences) > 3
    assert {fence.info for fence in fences} == {"python"}
    assert "".join(fence.content for fence in fences) == source


def test_a_code_block_that_fits_is_not_split_even_with_an_overlap():
    block = "```\n" + "x = 1\n" * 30 + "```"
    assert any(block in chunk for chunk in texts(f"{'Some words. ' * 20}\n\n{block}", 200, 80))


def test_a_fence_left_open_in_the_source_is_closed():
    assert texts("```sh\nls", 100) == ["```sh\nls\n```"]


def test_each_part_of_a_table_has_the_header_and_long_cells_keep_their_column():
    header = "| Name | Meaning |\n| --- | --- |\n"
    rows = [f"| n{number} | short |" for number in range(20)] + [f"| long | {'word ' * 60}|"]
    chunks = texts(header + "\n".join(rows), 120)
    assert all(chunk.startswith(header) for chunk in chunks)
    cells = [row.split("|") for chunk in chunks for row in chunk.splitlines()[2:]]
    assert sum(row[2].count("word") for row in cells) == 60


def test_each_part_of_an_html_table_is_a_table_with_the_header():
    rows = "\n".join(f"<tr><td>n{number}</td><td><ul><li>a</li></ul></td></tr>" for number in range(20))
    chunks = texts(f"<table>\n<tr><th>Name</th><th>Uses</th></tr>\n{rows}\n</table>", 250)
    assert len(chunks) > 3
    assert all(chunk.startswith("<table>\n<tr><th>Name") and chunk.endswith("</table>") for chunk in chunks)
    assert sum(chunk.count("<li>") for chunk in chunks) == 20


def test_prose_is_cut_between_sentences_and_never_in_a_link():
    chunks = texts("See [the first. And more](http://a.test/x) for the details of it. " * 12, 150)
    assert all(chunk.startswith("See [") and chunk.endswith("of it.") for chunk in chunks)


def test_an_overlap_repeats_whole_words_of_the_chunk_before():
    source = " ".join(f"w{number}" for number in range(300))
    for chunker in chunks_of_markdown, chunks_of_text:
        chunks = texts(source, 100, 20, chunker)
        assert max(map(len, chunks)) <= 100
        for before, chunk in pairwise(chunks):
            assert chunk in source
            assert chunk.split()[0] in before[-21:].split()
