"""Which pages go to the browser. A crawl that sends none there never loads Playwright."""

from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.http import Response

from webfold import urls
from webfold.crawl.chrome import find_chrome, no_browser
from webfold.crawl.fetcher import Fetcher
from webfold.crawl.page_types import UTF8_HTML
from webfold.crawl.scope import looks_like_login
from webfold.errors import PageError
from webfold.extract.saved import SavedPage
from webfold.extract.survey import Survey, survey
from webfold.packing import unpack
from webfold.reasons import Reason, Refusal

if TYPE_CHECKING:
    from webfold.crawl.browser import Browser
    from webfold.crawl.visit import Rendering


class Renderer:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher, self.run, self.options = fetcher, fetcher.run, fetcher.options
        self.browser: Browser | None = None

    async def improve(self, url: str, response: Response, plain: Survey) -> Survey | str | None:
        """The page as a browser shows it, or the URL that its scripts lead to, or None where `plain` will do."""
        is_wanted = self.options.renders_all or plain.needs_browser == "surely" or "#" in url
        if not (is_wanted or plain.needs_browser) or self.options.render == "off":
            return None
        if plain.refresh or plain.wall or not plain.outline:
            return None
        try:
            rendering = await self.render(url, response, is_shell=bool(plain.needs_browser) or "#" in url)
        except Refusal as refusal:
            if is_wanted or (self.browser and refusal.reason is not Reason.BROWSER):
                raise
            self.explain(refusal)
            return None
        ended = urls.split_fragment(urls.resolve(url, rendering.url) or url)[0]
        if rendering.html is None or (ended != url and (self.run.scope.turn_away(ended) or looks_like_login(ended))):
            return ended if ended.startswith(("http://", "https://")) else None
        found = await self.run.pool.run(len(rendering.html), survey, url, rendering.html, UTF8_HTML, True)
        return found if is_wanted or found.text_digest != plain.text_digest or found.links != plain.links else None

    async def render_saved(self, relative: Path, page: SavedPage) -> SavedPage:
        """`relative` is the page's path in the job's folder."""
        from webfold.crawl.local_relay import local_url, relative_again

        url = local_url(relative)
        try:
            rendering = await self.render(url, Response(url, 200, {"Content-Type": UTF8_HTML}, unpack(page.html)))
        except Refusal as refusal:
            raise PageError(str(refusal)) from None
        html = relative_again(rendering.html or b"", relative)
        found = await self.run.pool.run(len(html), survey, url, html, UTF8_HTML, True)
        return page._replace(html=found.html, body=found.body, outline=found.outline)

    async def render(self, url: str, response: Response, is_shell: bool = False) -> Rendering:
        if not self.browser:
            if not (program := find_chrome(self.options.chrome)):
                raise Refusal(Reason.BROWSER, f"it needs a browser, and {no_browser()}")
            from webfold.crawl.browser import Browser
            from webfold.crawl.local_relay import LocalRelay
            from webfold.crawl.relay import Relay

            self.browser = Browser(self.fetcher, program, LocalRelay if self.run.job.spider == "files" else Relay)
        return await self.browser.render(url, response, is_shell)

    async def close(self) -> None:
        """Give the browser's memory back before the pages are converted."""
        if self.browser:
            await self.browser.close()

    def explain(self, refusal: Refusal) -> None:
        cause = str(refusal) if self.browser else no_browser()
        note = f"Some pages have little text and may be written by scripts, but were read as they came: {cause}"
        if not any(earlier.startswith(note[:40]) for earlier in self.run.outcome.notes):
            self.run.outcome.notes.append(note)
