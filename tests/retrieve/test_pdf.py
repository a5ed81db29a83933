"""PDFs come out in reading order, with their structure and without their furniture."""

import re

import pytest
from support.command import records
from support.pdf import line, lines, pdf
from support.server import article

from webfold.errors import PageError
from webfold.extract.pdf import pdf_to_html

FULL = "The keeper climbs the tower at dusk and trims the wick before the first ship comes in"


def blocks(*pages):
    main = pdf_to_html(pdf(*pages)).partition("<main>")[2]
    return re.findall(r"<(h\d|p|li|pre|td|th)\b[^>]*>([^<]*)", main)


def test_headings_paragraphs_lists_and_code():
    page = (
        line(72, 720, "Lighthouses", 20, "bold")
        + line(72, 690, "Lamps & <lenses>", 14, "bold")
        + lines(72, 670, FULL + " to-", "wards the harbour.")
        + lines(72, 630, "• Trim the wick", "• Wind the clock")
        + lines(72, 590, "if dark:", "    light()", font="code")
    )
    assert blocks(page) == [
        ("h1", "Lighthouses"),
        ("h2", "Lamps &amp; &lt;lenses&gt;"),
        ("p", FULL + " towards the harbour."),
        ("li", "Trim the wick"),
        ("li", "Wind the clock"),
        ("pre", "if dark:\n    light()"),
    ]


def test_columns_are_read_one_after_the_other_even_when_drawn_across():
    left, right = ([f"{side} column has some words on line {name}" for name in "abcde"] for side in ("left", "right"))
    rows = (line(72, 680 - 12 * row, left[row]) + line(320, 680 - 12 * row, right[row]) for row in range(5))
    title = line(72, 720, "A title that spans both of the two columns", 20)
    assert [text for _, text in blocks("".join(rows) + title)][1:] == [" ".join(left + right)]


def test_a_table_keeps_its_rows():
    cells = [["Port", "Depth"], ["Brest", "12"], ["Cork", "9"], ["Vigo", "15"]]
    page = "".join(line(72, 700 - 14 * row, a) + line(200, 700 - 14 * row, b) for row, (a, b) in enumerate(cells))
    assert blocks(page) == [("td", cell) for row in cells for cell in row]


def test_running_headers_and_footers_go_and_a_sentence_crosses_the_page():
    bodies = [[FULL], ["and then he sleeps."], ["Gulls wake him."]]
    pages = [
        line(72, 760, "Harbour Board Annual Report") + lines(72, 700, *body) + line(280, 40, f"Page {number} of 3")
        for number, body in enumerate(bodies, 1)
    ]
    assert blocks(*pages) == [("p", FULL + " and then he sleeps."), ("p", "Gulls wake him.")]


def test_numbered_chapter_headings_are_not_taken_for_a_running_header():
    pages = [line(72, 740, f"Chapter {n}", 18) + lines(72, 690, f"{FULL} {word}.") for n, word in enumerate("xyz", 1)]
    assert [text for tag, text in blocks(*pages) if tag == "h1"] == ["Chapter 1", "Chapter 2", "Chapter 3"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(line(72, 700, "secret"), encrypted=True), "encrypted"),
        (pdf("0 0 100 100 re f"), "scanned"),
        (pdf(line(72, 700, "text"))[:60], "broken"),
        (b"", "broken"),
    ],
    ids=["encrypted", "scanned", "cut short", "empty"],
)
def test_an_unreadable_file_says_why(data, cause):
    with pytest.raises(PageError, match=cause):
        pdf_to_html(data)


def test_a_linked_pdf_is_chunked_with_fragments_that_open_its_pages(webfold, site):
    guide = pdf(*(line(72, 720, title, 18) + line(72, 690, f"{title}: {FULL}.") for title in ("Lamps", "Bells")))
    site.page("/", article("Home", "guide.pdf"))
    site.page("/guide.pdf", guide, type="application/pdf")
    chunks = records(webfold("site", site.url(), "--pdfs", "--format", "chunks", "-o", "-").stdout)
    assert [chunk["url"] for chunk in chunks] == [site.url(), *(site.url(f"/guide.pdf#page={n}") for n in (1, 2))]
