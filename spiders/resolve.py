"""The spider of `index resolve`."""

from dataclasses import replace

from webfold import urls
from webfold.crawl.scope import looks_like_login, same_site
from webfold.crawl.seeds import seed_error
from webfold.errors import CrawlError
from webfold.limits import MAX_REDIRECTS
from webfold.packing import unpack
from webfold.reasons import Reason
from webfold.retrieve.guessing import CERTAIN, ranked
from webfold.retrieve.soft404 import Glance, is_stand_in, nonsense_beside
from webfold.spiders.discovery import DiscoverySpider
from webfold.store.answers import Answer
from webfold.terminal import counted

CANDIDATES_CHECKED = 8
FOLDERS_TRIED = 6
FILES = (Reason.PDF, Reason.NOT_A_PAGE)


class ResolveSpider(DiscoverySpider):
    name = "resolve"

    async def gather(self) -> None:
        guess = self.job.seed
        self.home = urls.origin(guess) + "/"
        answer = await self.land(guess)
        # A page that is down or closed to us may be the right one, so no other may be offered in its place.
        if answer.reason and (answer.reason.weight == "lost" or answer.reason in (Reason.ROBOTS, Reason.LOGIN)):
            raise seed_error(guess, answer)
        self.job.found(await self.real_address(guess) or await self.closest(guess))

    async def land(self, url: str) -> Answer:
        """Where a URL's redirects end."""
        for _ in range(MAX_REDIRECTS + 1):
            answer = await self.asker.answer(url)
            if not answer.target:
                return answer
            if looks_like_login(answer.target) and not looks_like_login(url):
                return answer._replace(reason=Reason.LOGIN)
            if same_site(self.job.seed, answer.target):
                self.run.scope.follow_seed_to(answer.target)
            url = answer.target
        return answer._replace(reason=Reason.REDIRECT_LOOP)

    def glance(self, answer: Answer) -> Glance | None:
        if answer.reason or not answer.body:
            return None
        return Glance.at(answer.url, unpack(self.run.answers.html(answer.body)))

    async def real_page(self, url: str) -> Glance | None:
        """The page that a URL gives, unless the host gives the same for nonsense."""
        if not (page := self.glance(await self.land(url))) or urls.path_and_query(url) == "/":
            return page
        asked = [url, nonsense_beside(url), nonsense_beside(url)]
        if not (first := self.glance(await self.land(asked[1]))):
            return page
        if first.url == page.url == url:
            return page  # It is where this host sends lost visitors.
        second = self.glance(await self.land(asked[2])) or first
        if not is_stand_in([page, first, second], asked):
            return page
        # A page that ignores its query is no stand-in.
        return await self.real_page(url.partition("?")[0]) if "?" in url and not await self.uses_query(url) else None

    async def uses_query(self, url: str) -> bool:
        """Whether the page links to itself with a query, as `index.php?page=x` does."""
        start = url.partition("?")[0] + "?" + url.partition("?")[2].partition("=")[0] + "="
        return any(link.startswith(start) for link in (await self.land(url)).linked_urls())

    async def real_address(self, url: str) -> str | None:
        if (answer := await self.land(url)).reason in FILES:
            is_catch_all = (await self.land(nonsense_beside(url))).reason is answer.reason
            return None if is_catch_all else answer.url
        if not (page := await self.real_page(url)):
            return None
        if not page.canonical or page.canonical == page.url or not page.canonical.startswith(("http://", "https://")):
            return page.url
        # Some sites name their home page as every page's canonical address.
        named = await self.real_page(page.canonical)
        if not named or (urls.path_and_query(named.url) == "/" and named.title != page.title):
            return page.url
        return named.url

    async def closest(self, guess: str) -> str:
        titles = {url: "" async for url in self.listed(self.home)}
        fits = [fit for fit in ranked(guess, titles) if fit.score >= CERTAIN]
        if not fits or not await self.real_address(fits[0].url):
            titles |= await self.crawl(guess)
            fits = ranked(guess, titles)
        for fit in fits[:CANDIDATES_CHECKED]:
            is_closed = (await self.land(fit.url)).reason in (Reason.DENIED, Reason.LOGIN)
            if address := fit.url if is_closed else await self.real_address(fit.url):
                self.run.outcome.notes.append(f"{guess} is no page; this is the closest of {len(titles):,} URLs.")
                return address
        is_capped = self.run.publication.failure_counts()[Reason.MAX_PAGES]
        mend = "raise --max to look further" if is_capped else "`webfold index map` lists them"
        raise CrawlError(f"{guess} is no page, and nothing fits it among {counted(len(titles), 'URL')}: {mend}")

    async def crawl(self, guess: str) -> dict[str, str]:
        """Titles by URL, starting from the nearest real folder. A URL that was seen but not read has no title."""
        parts = urls.path_and_query(guess).partition("?")[0].rstrip("/").split("/")[1:-1][:FOLDERS_TRIED]
        folders = [self.home + "".join(f"{part}/" for part in parts[:depth]) for depth in range(len(parts), -1, -1)]
        for folder in folders:
            if (page := await self.real_page(folder)) and self.run.scope.is_internal(page.url):
                break
        else:
            return {}
        titles = {}

        def note(answer: Answer) -> None:
            titles[answer.url] = page.title if (page := self.glance(answer)) else ""

        self.run.job = replace(self.job, seed=folder)
        await self.walk(note, [self.home])
        query = "SELECT url FROM visits WHERE page IS NOT NULL OR reason IN (?, ?, ?, ?)"
        seen = self.run.store.db.execute(query, (Reason.MAX_PAGES, Reason.PDF, Reason.DENIED, Reason.LOGIN))
        return {url: "" for (url,) in seen} | titles
