"""Decide from a slot's averages whether it is chrome. docs/folding.md gives the same rules in words."""

from webfold.extract import block
from webfold.extract.block import Role
from webfold.extract.evidence import Zone
from webfold.extract.tally import LONGEST_LINE, Profile

SAME_TEXT = "the same text on many pages"
SAME_PICTURE = "the same image on many pages"
LINKS = "links beside the content"
FORMULA = "a line of the template with each page's details"
LABEL = "a heading over folded links"
SWEPT = "the same links after each part of the content"
CLAIMED = {
    Role.CONTENTS: "a table of contents beside the content",
    Role.SIDEBAR: "a sidebar",
    Role.FOOTER: "a footer",
    Role.MENU: "a menu",
    Role.BREADCRUMBS: "breadcrumbs",
    Role.PAGER: "links to the previous and next pages",
    Role.RELATED: "related pages",
    Role.PROMOTION: "sharing, sign-up or advertising",
    Role.STAMP: "a note of when or how the page was made",
    Role.CONTROL: "a control",
}
LONGEST_LABEL = 60
LONGEST_PARAGRAPH = 600
FEW_LINKS = 6


def judge(slot: Profile) -> str | None:
    """Why the slot is chrome, or None."""
    if slot.titled:
        return None
    if slot.share > (0.5 if slot.zone <= Zone.OUTSIDE else 0.3) or (slot.role == Role.MAIN and slot.share > 0.15):
        return None
    if (
        slot.bulk > 0.6
        and slot.size > LONGEST_PARAGRAPH
        and slot.landmarked
        and slot.zone > Zone.ABOVE
        and slot.role != Role.RELATED
    ):
        return None
    if slot.zone > Zone.OUTSIDE and slot.flags & block.PROSE and slot.own >= 0.6 and slot.size > LONGEST_LINE:
        return None
    if slot.role in CLAIMED and _claim_holds(slot):
        return CLAIMED[slot.role]
    if slot.flags & block.CODE or (slot.role in (Role.CONTENTS, Role.MENU) and slot.zone > Zone.ABOVE):
        return None
    return _judge_outer(slot) if slot.zone <= Zone.OUTSIDE else _judge_inner(slot)


def _claim_holds(slot: Profile) -> bool:
    """Whether a slot that calls itself chrome behaves like it. Authors use the same names for parts of their text."""
    outer, beside, regular = slot.zone <= Zone.OUTSIDE, slot.zone <= Zone.BEFORE, slot.presence >= 0.5
    if slot.flags & block.CODE and not (outer and slot.same):
        return False
    match slot.role:
        case Role.CONTENTS:  # A chapter's list of its pages is its content.
            if slot.zone == Zone.ABOVE or (slot.same and slot.presence >= 0.8):
                return True
            return beside and bool(slot.flags & block.IN_PAGE)
        case Role.SIDEBAR:
            return slot.own < 0.6 if outer else slot.own < 0.4 and (beside or (regular and slot.linked >= 0.5))
        case Role.FOOTER:
            if outer and not slot.landmarked:
                return True
            closing = outer or slot.zone == Zone.AFTER or (slot.zone == Zone.END and (regular or not slot.landmarked))
            return closing and (slot.own < 0.4 or slot.formula)
        case Role.MENU:
            return _is_menu(slot)
        case Role.PAGER | Role.BREADCRUMBS:
            if slot.flags & block.PROSE and not outer:
                return slot.linked >= (0.3 if regular else 0.5)
            return outer or slot.linked >= 0.4 or (regular and slot.zone < Zone.INSIDE and slot.links > 0)
        case Role.RELATED:
            return outer or (slot.links >= 1 and (slot.zone <= Zone.END or (regular and slot.linked >= 0.5)))
        case Role.STAMP:
            return outer or (slot.size < LONGEST_LINE and (slot.zone < Zone.INSIDE or (regular and slot.beside_title)))
        case _:
            apart = outer or (slot.zone <= Zone.END and slot.links > 0 and not slot.flags & (block.PROSE | block.TWIN))
            return apart or slot.same or slot.linked >= 0.7 or (regular and slot.own < 0.5)


