"""Chromium through scrapy-playwright: started on first use, and replaced when it crashes, hangs or has grown old."""

import asyncio
import os
import signal
from contextlib import suppress
from functools import partial
from typing import Any

from playwright.async_api import CDPSession, Error
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from webfold.crawl.chrome import launch_options
from webfold.crawl.cookies import Cookies
from webfold.crawl.fetcher import Fetcher
from webfold.crawl.relay import Assets, Relay
from webfold.crawl.tab import CLOSE_SECONDS, Tab
from webfold.crawl.visit import Rendering, Visit
from webfold.limits import MAX_TABS, PAGES_PER_BROWSER, PAGES_PER_TAB
from webfold.reasons import Reason, Refusal

ATTEMPTS = 3
START_SECONDS = 60
# Past a page's own deadline, so that one which is only slow is read as it stands.
GRACE_SECONDS = 3


class Session:
    """One Chromium and its driver. Their memory grows with each page, and is only all given back when they end."""

    def __init__(self, crawler: Crawler, program: str) -> None:
        self.handler = ScrapyPlaywrightDownloadHandler(crawler)
        self.handler.config.launch_options = launch_options(program) | {"timeout": START_SECONDS * 1000}
        self.handler.config.max_pages_per_context = 2 * MAX_TABS
        self.idle_tabs: list[Tab] = []
        self.cookies: list[dict[str, Any]] = []
        self.sharing = asyncio.Lock()
        self.pages = self.users = 0
        self.is_broken = False
        self.process: int | None = None

    async def start(self) -> None:
        await self.handler._launch()
        await self.handler._maybe_launch_browser()
        self.handler.browser.on("disconnected", self.on_end)
        self.devtools: CDPSession = await self.handler.browser.new_browser_cdp_session()
        processes = (await self.devtools.send("SystemInfo.getProcessInfo"))["processInfo"]
        self.process = next(process["id"] for process in processes if process["type"] == "browser")

    async def share_cookies(self, jar: Cookies | None, url: str, devtools: CDPSession) -> None:
        """Only those that are new, so that what the pages' scripts have set stays."""
        async with self.sharing:
            cookies = jar.for_browser(url) if jar else []
            for cookie in (cookie for cookie in cookies if cookie not in self.cookies):
                try:
                    await devtools.send("Network.setCookie", cookie)
                except Error as error:
                    # The browser turns down a malformed cookie, as it would from the site.
                    if "closed" in error.message or "crashed" in error.message:
                        raise
            self.cookies = cookies

    async def answers(self) -> bool:
        """The tabs of a dead browser close before it is known to be dead."""
        with suppress(Exception):
            return bool(await asyncio.wait_for(self.devtools.send("Browser.getVersion"), CLOSE_SECONDS))
        return False

    def on_end(self, _: object) -> None:
        self.is_broken, self.process = True, None

    @property
    def is_spent(self) -> bool:
        return self.is_broken or self.pages >= PAGES_PER_BROWSER

    async def close(self) -> None:
        closing = asyncio.ensure_future(self.handler.close())
        await asyncio.wait([closing], timeout=CLOSE_SECONDS)
        if self.process:  # It hangs.
            with suppress(OSError):
                os.killpg(self.process, signal.SIGKILL)
        with suppress(Exception):
            await asyncio.wait_for(closing, CLOSE_SECONDS)
        with suppress(Exception):  # The driver is left running when the handler fails to close.
            await asyncio.wait_for(self.handler.playwright_context_manager.__aexit__(), CLOSE_SECONDS)


class Browser:
    def __init__(self, fetcher: Fetcher, program: str, relay: type[Relay]) -> None:
        self.fetcher, self.program, self.relay, self.options = fetcher, program, relay, fetcher.options
        self.tabs = asyncio.Semaphore(min(self.options.workers, MAX_TABS))
        self.changing = asyncio.Condition()
        self.session: Session | None = None
        self.start_failure: str | None = None
        self.assets = Assets()
        self.endless: set[str] = set()
        self.cookies = fetcher.crawler.get_downloader_middleware(Cookies)
        self.context = {
            "user_agent": fetcher.crawler.settings["USER_AGENT"],
            "service_workers": "block",
            "accept_downloads": False,
            "reduced_motion": "reduce",
        }
        fetcher.crawler.signals.connect(self.close, signals.spider_closed)

    async def render(self, url: str, document: Response, is_shell: bool) -> Rendering:
        """The page once its scripts have run. `document` is what its URL gave over plain HTTP."""
        async with self.tabs:
            for _ in range(ATTEMPTS):
                session = await self.enter()
                try:
                    relay = self.relay(self.fetcher, self.assets, url, document)
                    if rendering := await self.attempt(session, Visit(relay, self.options, self.endless, is_shell)):
                        return rendering
                finally:
                    await self.leave(session)
        raise Refusal(Reason.BROWSER, f"the browser crashed on it {ATTEMPTS} times")

    async def attempt(self, session: Session, visit: Visit) -> Rendering | None:
        """None where the fault may have been the browser's, or the page's before this one."""
        tab = session.idle_tabs.pop() if session.idle_tabs else Tab()
        prepare = partial(session.share_cookies, self.cookies, visit.relay.url)
        try:
            async with asyncio.timeout(self.options.timeout + GRACE_SECONDS):
                rendering = await tab.show(session.handler, visit, self.context, prepare)
        except Refusal:
            await self.discard(session, tab)
            raise
        except TimeoutError:
            await self.discard(session, tab)
            if session.is_broken or visit.relay.document:
                return None
            raise Refusal(Reason.TIMEOUT, f"its scripts kept the browser busy for {self.options.timeout:g} s") from None
        except Exception:  # Playwright raises a bare Exception when its driver has died.
            await self.discard(session, tab)
            return None
        if tab.visits < PAGES_PER_TAB:
            session.idle_tabs.append(tab)
        else:
            await self.discard(session, tab)
        return rendering

    async def discard(self, session: Session, tab: Tab) -> None:
        if not (await tab.close() and await session.answers()):
            session.is_broken = True

    async def enter(self) -> Session:
        async with self.changing:
            await self.changing.wait_for(lambda: not (self.session and self.session.is_spent and self.session.users))
            if self.session and self.session.is_spent:
                await self.close()
            session = self.session or await self.start()
            session.pages += 1
            session.users += 1
            return session

    async def leave(self, session: Session) -> None:
        session.users -= 1
        async with self.changing:
            self.changing.notify_all()

    async def start(self) -> Session:
        if not self.start_failure:
            self.session = session = Session(self.fetcher.crawler, self.program)
            self.endless.clear()
            try:
                await session.start()
                return session
            except Exception as error:
                self.start_failure = f"{self.program} did not start ({cause_of(error)})"
            await self.close()
        raise Refusal(Reason.BROWSER, self.start_failure)

    async def close(self) -> None:
        if self.session:
            await self.session.close()
            self.session = None


def cause_of(error: Exception) -> str:
    if "sandboxing failed" in str(error).lower() or "no usable sandbox" in str(error).lower():
        return "it has no usable sandbox: install chromium-sandbox, or allow user namespaces"
    return "it is not Chromium, or lacks a library: run it by hand to see" if isinstance(error, Error) else repr(error)
