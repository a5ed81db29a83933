"""The live line that shows how far a run has come."""

import contextlib
import sys
import time
from collections.abc import Iterator

from webfold.outcome import Progress

PHASES = {"reading": "Reading", "learning": "Learning the template", "converting": "Converting", "writing": "Writing"}


class ProgressLine:
    def __init__(self, progress: Progress) -> None:
        self.progress, self.phase, self.since = progress, progress.phase, time.monotonic()

    def __rich__(self) -> str:
        progress = self.progress
        if progress.phase != self.phase:
            self.phase, self.since = progress.phase, time.monotonic()
        parts = [f"[bold]{PHASES[progress.phase]}[/]", f"{progress.done:,} pages done"]
        if progress.phase in ("reading", "converting"):
            parts += [
                f"{progress.queued:,} queued",
                f"{progress.done / max(time.monotonic() - self.since, 0.1):,.1f}/s",
            ]
        parts.append(f"[red]{progress.failed:,} failed[/]" if progress.failed else "0 failed")
        return "  ".join(parts)


@contextlib.contextmanager
def showing_progress(progress: Progress, *, enabled: bool = True) -> Iterator[None]:
    """Silent unless standard error is a terminal."""
    if not (enabled and sys.stderr.isatty()):
        yield
        return
    from rich.console import Console
    from rich.live import Live

    console = Console(stderr=True, highlight=False)
    with Live(ProgressLine(progress), console=console, transient=True, redirect_stdout=False, refresh_per_second=5):
        yield
