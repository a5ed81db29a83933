"""Scrapy settings of the webfold project. Those that the spiders need in any project are in `spiders/defaults.py`."""

BOT_NAME = "webfold"
SPIDER_MODULES = ["webfold.spiders"]
COMMANDS_MODULE = "webfold.commands"
# At Scrapy's default, DEBUG, each page would be logged whole.
LOG_LEVEL = "INFO"
