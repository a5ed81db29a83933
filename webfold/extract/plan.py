"""What to fold away from one page: the message from the main process to a worker."""

from dataclasses import dataclass, field

type Address = tuple[int, ...]  # Child indexes from <body> down, not counting scripts and styles.


@dataclass(frozen=True, slots=True)
class Finding:
    """Why a block is chrome."""

    key: str  # The same wherever the same text is folded, or for text that varies, wherever the same slot is.
    reason: str
    shared: bool
    pages: int = field(repr=False, compare=False)  # Left out, so that a new page does not outdate every conversion.


@dataclass(frozen=True, slots=True)
class Cut:
    """The children `start` to `stop - 1` of the element at `parent`; if `loose`, the text around them too."""

    parent: Address
    start: int
    stop: int
    loose: bool
    finding: Finding


@dataclass(frozen=True, slots=True)
class Sweep:
    """Every element of this kind and text, however deep in the content: "Back to top", "Reply"."""

    kind: int
    digest: int | None  # None for any short text.
    finding: Finding


@dataclass(frozen=True, slots=True)
class Plan:
    """`Plan()` means that the site gives no evidence about the page."""

    known: bool = False  # The page has a layout that was learned. If not, what the cuts leave is read as a lone page.
    region: Address = ()  # The box around all that is kept.
    cuts: tuple[Cut, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    titled_as_site: bool = False  # Its <title> is that of most pages.
    kept: int = field(default=0, repr=False, compare=False)
    layout: int = field(default=0, repr=False, compare=False)
