"""Which stored answers a run may use, and which it must ask for again."""

import time
from dataclasses import dataclass
from typing import Self

from webfold.options import Options
from webfold.store.answers import Answer
from webfold.store.database import Store

# A nightly job that starts a little early must not find last night's pages too young.
AGE_SLACK = 0.01


@dataclass(frozen=True)
class Freshness:
    started: float
    context: str
    ignore_before: float  # A fresh start forgets older answers, though they stay on disk until it has succeeded.
    stale_before: float
    conditional: bool
    retry_denied: bool

    @classmethod
    def begin(cls, store: Store, options: Options, context: str, *, fresh: bool) -> Self:
        """An unfinished run passes its aims on, so that resuming a refresh goes on refreshing."""
        started = max(time.time(), store.recall("started", 0) + 0.001)
        ignore_before, stale_before, conditional = store.recall("unfinished") or (0, 0, True)
        if fresh:
            ignore_before, stale_before, conditional = started, 0, True
        if options.refreshes:
            stale_before = max(stale_before, started - (options.max_age or 0) * (1 - AGE_SLACK))
            conditional = not options.rebuild
        store.remember(started=started, unfinished=(ignore_before, stale_before, conditional))
        return cls(started, context, ignore_before, stale_before, conditional, not store.recall("complete", True))

    @property
    def refreshing(self) -> bool:
        return self.stale_before != 0

    def holds(self, answer: Answer) -> bool:
        if answer.asked == self.started:
            return True
        if answer.asked < self.stale_before:
            return False
        if answer.reason and (
            answer.reason.weight == "lost" or (answer.reason.weight == "denied" and self.retry_denied)
        ):
            return False
        return answer.context == self.context or not (answer.reason or answer.target)

    def may_revalidate(self, answer: Answer) -> bool:
        """A rendered page can change while its HTML does not, and other credentials may see another page."""
        return self.conditional and bool(answer.body) and not answer.rendered and answer.context == self.context
