"""What the four pipelines share."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler

from webfold.spiders.base import FoldingSpider

type Item = dict[str, Any]


class Pipeline:
    """A step for each page, and, at the phase that `turn` names, one for the whole site."""

    turn: ClassVar[object] = None

    def __init__(self, spider: FoldingSpider) -> None:
        self.spider, self.run = spider, spider.run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, FoldingSpider)
        pipeline = cls(crawler.spider)
        if cls.turn:
            crawler.signals.connect(pipeline.take_turn, cls.turn)
        return pipeline

    def take_turn(self) -> Callable[[], Awaitable[None]]:
        return self.process_site

    async def process_site(self) -> None:
        raise NotImplementedError
