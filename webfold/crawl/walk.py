"""The breadth-first walk of a site.

Pages are fetched ahead, in any order, but their links are taken in strictly in queue order. So every connection stays
busy, and yet depths, caps and aliases come out the same on each run. A later run walks the same way, through
stored answers.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from webfold.crawl.asker import Asker
from webfold.crawl.scope import looks_like_login, same_site
from webfold.crawl.seeds import moved_seed_error, seed_error
from webfold.crawl.traps import TrapDetector
from webfold.limits import MAX_REDIRECTS
from webfold.reasons import Reason
from webfold.run import Run
from webfold.store.answers import Answer
from webfold.store.frontier import Cursor, Visit

# Pages under way for each connection. It keeps the worker processes fed, and is all that a kill can cost.
AHEAD_PER_WORKER = 4
VISITS_BETWEEN_PAUSES = 200
SITE_IS_DOWN = (Reason.NETWORK, Reason.TLS, Reason.ROBOTS_UNAVAILABLE)


class Walk:
    def __init__(self, run: Run, asker: Asker, listed: Callable[[str], Awaitable[list[str]]] | None = None) -> None:
        """`listed` gives the sitemaps' URLs, for the address that the seed led to."""
        self.run, self.asker, self.listed = run, asker, listed
        self.options, self.frontier, self.scope = run.options, run.frontier, run.scope
        self.traps = TrapDetector()
        self.behind, self.ahead = Cursor(run.frontier), Cursor(run.frontier)
        self.pages = 0
        self.seed_failure: Answer | None = None
        asker.on_answer = self.fetch_ahead

    async def walk(self) -> None:
        self.frontier.clear()
        self.run.members.clear()
        self.frontier.add([self.run.job.seed], None, lambda _: None)
        while self.room() > 0 and (visit := self.behind.take()):
            self.fetch_ahead()
            if self.frontier.is_queued(visit.url):
                await self.visit(visit)
            self.run.progress.done, self.run.progress.queued = self.pages, self.frontier.queued
            if self.behind.taken % VISITS_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)
        self.frontier.turn_away_rest(Reason.MAX_PAGES)
        self.asker.on_answer = lambda: None
        for leftover in self.asker.asking.values():
            leftover.cancel()
        if self.seed_failure and self.asker.robots and not self.run.members.count_fetched(self.run.freshness.started):
            raise seed_error(self.run.job.seed, self.seed_failure)

    def room(self) -> float:
        """How many more pages the cap allows."""
        return (self.options.max_pages or float("inf")) - self.pages

    def fetch_ahead(self) -> None:
        while (
            len(self.asker.asking) < AHEAD_PER_WORKER * self.options.workers
            and self.ahead.taken - self.behind.taken + 1 < self.room()
            and (visit := self.ahead.take())
        ):
            self.asker.prefetch(visit.url)

    async def visit(self, visit: Visit) -> None:
        chain, answer = await self.follow_redirects(visit)
        if answer.reason is Reason.LOGIN:
            answer = self.judge_login(visit, chain[0], answer)
        reason, is_seed = answer.reason, visit.referrer is None
        holder = next((one for one in (answer, chain[0]) if one.body), None) if self.keeps_page(reason) else None
        if is_seed and reason:
            self.seed_failure = answer
            if not holder or reason in SITE_IS_DOWN:
                raise seed_error(visit.url, answer)
        if not holder:
            moved = f"redirects to {answer.url}" if answer.url != visit.url else ""
            self.frontier.settle(visit, visit.url, None, reason, ": ".join(filter(None, [moved, answer.detail])))
            return
        self.run.has_pages = True
        rule = self.scope.path_rule(holder.url) if is_seed and not self.run.job.one_page else None
        is_known = holder.url != visit.url and self.frontier.page_at(holder.url)
        page, leads_on = (None, True) if rule else (is_known, False) if is_known else self.admit(visit, holder)
        for url in dict.fromkeys([visit.url, holder.url] if reason else (hop.url for hop in chain)):
            own_reason = reason if url == visit.url else None
            self.frontier.settle(visit, url, page or None, rule or own_reason, answer.detail if own_reason else "")
        if leads_on and not self.run.job.one_page:
            self.take_links(visit, holder)
        if is_seed and self.listed:
            self.frontier.add(await self.listed(holder.url), visit, self.scope.turn_away)
        self.run.commit_soon()

    def keeps_page(self, reason: Reason | None) -> bool:
        """Whether a URL that ended this way still stands for the page that it last gave."""
        if reason is Reason.GONE:
            return not self.run.freshness.refreshing
        # A server in trouble may answer 200 with nothing, or with a line of plain text.
        return reason is None or reason is Reason.NOT_A_PAGE or reason.weight != "rule"

    async def follow_redirects(self, visit: Visit) -> tuple[list[Answer], Answer]:
        """Each hop's answer, and the last one, whose reason says if the chain was cut short."""
        chain = [await self.asker.answer(visit.url)]
        while target := chain[-1].target:
            if reason := self.redirect_rule(visit, target):
                wall = reason is not Reason.ACTION and looks_like_login(target) and not looks_like_login(visit.url)
                return chain, self.asker.blank(target)._replace(reason=Reason.LOGIN if wall else reason)
            # Coming back once is no loop: the first time round may have set a cookie.
            times_seen = sum(hop.url == target for hop in chain)
            if times_seen > 1 or len(chain) > MAX_REDIRECTS:
                return chain, self.asker.blank(visit.url)._replace(reason=Reason.REDIRECT_LOOP)
            chain.append(await self.asker.answer(target, again=times_seen > 0))
        return chain, chain[-1]

    def redirect_rule(self, visit: Visit, target: str) -> Reason | None:
        if visit.referrer is not None:
            return self.scope.turn_away(target)
        if not self.scope.is_internal(target):
            if not (same_site(visit.url, target) or self.run.job.one_page):
                raise moved_seed_error(visit.url, target)
            self.scope.follow_seed_to(target)
            self.run.store.remember(hosts=sorted(self.scope.hosts))
        return None

    def judge_login(self, visit: Visit, first: Answer, last: Answer) -> Answer:
        if visit.referrer is not None and looks_like_login(visit.url):
            return last._replace(reason=Reason.ACTION, detail="a login page")
        reason = Reason.LOGGED_OUT if self.run.job.access.has_credentials else Reason.LOGIN
        # Remembered as a redirect, the page would lead to the login form even after the user has logged in again.
        self.run.answers.save(first._replace(reason=reason, detail="it asks for a login", target=None))
        return last._replace(reason=reason, detail="it asks for a login", body=first.body if last is first else None)

    def admit(self, visit: Visit, answer: Answer) -> tuple[int, bool]:
        """The page that the answer gives, and whether to follow its links."""
        members = self.run.members
        way = self.frontier.way_to(visit)
        if same_text := members.with_text(answer.text_digest):
            # A server that gives one page for every path echoes it under each of that page's relative links.
            echoes = [page for _, page in way if page in same_text]
            if page := members.twin_of(answer) or next(iter(echoes), None):
                return page, len(echoes) < 2
            way = self.frontier.way_to(visit)
        self.pages += 1
        return members.add(answer, visit.depth, next(way, (None, None))[1], self.run.reach), True

    def take_links(self, visit: Visit, answer: Answer) -> None:
        referrer = next(self.frontier.way_to(visit), ("", None))[0]
        html = partial(self.run.answers.html, answer.body or b"")
        barren = self.traps.barren_hops(visit.url, referrer, visit.depth, visit.barren, html)
        at_depth_cap = 0 < self.options.max_depth <= visit.depth

        def turn_away(url: str) -> Reason | None:
            if reason := self.scope.turn_away(url):
                return reason
            if self.traps.has_sprung(url, visit.depth, barren):
                return Reason.TRAP
            return Reason.MAX_DEPTH if at_depth_cap else None

        self.frontier.add(answer.linked_urls(), visit, turn_away, barren)
