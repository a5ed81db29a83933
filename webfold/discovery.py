"""A job that only looks for URLs, and converts nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from webfold.job import Job
from webfold.options import Options


@dataclass(frozen=True, kw_only=True)
class Discovery(Job):
    found: Callable[[str], None]
    may_crawl: bool = True

    @classmethod
    def of(cls, spider: str, seed: str, options: Options, **details: Any) -> Self:
        return replace(cls.for_site(seed, options, **details), spider=spider)
