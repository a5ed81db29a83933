"""What to fold away from one page: the message from the main process to a worker."""

from dataclasses import dataclass

type Address = tuple[int, ...]  # child indexes, from <body> down, not counting scripts and styles


@dataclass(frozen=True, slots=True)
class Plan:
    """`Plan()` means that the site gives no evidence about the page."""

    known: bool = False
    cuts: tuple[tuple[Address, str, int], ...] = ()
