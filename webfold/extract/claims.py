"""Test a slot that calls itself chrome against how it behaves."""

from webfold.extract import block
from webfold.extract.block import Role
from webfold.extract.evidence import Zone
from webfold.extract.tally import FEW_LINKS, LONGEST_LINE, LONGEST_PARAGRAPH, Profile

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


def claim_holds(slot: Profile) -> bool:
    """Authors use the same names for parts of their text, so the further in a slot lies, the more it must show."""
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