def _is_menu(slot: Profile) -> bool:
    """A list of links that only this page has, below its title, is what an index page is for."""
    regular = slot.presence >= 0.5
    if slot.own >= 0.6 and (slot.size > LONGEST_PARAGRAPH or (slot.linked < 0.2 and not regular)):
        return False
    if slot.zone == Zone.ABOVE or (slot.zone <= Zone.BEFORE and not slot.landmarked):
        return slot.zone <= Zone.OUTSIDE or slot.linked >= 0.4 or slot.same
    if slot.flags & block.IN_PAGE and not slot.same:
        return slot.zone <= Zone.AFTER
    if slot.zone == Zone.START and slot.presence >= 0.8 and slot.linked >= 0.4:
        return True
    if slot.linked < 0.4:
        return regular and slot.zone < Zone.INSIDE and slot.links > 0
    return (
        slot.repeated >= 0.5
        or (slot.links <= FEW_LINKS and (regular or slot.zone <= Zone.AFTER))
        or (regular and slot.zone <= Zone.BEFORE)
    )


def _judge_outer(slot: Profile) -> str | None:
    """Outside the content, a slot is chrome unless it says something of the page's own."""
    if slot.zone == Zone.OUTSIDE and slot.links >= 2 and slot.repeated >= 0.6 and slot.presence >= 0.5:
        return _same(slot) or LINKS
    if slot.landmarked and (slot.linked < 0.5 or (slot.links < 2 and slot.zone == Zone.ABOVE and not slot.same)):
        plain = slot.role == Role.AUTHORED or slot.flags & (block.PROSE | block.HEADED)
        return _same(slot) if slot.presence >= 0.8 and not plain else None
    if slot.same:
        return _same(slot) if slot.presence >= 0.3 or slot.linked >= 0.5 or not slot.flags & block.PROSE else None
    if slot.own < 0.45 and slot.linked >= 0.4 and slot.presence >= 0.3:
        return LINKS
    return FORMULA if slot.formula and slot.presence >= 0.5 else None


def _judge_inner(slot: Profile) -> str | None:
    """From the title on, a slot is content, however often it repeats, unless it is plainly the template's."""
    if slot.presence < 0.5 or slot.role in (Role.AUTHORED, Role.MAIN) or slot.flags & block.HEADING:
        return None
    written = slot.flags & (block.PROSE | block.HEADED)
    if (
        slot.same
        and slot.linked >= 0.4
        and slot.presence >= 0.9
        and slot.beside_title
        and not (written or slot.flags & block.TWIN)
    ):
        return _same(slot)
    if slot.zone == Zone.AFTER:
        if slot.links > FEW_LINKS and slot.repeated < 0.5 and slot.presence < 0.8 and not slot.flags & block.HEADED:
            return None  # Some pages go on to list their own subpages.
        if slot.linked >= 0.5 and slot.own < 0.4 and (slot.beside_title or not slot.landmarked):
            return LINKS
        if slot.landmarked:
            return (
                _same(slot)
                if slot.presence >= 0.9 and slot.links and not slot.flags & (block.PROSE | block.TWIN)
                else None
            )
        return _same(slot) or (
            FORMULA if slot.formula and slot.presence >= 0.8 and not slot.flags & block.PROSE else None
        )
    if slot.zone == Zone.BEFORE:
        if (
            slot.linked >= 0.7
            and slot.links >= 4
            and slot.presence >= 0.8
            and not (slot.beside_title or slot.landmarked)
        ):
            return LINKS
        tagline = slot.size < LONGEST_LABEL and slot.presence >= 0.9 and not written
        return _same(slot) if (slot.linked >= 0.5 or tagline) and not slot.landmarked else None
    if slot.zone == Zone.INSIDE or slot.presence < 0.8 or slot.flags & block.HEADED:
        return None
    pager = slot.formula or (slot.links <= FEW_LINKS and slot.zone == Zone.END)
    if slot.linked >= 0.5 and (slot.same or (pager and slot.beside_title)):
        return LINKS
    if slot.zone == Zone.END and slot.flags & block.RULED and not slot.landmarked:
        return _same(slot) or (FORMULA if slot.formula else None)
    return None


def _same(slot: Profile) -> str | None:
    return (SAME_TEXT if slot.size else SAME_PICTURE) if slot.same else None
