"""The spider of `index map`."""

from webfold.crawl.asker import Asker
from webfold.crawl.seeds import seed_error
from webfold.crawl.walk import SITE_IS_DOWN, Walk
from webfold.errors import CrawlError
from webfold.reasons import Reason
from webfold.spiders.discovery import DiscoverySpider
from webfold.store.frontier import Visit

THIN_SITEMAP = 10


class MapSpider(DiscoverySpider):
    name = "map"

    async def gather(self) -> None:
        run, seed = self.run, self.job.seed
        self.urls: dict[str, None] = {}
        self.is_capped = False
        # The seed's redirects decide which host the sitemap has to name.
        _, home = await Walk(run, Asker(run, self.robots)).follow_redirects(Visit(0, seed, 0, None, 0))
        if home.reason in SITE_IS_DOWN:
            raise seed_error(seed, home)
        async for url in self.listed(home.url):
            self.add(url)
            if self.is_capped:
                break
        listed = len(self.urls)
        if self.job.may_crawl and listed < THIN_SITEMAP and not self.is_capped and not (listed and home.reason):
            await self.walk(lambda answer: self.add(answer.url), list(self.urls))
        if not self.urls:
            mend = "widen the scope" if self.job.may_crawl else "leave out --no-crawl-fallback"
            raise CrawlError(f"no sitemap of {seed} lists a page in scope: {mend}")
        run.take_stock()
        run.outcome.pages = len(self.urls)
        run.outcome.skipped[Reason.MAX_PAGES] += self.is_capped
        run.outcome.notes.append(f"{listed:,} from sitemaps, {len(self.urls) - listed:,} from links")

    def add(self, url: str) -> None:
        if url in self.urls:
            return
        self.is_capped = 0 < self.run.options.max_pages <= len(self.urls)
        if not self.is_capped:
            self.urls[url] = None
            self.job.found(url)
