"""Crawling a site from Python."""

from collections.abc import Iterable

from webfold.api.stream import PageStream
from webfold.errors import UsageError
from webfold.options import Options
from webfold.outcome import Outcome
from webfold.page import Page
from webfold.reasons import Failure


class Pages(list[Page]):
    """A crawl's pages, shallowest first, and how the crawl went."""

    def __init__(self, pages: Iterable[Page], outcome: Outcome) -> None:
        super().__init__(pages)
        self.outcome = outcome

    @property
    def failures(self) -> list[Failure]:
        """The URLs that were wanted and not read, dead links included."""
        return self.outcome.failures


class Crawler:
    """Takes the command line's options as keywords, and writes no files unless given `out` or `state`.

    One instance can crawl any number of sites, one after another or at once.
    """

    def __init__(self, **options: object) -> None:
        self.options = Options.read(options)
        if not self.options.out and (self.options.format or self.options.single or self.options.llms_txt):
            raise UsageError("format, single and llms_txt describe a file or folder: give out too")

    async def crawl(self, url: str) -> Pages:
        """Every page at once. For a site that is large beside the memory, use `stream`."""
        async with self.stream(url) as stream:
            pages = [page async for page in stream]
        return Pages(pages, stream.outcome)

    def stream(self, url: str) -> PageStream:
        """The pages one at a time. The first comes once the whole site is fetched, since folding learns from all."""
        return PageStream(url, self.options)
