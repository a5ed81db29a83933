"""Add up what the pages show about one slot of the template."""

from dataclasses import dataclass, field

from webfold.extract import block
from webfold.extract.block import Role
from webfold.extract.evidence import Reading, Zone

FEW_LINKS = 6
LONGEST_LABEL = 60
LONGEST_LINE = 200
LONGEST_PARAGRAPH = 600
TELLING_FLAGS = (block.PROSE, block.HEADING, block.HEADED, block.CODE, block.RULED, block.IN_PAGE, block.TWIN)


@dataclass(frozen=True, slots=True)
class Profile:
    """A slot's averages."""

    zone: Zone
    role: Role
    flags: int  # Those of most of its blocks.
    titled: bool
    presence: float  # The share of its layout's pages that have it.
    beside_title: bool  # Its parent holds the title.
    landmarked: bool
    share: float  # Of the page's evidence of content.
    bulk: float  # Of the text that no other page has, whatever it claims to be.
    size: float
    links: float
    linked: float  # The fraction of its text in links,
    own: float  # in neither links nor other pages,
    repeated: float  # and in other pages.
    same: bool  # Nearly all of its text is on other pages too.
    formula: bool  # It is one line that always starts the same way.


@dataclass(slots=True)
class Tally:
    """Sums over the blocks that fill a slot, of what `Profile` describes."""

    parent: int
    count: int = 0
    seen: int = 0  # Sampled pages that have the slot.
    opened: int = 0  # Those on which it was looked into.
    pages: float = 0  # Pages of the whole site that have it.
    last_page: int = -1
    titled: int = 0
    landmarked: int = 0
    share: float = 0
    bulk: float = 0
    size: int = 0
    prose: float = 0
    links: int = 0
    linked: float = 0
    own: float = 0
    repeated: float = 0
    zones: list[int] = field(default_factory=lambda: [0] * len(Zone))
    roles: dict[int, int] = field(default_factory=dict)
    flags: dict[int, int] = field(default_factory=dict)
    fellows: dict[int, int] = field(default_factory=dict)  # The slots next to it that held the title.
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
        self.bulk += reading.fresh[index] / (reading.fresh[0] or 1)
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

    def profile(self, presence: float = 0, beside_title: bool = False) -> Profile:
        count = self.count
        return Profile(
            zone=self.zone(),
            role=Role(max(self.roles, key=self.roles.__getitem__)),
            flags=sum(flag for flag in TELLING_FLAGS if self.mostly(flag)),
            titled=self.titled * 3 > count,
            presence=presence,
            beside_title=beside_title,
            landmarked=self.landmarked * 2 > count,
            share=self.share / count,
            bulk=self.bulk / count,
            size=self.size / count,
            links=self.links / count,
            linked=self.linked / count,
            own=self.own / count,
            repeated=self.repeated / count,
            same=self.repeated >= 0.7 * count,
            formula=count > 1 and max(self.openings.values()) >= 0.7 * count and self.size < LONGEST_LINE * count,
        )
