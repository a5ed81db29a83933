"""Scrapy spiders: each gathers pages into the store, then replays them as items."""
