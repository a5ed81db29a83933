"""What a run says when it ends."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator

from webfold.job import Job
from webfold.options import flag
from webfold.outcome import Outcome
from webfold.reasons import Failure, Reason
from webfold.terminal import counted, one_line

SHOWN_FAILURES = 5
# A resumed run inherits these from the run that it continues, and with them it would start over.
NOT_REPEATED = ("refresh", "rebuild", "resume")


def summary(job: Job, outcome: Outcome, resume: str | None, *, brief: bool = False) -> list[str]:
    """A brief summary says only what went wrong."""
    if not outcome.finished:
        lines = ["Interrupted." + (f" To continue, run: {resume}" if resume and outcome.store else "")]
    else:
        lines = [*([] if brief else result_lines(job, outcome)), *loss_lines(outcome, resume)]
        lines += [] if brief else [*outcome.notes, *output_lines(job)]
    return [one_line(line) for line in lines]


def result_lines(job: Job, outcome: Outcome) -> Iterator[str]:
    sizes = (
        f"{counted(outcome.pages, 'page')}, {counted(outcome.words, 'word')}, about {counted(outcome.tokens, 'token')}"
    )
    yield f"{sizes}; {outcome.folded_share:.0%} of the text folded away"
    if job.spider == "site" and job.store_path:
        changes = ", ".join(f"{kind} {outcome.changes[kind]}" for kind in ("added", "changed", "removed"))
        yield f"new {outcome.new}, kept {max(outcome.pages - outcome.new, 0)}; {changes}"
    if skipped := outcome.skipped - outcome.losses:
        yield f"Skipped: {causes(skipped)}"
    images = [failure for failure in outcome.failures if failure.reason is Reason.IMAGE_SKIPPED]
    yield from map(failure_line, images[:SHOWN_FAILURES])


def loss_lines(outcome: Outcome, resume: str | None) -> Iterator[str]:
    if not (losses := outcome.losses):
        return
    yield f"Incomplete: {outcome.lost:,} not read ({causes(losses)})"
    yield from map(failure_line, outcome.lost_failures[:SHOWN_FAILURES])
    if outcome.store:
        yield f"To list them, run: webfold stats {shlex.quote(str(outcome.store))} --failures"
    if outcome.store and resume:
        yield f"To try them again, run: {resume}"


def causes(counts: Counter[Reason]) -> str:
    return "; ".join(reason.counted(count) for reason, count in counts.most_common())


def failure_line(failure: Failure) -> str:
    return f"  {failure.url}: {failure.detail or failure.reason.label}"


def output_lines(job: Job) -> Iterator[str]:
    if job.destination and job.destination.path:
        yield f"Output: {job.destination.path}{'/' * (job.destination.format == 'folder')}"


def resume_options(job: Job) -> dict[str, object]:
    """The options that continue the job, with secrets masked."""
    options = {name: value for name, value in job.options.changed().items() if name not in NOT_REPEATED}
    if job.options.max_age is not None:
        options["max_age"] = f"{job.options.max_age:.0f}s"
    if job.options.header:
        options["header"] = tuple(
            one if one[0] == "@" else one.partition(":")[0] + ": ***" for one in job.options.header
        )
    if job.options.proxy:
        options["proxy"] = re.sub(r"^(\w+://)?[^@].*@", r"\1***@", job.options.proxy)
    return options | {"resume": True}


def resume_seed(job: Job) -> str:
    return job.seed.replace("://", "://USER:PASSWORD@", 1) if job.access.from_url else job.seed


def resume_command(job: Job) -> str | None:
    if job.spider != "site" or not job.destination:
        return None
    words = ["webfold", "pack" if job.is_pack else "site", resume_seed(job)]
    for name, value in resume_options(job).items():
        for item in value if isinstance(value, tuple) else [value]:
            words += (
                [flag(name)]
                if item is True
                else [f"{flag(name)}={item}"]
                if str(item).startswith("-")
                else [flag(name), str(item)]
            )
    return shlex.join(words)
