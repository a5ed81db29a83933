"""Scrapy's stats, at a fraction of their cost."""

from scrapy.statscollectors import MemoryStatsCollector


class PlainStats(MemoryStatsCollector):
    """Scrapy's own collector inspects the arguments of every call, a dozen for each page, to warn of an old form."""

    __getattribute__ = object.__getattribute__
