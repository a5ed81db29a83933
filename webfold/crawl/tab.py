"""A browser tab, every request of which is paused and handed to the page's relay."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession, Error, Page
from scrapy import Request
from scrapy.http import Response
from scrapy_playwright.page import PageMethod

from webfold.crawl.relay import Relay, Wanted, fulfilment
from webfold.crawl.visit import Rendering, Visit

type Preparation = Callable[[CDPSession], Awaitable[None]]

CLOSE_SECONDS = 3


class Tab:
    """It shows one page after another, since a new tab is a new process and has to compile the site's scripts again."""

    def __init__(self) -> None:
        self.page: Page | None = None
        self.relay: Relay | None = None
        self.visits = 0
        self.replies: set[asyncio.Task[None]] = set()

    async def show(self, handler: Any, visit: Visit, context: dict[str, Any], prepare: Preparation) -> Rendering:
        """`handler` is scrapy-playwright's."""
        url = visit.relay.url
        if self.page and self.page.url.partition("#")[0] == url.partition("#")[0]:
            await self.page.goto("about:blank")  # Or the browser would only move to an anchor.
        self.visits += 1

        async def begin(page: Page, _: Request) -> None:
            # Playwright's own routing does not show a redirect's hops, and waives the browser's cross-origin rules.
            await page.unroute_all()
            if page is not self.page:
                await self.attach(page)
            await prepare(self.devtools)
            self.relay = visit.relay

        async def read(page: Page) -> None:
            # Raised, since the handler would go on to wait for a load event that may never come.
            raise Finished(await visit.read(page, self.devtools))

        meta = {
            "playwright": True,
            "playwright_page": self.page,
            "playwright_include_page": True,
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": begin,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
            "playwright_page_methods": [PageMethod(read)],
        }
        request = Request(url, meta=meta)
        showing = asyncio.ensure_future(handler.download_request(request))
        self.crashed = showing.cancel
        try:
            await asyncio.wait([showing])
            if not showing.cancelled():
                showing.result()
        except Finished as finished:
            return finished.rendering
        finally:
            showing.cancel()
            self.relay = None
            visit.relay.close()
        raise Error("Page crashed")

    async def attach(self, page: Page) -> None:
        self.page = page
        page.on("crash", lambda _: self.crashed())
        page.on("close", lambda _: self.crashed())
        page.on("request", lambda request: self.relay.announced.add(request) if self.relay else None)
        page.on("requestfinished", self.on_request_end)
        page.on("requestfailed", self.on_request_end)
        page.on("popup", lambda popup: popup.close())
        await page.add_init_script(files("webfold.crawl").joinpath("in_page.js").read_text())
        self.devtools = await page.context.new_cdp_session(page)
        self.top_frame = (await self.devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self.devtools.on("Fetch.requestPaused", self.on_request)
        await self.devtools.send("Fetch.enable")

    def on_request_end(self, request: object) -> None:
        if self.relay:
            self.relay.announced.discard(request)

    def on_request(self, event: dict[str, Any]) -> None:
        relay, wanted = self.relay, Wanted.paused_in(event)
        task = asyncio.create_task(self.reply(relay, wanted, event))
        self.replies.add(task)
        task.add_done_callback(self.replies.discard)
        if relay:
            relay.pending[task] = wanted
            task.add_done_callback(relay.pending.pop)

    async def reply(self, relay: Relay | None, wanted: Wanted, event: dict[str, Any]) -> None:
        is_top = wanted.kind == "Document" and event["frameId"] == self.top_frame
        response: Response | None = await relay.answer(wanted, is_top=is_top) if relay else None
        paused = {"requestId": event["requestId"]}
        with suppress(Error):  # The page may have given the request up.
            if response:
                await self.devtools.send("Fetch.fulfillRequest", paused | fulfilment(response))
            else:
                # An aborted navigation leaves the page as it is; any other failure would replace it.
                await self.devtools.send("Fetch.failRequest", paused | {"errorReason": "Aborted"})

    async def close(self) -> bool:
        """Whether the browser still answers."""
        try:
            if self.page:
                await asyncio.wait_for(self.page.close(), CLOSE_SECONDS)
        except Exception:
            return False
        return self.page is not None


class Finished(Exception):
    def __init__(self, rendering: Rendering) -> None:
        self.rendering = rendering
