"""webfold's exceptions. Each message names the cause and the mend, and is shown to users as it is."""

EXIT_DONE = 0
EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INCOMPLETE = 3
EXIT_INTERRUPTED = 130


class WebfoldError(Exception):
    """The job could not be done."""

    exit_status = EXIT_FAILED


class UsageError(WebfoldError, ValueError):
    """An option is unknown, or its value cannot work."""

    exit_status = EXIT_USAGE


class CrawlError(WebfoldError):
    """No page could be read."""


class PlainTextError(CrawlError):
    """The seed is Markdown or text. A caller that can use those finds it here."""

    def __init__(self, url: str, media_type: str, body: bytes) -> None:
        super().__init__(f"{url} is not a web page")
        self.url, self.media_type, self.body = url, media_type, body


class StoreError(WebfoldError):
    """The store is missing, in use, damaged, or not this crawl's."""


class OutputError(WebfoldError):
    """The output could not be written."""


class PipeClosedError(OutputError):
    """The output's reader, such as `head`, has all that it wants."""


class PageError(WebfoldError):
    """One page or file cannot be read. A crawl records the message and goes on."""
