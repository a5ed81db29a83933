"""The Scrapy settings that webfold's spiders bring along. A project's settings and `-s` outrank them."""

from typing import Any

from webfold.limits import MEGABYTE
from webfold.options import Options

SCRAPY_MIDDLEWARE = "scrapy.downloadermiddlewares."
HANDLER = "webfold.crawl.handler.GuardedHandler"

# Components go in the `_BASE` settings, so that a user's own ITEM_PIPELINES adds to them instead of replacing them.
SETTINGS: dict[str, Any] = {
    "ITEM_PIPELINES_BASE": {
        "webfold.pipelines.fold.FoldPipeline": 10,
        "webfold.pipelines.markdown.MarkdownPipeline": 20,
        "webfold.pipelines.rewire.RewirePipeline": 30,
        "webfold.pipelines.export.ExportPipeline": 40,
    },
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "webfold.crawl.middlewares.RequestHeaders": 400,
        "webfold.crawl.cookies.Cookies": 700,
        "webfold.crawl.middlewares.Proxy": 750,
        SCRAPY_MIDDLEWARE + "cookies.CookiesMiddleware": None,
        SCRAPY_MIDDLEWARE + "httpproxy.HttpProxyMiddleware": None,
        # The crawl takes these steps itself, since it has to account for every URL that they would drop.
        SCRAPY_MIDDLEWARE + "offsite.OffsiteMiddleware": None,
        SCRAPY_MIDDLEWARE + "robotstxt.RobotsTxtMiddleware": None,
        SCRAPY_MIDDLEWARE + "retry.RetryMiddleware": None,
        SCRAPY_MIDDLEWARE + "redirect.MetaRefreshMiddleware": None,
        SCRAPY_MIDDLEWARE + "redirect.RedirectMiddleware": None,
        SCRAPY_MIDDLEWARE + "httpauth.HttpAuthMiddleware": None,
        SCRAPY_MIDDLEWARE + "defaultheaders.DefaultHeadersMiddleware": None,
        SCRAPY_MIDDLEWARE + "useragent.UserAgentMiddleware": None,
    },
    "SPIDER_MIDDLEWARES_BASE": {
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
        "scrapy.spidermiddlewares.referer.RefererMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
    },
    "EXTENSIONS_BASE": {
        "webfold.crawl.page_types.PageTypeFilter": 0,
        "scrapy.extensions.telnet.TelnetConsole": None,
    },
    "DOWNLOAD_HANDLERS_BASE": {"http": HANDLER, "https": HANDLER, **dict.fromkeys(["data", "file", "s3", "ftp"])},
    "STATS_CLASS": "webfold.crawl.stats.PlainStats",
    "TELNETCONSOLE_ENABLED": False,
    "DOWNLOAD_WARNSIZE": 0,
    "FEED_STORE_EMPTY": False,
    "FEED_EXPORT_ENCODING": "utf-8",
}


def settings_for(options: Options) -> dict[str, Any]:
    return {
        "USER_AGENT": options.user_agent,
        "CONCURRENT_REQUESTS": options.workers + 1,
        "CONCURRENT_REQUESTS_PER_DOMAIN": options.workers,
        # Each page in the browser has its own bound, so that one's stalled requests hold up no other's.
        "DOWNLOAD_SLOTS": {"browser": {"concurrency": 256, "delay": 0}},
        "DOWNLOAD_TIMEOUT": options.timeout,
        "DOWNLOAD_MAXSIZE": int(options.max_page_mb * MEGABYTE) or 1,
        "DOWNLOAD_VERIFY_CERTIFICATES": not options.insecure,
        "WEBFOLD_PDFS": options.pdfs,
    }
