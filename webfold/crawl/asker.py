"""The answer for a URL: from the store where that holds, and otherwise from the site."""

import asyncio
from collections.abc import Callable

from scrapy.http import Response

from webfold.crawl.fetcher import conditions, header, redirect_target
from webfold.crawl.page_types import page_type, stop_at_plain_text
from webfold.crawl.renderer import Renderer
from webfold.crawl.robots import Robots
from webfold.crawl.scope import without_tracking
from webfold.errors import PageError
from webfold.extract.survey import Survey, survey
from webfold.page import timestamp
from webfold.reasons import Reason, Refusal
from webfold.run import Run
from webfold.store.answers import Answer

WALLS = {"login": Reason.LOGIN, "challenge": Reason.CHALLENGE}


class Asker:
    def __init__(self, run: Run, robots: Robots | None) -> None:
        """Without `robots`, and so without a fetcher, only the store is asked."""
        self.run, self.robots = run, robots
        self.renderer = Renderer(robots.fetcher) if robots else None
        self.asking: dict[str, asyncio.Task[Answer]] = {}
        self.on_answer: Callable[[], None] = lambda: None

    def prefetch(self, url: str) -> None:
        if self.robots and url not in self.asking:
            earlier = self.run.answers.get(url)
            if not (earlier and self.run.freshness.holds(earlier)):
                self.asking[url] = self.run.spawn(self.ask(self.robots, url, earlier))

    async def answer(self, url: str, *, again: bool = False) -> Answer:
        if url not in self.asking:
            earlier = self.run.answers.get(url)
            if not self.robots:
                return earlier or self.blank(url)._replace(reason=Reason.NOT_FETCHED)
            if earlier and self.run.freshness.holds(earlier) and not again:
                return earlier
            self.asking[url] = self.run.spawn(self.ask(self.robots, url, earlier))
        return await self.asking[url]

    def blank(self, url: str) -> Answer:
        return Answer(url, self.run.freshness.started, self.run.freshness.context)

    async def ask(self, robots: Robots, url: str, earlier: Answer | None) -> Answer:
        blank = self.blank(url)
        kept = earlier._replace(asked=blank.asked, reason=None, detail="", target=None) if earlier else blank
        if kept.context != blank.context:
            kept = kept._replace(context=blank.context, etag=None, last_modified=None)
        try:
            try:
                answer = await self.fetch(robots, kept)
            except PageError as error:
                answer = kept._replace(reason=Reason.UNREADABLE, detail=str(error))
            except Refusal as refusal:
                answer = kept._replace(reason=refusal.reason, detail=refusal.detail)
            self.run.answers.save(answer)
            self.run.commit_soon()
            self.run.progress.failed += bool(answer.reason and answer.reason.weight == "lost")
            del self.asking[url]
            if answer.target and not self.run.scope.turn_away(answer.target):
                self.prefetch(answer.target)
            self.on_answer()
        except Exception as error:
            self.run.fail(error)
            raise asyncio.CancelledError from error
        return answer

    async def fetch(self, robots: Robots, kept: Answer) -> Answer:
        url = kept.url
        if (plain := without_tracking(url)) != url:
            return kept._replace(target=plain)
        await robots.check(url)
        headers = conditions(kept.etag, kept.last_modified) if self.run.freshness.may_revalidate(kept) else None
        response = await robots.fetcher.get(url, headers, wants_page=not self.run.job.takes_text)
        if target := redirect_target(url, response):
            return kept._replace(target=target)
        if response.status == 304:
            if not headers:
                raise Refusal(Reason.SERVER_ERROR, "HTTP 304 to a request that was not conditional")
            return kept._replace(fetched=timestamp())
        if self.run.job.takes_text:
            stop_at_plain_text(url, response)
        content_type = page_type(response, self.run.options)
        found = await self.run.pool.run(len(response.body), survey, url, response.body, content_type)
        assert self.renderer
        shown = await self.renderer.improve(url, response, found)
        if isinstance(shown, str):
            return kept._replace(target=shown)
        if (shown or found).wall and robots.fetcher.cache:
            robots.fetcher.cache.forget(url)
        return self.answer_from(kept, response, shown or found, rendered=bool(shown))

    def answer_from(self, kept: Answer, response: Response, found: Survey, rendered: bool = False) -> Answer:
        if found.refresh:
            return kept._replace(target=found.refresh)
        if found.wall:
            raise Refusal(WALLS[found.wall], f"a {found.wall} page stands in its place")
        if found.body != kept.body:
            self.run.answers.save_body(found.body, found.outline, found.html)
        return kept._replace(
            body=found.body,
            status=response.status,
            text_digest=found.text_digest,
            fetched=timestamp(),
            etag=header(response, b"ETag"),
            last_modified=header(response, b"Last-Modified"),
            rendered=rendered,
            links=found.links,
        )
