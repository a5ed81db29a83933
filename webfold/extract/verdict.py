"""Add up what the pages show about one slot of the template, and decide whether it is chrome."""

from dataclasses import dataclass, field

from webfold.extract import block
from webfold.extract.block import Role
from webfold.extract.evidence import Reading, Zone

SAME_TEXT = "the same text on many pages"
SAME_PICTURE = "the same image on many pages"
LINKS = "links beside the content"
FORMULA = "a line of the template with each page's details"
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
LONGEST_LINE = 200
TELLING_FLAGS = (block.PROSE, block.HEADING, block.HEADED, block.CODE, block.RULED, block.IN_PAGE)


@dataclass(slots=True)
class Tally:
    """Sums over the blocks that fill a slot."""

    parent: int
    count: int = 0
    seen: int = 0  # Sampled pages that have the slot.
    opened: int = 0  # Those on which it was looked into.
    pages: float = 0  # Pages of the whole site that have it.
    last_page: int = -1
    titled: int = 0
    landmarked: int = 0
    share: float = 0  # Of each page's evidence of content.
    size: int = 0
    prose: float = 0
    links: int = 0
    linked: float = 0  # This and the next two are sums of fractions of a block's text.
    own: float = 0
    repeated: float = 0
    zones: list[int] = field(default_factory=lambda: [0] * len(Zone))
    roles: dict[int, int] = field(default_factory=dict)
    flags: dict[int, int] = field(default_factory=dict)
    openings: dict[int, int] = field(default_factory=dict)

    def add(self, reading: Reading, index: int, repeated: bool, page: int = 0, stands_for: float = 1) -> None:
        item = reading.blocks[index]
        if page != self.last_page:
            self.last_page = page
            self.seen += 1
            self.opened += item.end_child > item.first_child
            self.pages += stands_for
        self.count += 1
        self.titled += reading.titled[index]
        self.landmarked += reading.landmarked[index]
        self.share += reading.weight[index] / (reading.weight[0] or 1)
        self.size += item.size
        self.prose += reading.prose[index]
        self.links += item.links
        if item.size:
            self.linked += item.linked / item.size
            self.own += reading.prose[index] / item.size
            self.repeated += 1 - reading.fresh[index] / item.size
        else:
            self.linked += item.links > 0
            self.own += not repeated and not item.links
            self.repeated += repeated
        self.zones[reading.zones[index]] += 1
        self.roles[item.role] = self.roles.get(item.role, 0) + 1
        self.flags[item.flags] = self.flags.get(item.flags, 0) + 1
        self.openings[item.opening] = self.openings.get(item.opening, 0) + 1

    def zone(self) -> Zone:
        """The likeliest zone for chrome that the slot reaches on more than half of its pages."""
        reached = 0
        for zone in Zone:
            reached += self.zones[zone]
            if reached * 2 > self.count:
                return zone
        return Zone.INSIDE

    def mostly(self, flag: int) -> bool:
        return sum(count for flags, count in self.flags.items() if flags & flag) * 2 > self.count


@dataclass(frozen=True, slots=True)
class Profile:
    """A slot's averages."""

    zone: Zone
    role: Role
    flags: int  # Those of most of its blocks.
    presence: float  # The share of its layout's pages that have it.
    beside_title: bool  # Its parent holds the title.
    landmarked: bool
    share: float
    size: float
    links: float
    linked: float
    own: float
    same: str | None  # The reason to give if it nearly always says the same.
    formula: bool  # It is one line that always starts the same way.


def judge(tally: Tally, presence: float = 0, beside_title: bool = False) -> str | None:
    """Why the slot is chrome, or None."""
    count = tally.count
    if tally.titled * 3 > count:
        return None
    slot = Profile(
        zone=tally.zone(),
        role=Role(max(tally.roles, key=tally.roles.__getitem__)),
        flags=sum(flag for flag in TELLING_FLAGS if tally.mostly(flag)),
        presence=presence,
        beside_title=beside_title,
        landmarked=tally.landmarked * 2 > count,
        share=tally.share / count,
        size=tally.size / count,
        links=tally.links / count,
        linked=tally.linked / count,
        own=tally.own / count,
        same=(SAME_TEXT if tally.size else SAME_PICTURE) if tally.repeated >= 0.7 * count else None,
        formula=count > 1 and max(tally.openings.values()) >= 0.7 * count and tally.size < LONGEST_LINE * count,
    )
    if slot.share > (0.5 if slot.zone <= Zone.OUTSIDE else 0.3) or (slot.role == Role.MAIN and slot.share > 0.15):
        return None
    if slot.role in CLAIMED and _claim_holds(slot):
        return CLAIMED[slot.role]
    if slot.flags & block.CODE:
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
            return (slot.own < 0.4 or slot.formula) and (
                beside or (slot.zone == Zone.END and (regular or not slot.landmarked))
            )
        case Role.MENU | Role.PAGER | Role.BREADCRUMBS:
            if outer:
                return True
            if slot.flags & block.IN_PAGE and not beside:
                return False
            if slot.role == Role.PAGER and slot.flags & block.PROSE and not regular:
                return slot.linked >= 0.8  # "Next, read ..."
            return slot.linked >= 0.4 or (regular and slot.zone < Zone.INSIDE and slot.links > 0)
        case Role.RELATED:
            return outer or (slot.links >= 1 and (slot.zone <= Zone.END or (regular and slot.linked >= 0.5)))
        case Role.STAMP:
            return outer or (slot.size < LONGEST_LINE and (slot.zone < Zone.INSIDE or (regular and slot.beside_title)))
        case _:
            return outer or bool(slot.same) or slot.linked >= 0.7 or (regular and slot.own < 0.5)


def _judge_outer(slot: Profile) -> str | None:
    """Outside the content, a slot is chrome unless it says something of the page's own."""
    if slot.landmarked and (slot.linked < 0.5 or (slot.links < 2 and slot.zone == Zone.ABOVE and not slot.same)):
        plain = slot.role == Role.CALLOUT or slot.flags & (block.PROSE | block.HEADED)
        return slot.same if slot.presence >= 0.8 and not plain else None
    if slot.same:
        return slot.same if slot.presence >= 0.3 or slot.linked >= 0.5 or not slot.flags & block.PROSE else None
    if slot.own < 0.45 and slot.linked >= 0.4 and slot.presence >= 0.3:
        return LINKS
    return FORMULA if slot.formula and slot.presence >= 0.5 else None


def _judge_inner(slot: Profile) -> str | None:
    """From the title on, a slot is content, however often it repeats, unless it is plainly the template's."""
    if slot.presence < 0.5 or slot.role == Role.CALLOUT or slot.flags & block.HEADING:
        return None
    written = slot.flags & (block.PROSE | block.HEADED)
    if slot.same and slot.linked >= 0.4 and slot.presence >= 0.9 and slot.beside_title and not written:
        return slot.same
    if slot.zone == Zone.AFTER:
        if slot.linked >= 0.5 and slot.own < 0.4 and (slot.beside_title or not slot.landmarked):
            return LINKS
        return None if slot.landmarked else slot.same
    if slot.zone == Zone.BEFORE:
        return slot.same if slot.linked >= 0.5 and not slot.landmarked else None
    if slot.zone == Zone.INSIDE or slot.presence < 0.8 or slot.flags & block.HEADED:
        return None
    if slot.linked >= 0.5 and (slot.same or slot.formula or (slot.links <= 6 and slot.zone == Zone.END)):
        return LINKS
    if slot.zone == Zone.END and slot.flags & block.RULED and not slot.landmarked:
        return slot.same or (FORMULA if slot.formula else None)
    return None
