"""The parts of a page that its own markup plainly calls chrome."""

import re
from collections.abc import Sequence

from webfold.extract.lone.columns import running_totals
from webfold.extract.lone.cues import role_mask
from webfold.extract.lone.passages import HEADINGS, Box, Layout
from webfold.extract.titles import comparable

ANYWHERE = role_mask("menu", "promotion", "overlay", "related")
OUTSIDE_CONTENT = role_mask("header", "footer", "aside", "form")
CONTENT = role_mask("main", "article", "prose", "quotation", "figure")
# On these, a class such as `header` or `menu` describes the text and not the furniture.
NEVER_CHROME = frozenset(("main", "pre", "code", "table", "tr", "th", "dt", "dd", *HEADINGS))
LANDMARKS = frozenset(("nav", "header", "footer", "aside"))
CALLOUT = re.compile(r"\b(?:admonition|callout|caution|footnotes?|note|sidenote|tip|warning)\b")
WRAPPER_SHARE = 0.6


def chrome_around(layout: Layout, roles: Sequence[int]) -> list[Box | None]:
    """For each passage, the innermost box around it that is named as chrome, if there is one."""
    wrappers = _wrappers(layout)
    around: list[Box | None] = [None]
    suspect = [ANYWHERE | OUTSIDE_CONTENT]
    for box in layout.boxes[1:]:
        parent, own = box.parent_index, roles[box.index]
        is_named = own & suspect[parent] and box.tag not in NEVER_CHROME and box not in wrappers
        around.append(box if is_named and not _is_writing(box, layout) else around[parent])
        suspect.append(ANYWHERE if own & CONTENT or (box.tag == "section" and around[-1] is None) else suspect[parent])
    return [around[passage.box.index] for passage in layout.passages]


def _is_writing(box: Box, layout: Layout) -> bool:
    """A call-out, or a manual's section that has the id `cookies` because that is its heading."""
    if CALLOUT.search(box.element.get("class", "")):
        return True
    opening = layout.passages[box.start : min(box.start + 2, box.stop)]
    if box.tag in LANDMARKS or len(opening) < 2 or opening[0].box.tag not in HEADINGS or opening[1].linked > 0.5:
        return False
    return comparable(box.element.get("id", "")) == comparable(opening[0].text)


def _wrappers(layout: Layout) -> set[Box]:
    """Boxes that hold the content, so that a class such as `has-sidebar` cannot be about all of them."""
    most = WRAPPER_SHARE * layout.size_totals[-1]
    unlinked = running_totals(not passage.linked for passage in layout.passages)  # A menu can be most of a page too.
    wrappers = set()
    for box in reversed(layout.boxes):
        holds_most = layout.size(box) > most and unlinked[box.stop] - unlinked[box.start] > 1
        if box.parent and (box in wrappers or box.tag == "main" or (holds_most and box.tag not in LANDMARKS)):
            wrappers |= {box, box.parent}
    return wrappers
