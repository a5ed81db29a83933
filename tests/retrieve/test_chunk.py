"""The `chunk` command."""

import pytest
from support.command import records
from support.pdf import line, pdf
from support.server import document

GUIDE = "---\ntitle: Café guide\n---\n# Guide\n\n## Brew it\n\nGrind the café beans.\n\n```sh\n# not a heading\n```\n"
PAGE = document(
    "Guide",
    "<main><h1>Guide</h1><p>Opening words.</p><section id='s-1'><h2>Install</h2><p>Run <a href='x'>it</a>.</p>"
    "<h3>On Linux</h3><p>Use apt.</p></section><h2 id='ünï code'>Install</h2><p>Again.</p></main>",
)


def test_a_url_gives_sections_with_their_paths_and_fragments(webfold, site):
    site.page("/guide", PAGE)
    chunks = records(webfold("chunk", site.url("/guide"), "--jsonl").stdout)
    assert [(chunk["index"], chunk["headings"], chunk["url"].removeprefix(site.origin)) for chunk in chunks] == [
        (0, ["Guide"], "/guide"),
        (1, ["Guide", "Install"], "/guide#s-1"),
        (2, ["Guide", "Install", "On Linux"], "/guide#s-1"),
        (3, ["Guide", "Install"], "/guide#%C3%BCn%C3%AF%20code"),
    ]
    assert chunks[1]["text"] == f"## Install\n\nRun [it]({site.url('/x')})."


def test_a_url_may_serve_markdown(webfold, site):
    site.page("/README.md", (GUIDE + "\n" * 300_000).encode("cp1252"), type="text/plain; charset=iso-8859-1")
    (chunk,) = records(webfold("chunk", site.url("/README.md"), "--jsonl").stdout)
    assert (chunk["url"], chunk["title"]) == (site.url("/README.md#brew-it"), "Café guide")


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_markdown_as_people_save_it(webfold, tmp_path, encoding, ending):
    (tmp_path / "GUIDE.MD").write_bytes(GUIDE.replace("\n", ending).encode(encoding))
    (chunk,) = records(webfold("chunk", "GUIDE.MD", "--jsonl").stdout)
    assert chunk | {"id": ""} == {
        "id": "",
        "source": "GUIDE.MD",
        "fragment": "brew-it",
        "title": "Café guide",
        "headings": ["Guide", "Brew it"],
        "index": 0,
        "text": GUIDE.partition("\n---\n")[2].strip(),
    }


def test_ids_survive_an_edit_elsewhere_and_differ_for_repeats(webfold):
    def ids(markdown):
        return [chunk["id"] for chunk in records(webfold("chunk", "-", "--jsonl", input=markdown).stdout)]

    before = ids("# A\n\nSame.\n\n# A\n\nSame.\n")
    assert len(set(before)) == 2
    assert ids("# New\n\nText.\n\n# A\n\nSame.\n\n# A\n\nSame.\n")[1:] == before


def test_standard_input_is_told_by_its_start_and_text_stays_text(webfold):
    assert "Guide > Install > On Linux -----\n### On Linux" in webfold("chunk", "-", input=PAGE).stdout
    flags = ["--type", "text", "--jsonl", "--base", "http://me:hush@a.test"]
    (chunk,) = records(webfold("chunk", "-", *flags, input="# a\n```\n# b\x1b[31m").stdout)
    assert (chunk["headings"], chunk["text"], chunk["url"]) == ([], "# a\n```\n# b", "http://a.test/")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", "café".encode("cp1252"), "not UTF-8"),
        ("a.txt", b"\x89PNG\0\0\0", "binary"),
        ("a.md", b" \n", "no text"),
        ("a.pdf", b"<html>Not found</html>", "broken"),
        ("a.pdf", pdf(line(72, 700, "x"), encrypted=True), "encrypted"),
    ],
    ids=["encoding", "binary", "blank", "no pdf", "encrypted"],
)
def test_bad_input_names_the_cause(webfold, tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    assert cause in webfold("chunk", name, status=1).stderr
