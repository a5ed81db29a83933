BOT_NAME = "handbook"
SPIDER_MODULES = ["handbook.spiders"]
LOG_LEVEL = "WARNING"

# webfold's four pipelines come with its spider, at 10 to 40. One after them sees finished pages.
ITEM_PIPELINES = {"handbook.pipelines.SectionPipeline": 300}

# Optional: gives `scrapy crawl` webfold's summary and exit statuses. The stock command exits 0 whatever happens.
COMMANDS_MODULE = "webfold.commands"
