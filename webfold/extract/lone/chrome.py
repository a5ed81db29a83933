"""The parts of a page that its own markup plainly calls chrome."""

from collections.abc import Sequence

from webfold.extract.lone.columns import running_totals
from webfold.extract.lone.cues import role_mask
from webfold.extract.lone.passages import HEADINGS, Box, Layout

ANYWHERE = role_mask("menu", "promotion", "overlay", "related")
OUTSIDE_CONTENT = role_mask("header", "footer", "aside", "form")
CONTENT = role_mask("main", "article")
# On these, a class such as `header` or `menu` describes the text and not the furniture.
NEVER_CHROME = frozenset(("main", "pre", "code", "table", "tr", "th", "dt", "dd", *HEADINGS))
LANDMARKS = frozenset(("nav", "header", "footer", "aside"))
WRAPPER_SHARE = 0.6


def chrome_around(layout: Layout, roles: Sequence[int]) -> list[Box | None]:
    """For each passage, the innermost box around it that is named as chrome, if there is one."""
    wrappers = _wrappers(layout)
    around: list[Box | None] = [None]
    suspect = [ANYWHERE | OUTSIDE_CONTENT]
    for box in layout.boxes[1:]:
        parent, own = box.parent_index, roles[box.index]
        is_named = own & suspect[parent] and box.tag not in NEVER_CHROME and box not in wrappers
        around.append(box if is_named else around[parent])
        suspect.append(ANYWHERE if own & CONTENT else suspect[parent])
    return [around[passage.box.index] for passage in layout.passages]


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
