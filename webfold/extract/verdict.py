"""Decide from a slot's averages whether it is chrome. docs/folding.md gives the rules in words."""

from webfold.extract import block
from webfold.extract.block import Role
from webfold.extract.claims import CLAIMED, claim_holds
from webfold.extract.evidence import Zone
from webfold.extract.tally import FEW_LINKS, LONGEST_LABEL, LONGEST_LINE, LONGEST_PARAGRAPH, Profile

SAME_TEXT = "the same text on many pages"
SAME_PICTURE = "the same image on many pages"
LINKS = "links beside the content"
FORMULA = "a line of the template with each page's details"
LABEL = "a heading over folded links"
SWEPT = "the same links after each part of the content"
WRITTEN = block.PROSE | block.HEADED


def judge(slot: Profile) -> str | None:
    """Why the slot is chrome, or None."""
    if _is_content(slot):
        return None
    if slot.role in CLAIMED and claim_holds(slot):
        return CLAIMED[slot.role]
    is_index = slot.role in (Role.CONTENTS, Role.MENU) and slot.zone > Zone.ABOVE
    if is_index or slot.flags & block.CODE or not (slot.size or slot.same):  # The last is a picture of the page's own.
        return None
    return _judge_outer(slot) if slot.zone <= Zone.OUTSIDE else _judge_inner(slot)


def _is_content(slot: Profile) -> bool:
    """Whether it holds too much of its pages for any claim to matter."""
    outer = slot.zone <= Zone.OUTSIDE
    if slot.titled or slot.share > (0.15 if slot.role == Role.MAIN else 0.5 if outer else 0.3):
        return True
    if slot.landmarked and slot.zone > Zone.ABOVE and slot.bulk > 0.6 and slot.size > LONGEST_PARAGRAPH:
        return slot.role != Role.RELATED  # Teasers can outweigh a short post.
    return not outer and bool(slot.flags & block.PROSE) and slot.own >= 0.6 and slot.size > LONGEST_LINE


def _judge_outer(slot: Profile) -> str | None:
    """Outside the content, a slot is chrome unless it says something of the page's own."""
    teasers = slot.zone == Zone.OUTSIDE and slot.links >= 2 and slot.repeated >= 0.6
    if teasers and slot.presence >= 0.5:
        return _same(slot) or LINKS
    section_link = slot.zone == Zone.ABOVE and slot.links < 2 and not slot.same
    if slot.landmarked and (slot.linked < 0.5 or section_link):
        written = slot.role == Role.AUTHORED or slot.flags & WRITTEN
        return _same(slot) if slot.presence >= 0.8 and not written else None
    if slot.same:
        return _same(slot) if slot.presence >= 0.3 or slot.linked >= 0.5 or not slot.flags & block.PROSE else None
    if slot.own < 0.45 and slot.linked >= 0.4 and slot.presence >= 0.3:
        return LINKS
    details = slot.role == Role.AUTHORED or (slot.flags & block.HEADED and slot.own >= 0.6)  # "Price:", "Ingredients"
    return FORMULA if slot.formula and slot.presence >= 0.5 and not details else None


def _judge_inner(slot: Profile) -> str | None:
    """From the title on, a slot is content, however often it repeats, unless it is plainly the template's."""
    if slot.presence < 0.5 or slot.role in (Role.AUTHORED, Role.MAIN) or slot.flags & block.HEADING:
        return None
    toolbar = slot.same and slot.linked >= 0.4 and slot.beside_title and not slot.flags & (WRITTEN | block.TWIN)
    if toolbar and slot.presence >= 0.9:
        return _same(slot)
    match slot.zone:
        case Zone.AFTER:
            return _judge_after(slot)
        case Zone.BEFORE:
            return _judge_before(slot)
        case Zone.START | Zone.END:
            return _judge_edge(slot)
        case _:
            return None


def _judge_after(slot: Profile) -> str | None:
    if slot.links > FEW_LINKS and slot.repeated < 0.5 and slot.presence < 0.8 and not slot.flags & block.HEADED:
        return None  # Some pages go on to list their own subpages.
    if slot.linked >= 0.5 and slot.own < 0.4 and (slot.beside_title or not slot.landmarked):
        return LINKS
    if slot.landmarked:
        appeal = slot.presence >= 0.9 and slot.links and not slot.flags & (block.PROSE | block.TWIN)
        return _same(slot) if appeal else None
    return _same(slot) or (FORMULA if slot.formula and slot.presence >= 0.8 and not slot.flags & block.PROSE else None)


def _judge_before(slot: Profile) -> str | None:
    if slot.landmarked:
        return None
    side_column = slot.linked >= 0.7 and slot.links >= 4 and not slot.beside_title
    if side_column and slot.presence >= 0.8:
        return LINKS
    tagline = slot.size < LONGEST_LABEL and slot.presence >= 0.9 and not slot.flags & WRITTEN
    return _same(slot) if slot.linked >= 0.5 or tagline else None


def _judge_edge(slot: Profile) -> str | None:
    if slot.presence < 0.8 or slot.flags & block.HEADED:
        return None
    own_link = slot.flags & block.PROSE and slot.links < 2  # An author may end each page with one, in a paragraph.
    pager = slot.beside_title and not own_link and (slot.formula or (slot.links <= FEW_LINKS and slot.zone == Zone.END))
    if slot.linked >= 0.5 and (slot.same or pager):
        return LINKS
    signature = slot.zone == Zone.END and slot.flags & block.RULED and not slot.landmarked
    return (_same(slot) or (FORMULA if slot.formula else None)) if signature else None


def _same(slot: Profile) -> str | None:
    return (SAME_TEXT if slot.size else SAME_PICTURE) if slot.same else None
