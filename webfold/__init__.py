"""Turn a whole website into clean Markdown.

pages = await webfold.Crawler(max_pages=100).crawl("https://docs.example.com/")
"""

__version__ = "0.1.0"

# Not imported from typing, which would cost every command a tenth of the time that --help takes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from webfold.api.crawler import Crawler as Crawler
    from webfold.api.crawler import Pages as Pages
    from webfold.api.offline import convert_html as convert_html
    from webfold.api.offline import read_store as read_store
    from webfold.api.stream import IncompleteCrawlWarning as IncompleteCrawlWarning
    from webfold.api.stream import PageStream as PageStream
    from webfold.errors import CrawlError as CrawlError
    from webfold.errors import OutputError as OutputError
    from webfold.errors import PageError as PageError
    from webfold.errors import StoreError as StoreError
    from webfold.errors import UsageError as UsageError
    from webfold.errors import WebfoldError as WebfoldError
    from webfold.outcome import Outcome as Outcome
    from webfold.page import Page as Page
    from webfold.reasons import Failure as Failure
    from webfold.writers import Writer as Writer
else:
    _MODULES = {
        "api.crawler": ("Crawler", "Pages"),
        "api.offline": ("convert_html", "read_store"),
        "api.stream": ("IncompleteCrawlWarning", "PageStream"),
        "errors": ("CrawlError", "OutputError", "PageError", "StoreError", "UsageError", "WebfoldError"),
        "outcome": ("Outcome",),
        "page": ("Page",),
        "reasons": ("Failure",),
        "writers": ("Writer",),
    }
    __all__ = [name for names in _MODULES.values() for name in names]

    def __getattr__(name):
        """Each name is loaded on its first use, so that `import webfold` costs nothing."""
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"webfold.{module}"), name)
        if name in _MODULES:
            return import_module(f"webfold.{name}")
        raise AttributeError(f"module 'webfold' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
