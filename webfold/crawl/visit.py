"""One page in one tab: when it has finished writing itself, and what it then holds."""

import asyncio
import re
import time
from typing import Any, NamedTuple

import orjson
from playwright.async_api import CDPSession, Error, Page

from webfold.crawl.relay import Relay
from webfold.extract.shells import PLACEHOLDER
from webfold.limits import MAX_SCROLLS, MEGABYTE
from webfold.options import Options
from webfold.reasons import Reason, Refusal

POLL_SECONDS = 0.05
QUIET_SECONDS = 0.1
# How long a page is given for its timers once its requests have ended.
TIMER_SECONDS, UNWRITTEN_TIMER_SECONDS = 1.5, 5
# A page that has its text waits this long for a request that may never end.
STALL_SECONDS = 5
# One that has little text, or keeps changing it as a ticker does, is read after this long.
RESTLESS_SECONDS = 15
RELOADING = re.compile("context was destroyed|navigated|find (default execution )?context")
THIN_TEXT = 200
SCREENS_A_ROUND = 10
APOLOGY = re.compile(
    r"error|fail|wrong|unable|(could|can) ?n.t|unauthori|forbidden|denied|expired|(log|sign).?in", re.I
)


class Rendering(NamedTuple):
    url: str  # Where the page's scripts left it.
    html: bytes | None  # UTF-8. None if they sent the browser to another page.


class Measure(NamedTuple):
    text: int = 0
    own_text: int = 0  # Outside menus, and outside links unless they are in the page's main part.
    start: str = ""  # Of the own text.
    loaded: bool = False
    leaving: bool = False
    timers: bool = False
    short_timers: bool = False

    @property
    def is_thin(self) -> bool:
        return self.own_text < THIN_TEXT

    @property
    def is_empty(self) -> bool:
        return not self.own_text or (self.is_thin and bool(PLACEHOLDER.search(self.start)))


class Visit:
    def __init__(self, relay: Relay, options: Options, endless: set[str], is_shell: bool) -> None:
        """`endless` holds the requests that earlier pages waited for in vain."""
        self.relay, self.options, self.endless, self.is_shell = relay, options, endless, is_shell
        self.deadline = time.monotonic() + options.timeout
        self.seen = Measure()

    async def read(self, page: Page, devtools: CDPSession) -> Rendering:
        self.devtools = devtools
        if css := self.options.wait_for:
            await self.wait_for(page, css)
        await self.settle()
        if self.options.scroll:
            await self.scroll()
        if self.relay.moved_to:
            return Rendering(self.relay.moved_to, None)
        self.judge()
        found = await self.call("snapshot", self.relay.url, self.options.max_page_mb * MEGABYTE)
        if found["html"] is None:
            raise Refusal(Reason.TOO_LARGE, "over the size limit once rendered")
        return Rendering(found["url"], found["html"].encode())

    async def call(self, function: str, *arguments: object) -> Any:
        """A function of in_page.js."""
        expression = f"__webfold.{function}(...{orjson.dumps(arguments).decode()})"
        call = {"expression": expression, "returnByValue": True, "awaitPromise": True}
        reply = await self.devtools.send("Runtime.evaluate", call)
        if "exceptionDetails" in reply:
            raise Refusal(Reason.BROWSER, "its scripts left nothing that can be read")
        return reply["result"].get("value")

    @property
    def goes_on(self) -> bool:
        return not self.relay.moved_to and time.monotonic() < self.deadline

    @property
    def is_unwritten(self) -> bool:
        """A page of links or pictures has no text of its own either, but it did not come as a shell."""
        return self.seen.is_empty and (self.is_shell or bool(self.seen.own_text) or not self.seen.text)

    async def wait_for(self, page: Page, css: str) -> None:
        while self.goes_on:
            if await page.locator(f"css={css}").count():
                return
            await asyncio.sleep(POLL_SECONDS)
        if not self.relay.moved_to:
            missing = Refusal(Reason.TIMEOUT, f"--wait-for {css!r} matched nothing in {self.options.timeout:g} s")
            raise self.relay.failures.get("own", missing)

    async def settle(self) -> None:
        begun = changed = answered = time.monotonic()
        while self.goes_on:
            before, count = self.seen, self.relay.count
            await self.look()
            now, seen = time.monotonic(), self.seen
            changed = now if seen.text != before.text else changed
            awaited = [one for one in self.relay.pending.values() if self.is_unwritten or one.url not in self.endless]
            is_busy = bool(awaited) or not (seen.loaded or self.relay.pending)
            if awaited or (self.relay.count != count and now - changed < TIMER_SECONDS):
                answered = now
            if not is_busy and now - answered >= QUIET_SECONDS:
                patience = UNWRITTEN_TIMER_SECONDS if self.is_unwritten else TIMER_SECONDS
                if now - answered > patience or not (self.expects_more or now - changed < QUIET_SECONDS):
                    return
            if not (self.is_unwritten or any(one.kind == "Script" and self.relay.is_own(one) for one in awaited)):
                is_stalled = now - changed > (RESTLESS_SECONDS if seen.is_thin else STALL_SECONDS)
                if is_stalled or now - begun > RESTLESS_SECONDS:
                    self.endless.update(one.url for one in awaited if is_stalled and one.method == "GET")
                    return

    async def look(self) -> None:
        await asyncio.sleep(POLL_SECONDS)
        try:
            self.seen = Measure(**await self.call("measure"))
        except Error as error:
            if not RELOADING.search(error.message):
                raise
            self.seen = Measure()

    @property
    def expects_more(self) -> bool:
        # On a busy machine a request takes a while to get from the page to the relay, and back.
        in_transit = self.seen.leaving or len(self.relay.announced) > len(self.relay.pending)
        return in_transit or (self.seen.timers if self.seen.is_thin else self.seen.short_timers)

    async def scroll(self) -> None:
        for _ in range(MAX_SCROLLS):
            before = self.seen.text
            moved = self.goes_on and await self.call("scroll", SCREENS_A_ROUND)
            await self.settle()
            if not moved and self.seen.text == before:
                return

    def judge(self) -> None:
        """A page that says next to nothing because its data did not come is a failure, not a short page."""
        seen, failures = self.seen, self.relay.failures
        if seen.is_thin and "own" in failures and (self.is_unwritten or APOLOGY.search(seen.start)):
            raise failures["own"]
        if self.is_unwritten and self.is_shell and "other" in failures:
            raise Refusal(Reason.BROWSER, failures["other"].detail)
        if self.is_unwritten and self.relay.pending:
            raise Refusal(Reason.TIMEOUT, f"it was still loading in the browser after {self.options.timeout:g} s")
