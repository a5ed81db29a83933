"""Each case in cases/ is a name after `===`, some HTML, and after `-->` the Markdown that it must give."""

import re
from pathlib import Path

import pytest

from webfold.extract.document import parse
from webfold.markdown.converter import to_draft

CASE = re.compile(r"^=== (.+?)\n(.*?)^-->\n(.*?)(?=^=== |\Z)", re.DOTALL | re.MULTILINE)
CASES = [
    pytest.param(html, markdown, id=f"{path.stem}: {name}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for name, html, markdown in CASE.findall(path.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(("html", "markdown"), CASES)
def test_case(html, markdown):
    draft = to_draft(parse(html).find("body"), "http://a.test/")
    assert draft.render() == markdown.rstrip("\n") + "\n"
