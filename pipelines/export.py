"""Stages each finished record in the store, and writes the output once every page is accounted for."""

from webfold.errors import CrawlError, OutputError
from webfold.export.publish import publish
from webfold.pipelines.base import Item, Pipeline
from webfold.spiders import phases
from webfold.store.finished import FinishedSite
from webfold.terminal import counted


class ExportPipeline(Pipeline):
    turn = phases.pages_ready

    async def process_item(self, item: Item) -> Item:
        run = self.run
        work = run.working[item["url"]]
        assert work.conversion
        run.publication.stage(work.member, work.key, work.conversion, item)
        run.commit_soon()
        # Workers finish in any order. Feeds and later pipelines get the pages in the crawl's.
        await work.ahead.wait()
        work.passed.set()
        return item

    async def process_site(self) -> None:
        await self.run.in_thread(self.publish)

    def publish(self) -> None:
        """One transaction: if writing the output fails, the store still describes the earlier one."""
        run, job, outcome = self.run, self.run.job, self.run.outcome
        run.take_stock()
        self.check_pages()
        earlier_pages = run.publication.totals()[0]
        run.store.remember(complete=not outcome.lost, unfinished=None)
        run.publication.promote(run.chrome)
        if job.spider != "stored":
            outcome.changes = run.publication.change_counts()
            if 2 * outcome.changes["removed"] > earlier_pages and not job.options.force:
                self.refuse_removal(outcome.changes["removed"], earlier_pages)
        site = FinishedSite(run.store)
        if job.destination:
            publish(site, job.destination, job.options)
        if job.use:
            job.use(site)
        if run.keeps_store and not run.workspace.is_new:
            run.publication.collect_garbage(run.freshness.ignore_before)
        run.store.db.commit()
        outcome.finished = True

    def check_pages(self) -> None:
        run, outcome = self.run, self.run.outcome
        if not outcome.pages:
            cause = next((f" ({failure.url}: {failure.detail})" for failure in outcome.failures), "")
            raise CrawlError(f"no page could be converted{cause}, so nothing was written")
        select = run.options.select
        for css, pages in run.unmatched.items():
            if css == select and pages >= outcome.pages:
                raise CrawlError(f"--select {css!r} matches nothing on any page: check it against the page's HTML")
            if css == select:
                outcome.notes.append(
                    f"--select {css!r} matches nothing on {counted(pages, 'page')}, extracted without it."
                )
            elif pages >= outcome.pages:
                outcome.notes.append(f"--drop {css!r} matches nothing on any page.")

    def refuse_removal(self, removed: int, earlier_pages: int) -> None:
        store = self.run.store
        store.db.rollback()
        # Left unfinished, the refusal would stop every later run too, even one that removes nothing.
        store.remember(unfinished=None, surveyed=False)
        store.db.commit()
        raise OutputError(
            f"this run would remove {removed:,} of the output's {counted(earlier_pages, 'page')}, so nothing was "
            "changed: check the site and the options, then add --force if that is right"
        )
