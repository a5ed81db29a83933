"""A Scrapy project of your own that builds on webfold."""
