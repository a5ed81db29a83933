"""The manual says what the code does."""

import re
import shlex
import sys

import pytest
from support.command import ROOT, run

from webfold.cli.main import COMMANDS, build_parser
from webfold.markdown.draft import Slugs
from webfold.reasons import Reason

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text()


def test_the_reference_is_current():
    assert run([sys.executable, ROOT / "bin/reference.py"]).stdout == REFERENCE


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_that_parse(name):
    examples = re.findall(rf"(?:^|\| |v1 )webfold ({name} [^<>|\n]+)", REFERENCE, re.MULTILINE)
    assert f"## webfold {name}" in REFERENCE
    assert examples
    for example in examples:
        assert build_parser([name]).parse_args(shlex.split(example)).command == name


def test_each_reason_is_explained():
    limits = (ROOT / "docs/limits.md").read_text()
    assert [reason for reason in Reason if f"`{reason}`" not in limits] == []


def test_the_readme_lists_each_page():
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_land(page):
    prose = re.sub(r"(?ms)^(```+).*?^\1|`[^`\n]*`", "", page.read_text())
    for path, fragment in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if fragment:
            assert fragment in map(Slugs().next, re.findall(r"(?m)^#+ (.*)", target.read_text()))
