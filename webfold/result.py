"""A run's result as a JSON file, for Scrapyd, which keeps no exit status."""

import json
from pathlib import Path
from typing import Any

from webfold.errors import EXIT_DONE, EXIT_INCOMPLETE, EXIT_INTERRUPTED
from webfold.export.atomic import replacing
from webfold.job import Job
from webfold.outcome import Outcome

STATUSES = {EXIT_DONE: "done", EXIT_INCOMPLETE: "incomplete", EXIT_INTERRUPTED: "interrupted"}
LISTED_FAILURES = 100


def figures(outcome: Outcome) -> dict[str, int]:
    """The counts that the result and Scrapy's stats share."""
    return {name: getattr(outcome, name) for name in ("exit_status", "pages", "words", "tokens", "new", "lost")}


def describe(outcome: Outcome, job: Job | None) -> dict[str, Any]:
    """There is no job where its arguments were refused."""
    output = job.destination.path if job and job.destination and outcome.finished else None
    return {
        "status": STATUSES.get(outcome.exit_status, "failed"),
        "error": outcome.error and str(outcome.error),
        "seed": job and job.seed,
        "output": output and str(output.absolute()),
        "store": outcome.store and str(outcome.store.absolute()),
        **figures(outcome),
        "changes": outcome.changes,
        "skipped": outcome.skipped,
        "failures": [failure._asdict() for failure in outcome.failures[:LISTED_FAILURES]],
        "notes": outcome.notes,
    }


def write_result(path: Path, outcome: Outcome, job: Job | None = None) -> None:
    with replacing(path) as written:
        written.write_text(json.dumps(describe(outcome, job), indent=2) + "\n")
