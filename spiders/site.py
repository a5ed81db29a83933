"""The spider that crawls a live site."""

from typing import Any

from scrapy.settings import BaseSettings

from webfold import urls
from webfold.crawl.asker import Asker
from webfold.crawl.sitemaps import sitemap_urls
from webfold.crawl.walk import Walk
from webfold.errors import CrawlError, UsageError
from webfold.job import Job
from webfold.options import Options
from webfold.outcome import Outcome
from webfold.packing import pack
from webfold.reasons import Failure, Reason, Refusal
from webfold.spiders.base import FoldingSpider
from webfold.store.answers import SITEMAPS

# Scrapy settings that stand in for an option which the arguments leave out.
OPTION_SETTINGS = {"user_agent": "USER_AGENT", "timeout": "DOWNLOAD_TIMEOUT", "workers": "CONCURRENT_REQUESTS"}


class SiteSpider(FoldingSpider):
    """`scrapy crawl site -a seed=URL`, with any option as a further argument.

    A subclass may set `seed`, and `options` for defaults of its own.
    """

    name = "site"
    seed: str | None = None
    options: dict[str, Any] = {}  # noqa: RUF012

    @classmethod
    def job_from(cls, arguments: dict[str, Any], settings: BaseSettings) -> Job:
        from_settings = {name: settings[key] for name, key in OPTION_SETTINGS.items() if settings.getpriority(key)}
        given = from_settings | cls.options | arguments
        seed = given.pop("seed", cls.seed)
        options = Options.read(given)
        if not seed:
            raise UsageError("no seed: give -a seed=URL")
        only_feed = settings.getdict("FEEDS") and not (options.format or options.single)
        return Job.for_site(seed, options, None if only_feed else "folder")

    async def gather(self) -> None:
        run = self.run
        run.store.remember(surveyed=False)
        self.hint_at_prefix()
        self.asker = Asker(run, self.robots)
        await Walk(run, self.asker, self.listed_urls if run.options.sitemap else None).walk()
        if self.asker.renderer:
            await self.asker.renderer.close()
        so_far = Outcome(pages=len(run.members), skipped=run.publication.failure_counts())
        capped = so_far.skipped[Reason.MAX_PAGES] or so_far.skipped[Reason.MAX_DEPTH]
        saw_everything = run.freshness.refreshing and not so_far.lost and not capped
        run.members.keep_unreached(run.answers, run.reach if saw_everything else None, run.freshness.refreshing)
        run.store.remember(surveyed=True)
        if len(run.members) <= 1 and not run.job.one_page:
            self.explain_short_crawl(so_far)

    async def listed_urls(self, seed: str) -> list[str]:
        """The sitemaps' URLs, stored like a page's links so that a later run treats them alike."""
        run = self.run
        earlier = run.answers.get(SITEMAPS)
        if earlier and run.freshness.holds(earlier):
            return earlier.linked_urls()
        answer = self.asker.blank(SITEMAPS)

        def report(url: str, refusal: Refusal) -> None:
            nonlocal answer
            run.publication.note_problem(Failure(url, refusal.reason, f"sitemap: {refusal}", None))
            if refusal.reason.weight == "lost":
                answer = answer._replace(reason=refusal.reason)

        listed = [url async for found in sitemap_urls(seed, self.robots, report) for url in found]
        if answer.reason and earlier:
            listed += earlier.linked_urls()
        if not listed:
            run.outcome.notes.append("No sitemap lists any page, so only links were followed.")
        run.answers.save(answer._replace(links=pack("\n".join(listed).encode())))
        return listed

    def hint_at_prefix(self) -> None:
        job = self.run.job
        path = urls.path_and_query(job.seed).partition("?")[0].partition("#")[0]
        folder = path[: path.rfind("/") + 1] if "." in path.rpartition("/")[2] else path
        if folder != "/" and not (job.options.scope_prefix or job.options.match or job.one_page):
            self.run.outcome.notes.append(
                f"The whole host was in scope. To stay under {folder}, add --scope-prefix {folder}"
            )

    def explain_short_crawl(self, so_far: Outcome) -> None:
        causes = ", ".join(reason.counted(count) for reason, count in so_far.skipped.most_common())
        if not len(self.run.members):
            raise CrawlError(
                f"no page was read from {self.run.job.seed} ({causes}): widen the scope, or change the seed"
            )
        if self.run.options.max_pages != 1:
            why = f"Its links: {causes}." if causes else "No link gave another; --sitemap or --render on may find more."
            self.run.outcome.notes.append(f"The crawl ended after one page. {why}")
