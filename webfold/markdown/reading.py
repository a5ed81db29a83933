"""Finished Markdown as HTML and as plain text."""

import re
from html import unescape

import pyromark
from pyromark import Options

OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
# The renderer has written every `<` of the text as an entity, so these see only tags.
BETWEEN_CELLS = re.compile(r"</t[dh]>\s*(?=<t[dh][ >])")
BLOCK_END = re.compile(r"</(?:p|h[1-6]|pre|table)>")
LINE_END = re.compile(r"(?:<br ?/?>|</tr>|</[ou]l>(?!\n?</li>))\n?")
ONLY_ANCHORS = re.compile(r'<p>(?:<a id="[^"]*"></a>)+</p>\n')
WRAPPER = re.compile(r"</?(?:[ou]l|blockquote|table|thead|tbody)\b[^<>]*>\n?|<tr>\n")
TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def to_html(markdown: str) -> str:
    """HTML in the Markdown passes through, so sanitise the result before it is shown."""
    return pyromark.html(markdown, options=OPTIONS)


def plain_text(markdown: str) -> str:
    """What a reader sees: blank lines between blocks, tabs between cells, code as it was written."""
    html = BLOCK_END.sub("\n", LINE_END.sub("\n", BETWEEN_CELLS.sub("\t", ONLY_ANCHORS.sub("", to_html(markdown)))))
    return unescape(TAG.sub("", WRAPPER.sub("", html))).strip()
