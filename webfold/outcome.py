"""How far a run has come, and how it ended."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from webfold.errors import EXIT_DONE, EXIT_INCOMPLETE, EXIT_INTERRUPTED, WebfoldError
from webfold.reasons import Failure, Reason

# A members' corner is normal. Past this share of the pages, the crawl itself is being shut out.
DENIED_SHARE = 1 / 5


@dataclass
class Progress:
    phase: str = "reading"
    done: int = 0
    queued: int = 0
    failed: int = 0


@dataclass
class Outcome:
    pages: int = 0
    words: int = 0
    tokens: int = 0
    folded_share: float = 0
    new: int = 0
    changes: Counter[str] = field(default_factory=Counter)
    skipped: Counter[Reason] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)  # The first of those that no rule accounts for.
    notes: list[str] = field(default_factory=list)
    store: Path | None = None  # Set if the store outlived the run.
    error: WebfoldError | None = None
    finished: bool = False

    @property
    def losses(self) -> Counter[Reason]:
        """The part of `skipped` that makes the run incomplete."""
        denied = sum(count for reason, count in self.skipped.items() if reason.weight == "denied")
        weights = ("lost", "denied") if denied > DENIED_SHARE * (self.pages + denied) else ("lost",)
        return Counter({reason: count for reason, count in self.skipped.items() if reason.weight in weights})

    @property
    def lost(self) -> int:
        return self.losses.total()

    @property
    def lost_failures(self) -> list[Failure]:
        losses = self.losses
        return [failure for failure in self.failures if failure.reason in losses]

    @property
    def exit_status(self) -> int:
        if self.error:
            return self.error.exit_status
        if not self.finished:
            return EXIT_INTERRUPTED
        return EXIT_INCOMPLETE if self.lost else EXIT_DONE
