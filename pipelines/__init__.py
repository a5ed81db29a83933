"""Scrapy item pipelines, in order: fold, markdown, rewire, export."""
