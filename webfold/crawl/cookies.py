"""The crawl's cookies: the user's, and those that sites set on the way."""

import time
from collections import defaultdict
from collections.abc import Iterable
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import WrappedRequest, WrappedResponse

from webfold import urls
from webfold.crawl.cookie_file import SavedCookie
from webfold.limits import MAX_COOKIES_PER_HOST

# The standard jar files a host that has no dot under this suffix.
DOTLESS = ".local"


class Policy(DefaultCookiePolicy):
    def __init__(self) -> None:
        super().__init__(strict_ns_domain=self.DomainStrictNonDomain, strict_domain=True)
        self.taken: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)

    def set_ok(self, cookie: Cookie, request: Any) -> bool:
        """A site that sets a new cookie on each page would in the end refuse the header that they add up to."""
        taken, key = self.taken[cookie.domain], (cookie.path, cookie.name)
        if not super().set_ok(cookie, request) or (key not in taken and len(taken) >= MAX_COOKIES_PER_HOST):
            return False
        taken.add(key)
        return True

    def return_ok_secure(self, cookie: Cookie, request: Any) -> bool:
        """Browsers and curl count the user's own machine as secure."""
        own_machine = urls.hostname(request.full_url) in ("localhost", "127.0.0.1", "[::1]")
        return own_machine or not cookie.secure or request.type == "https"


class Cookies:
    """Downloader middleware. Unlike Scrapy's, it keeps a Cookie header, and costs nothing until there is a cookie."""

    def __init__(self, saved: Iterable[SavedCookie]) -> None:
        self.jar = CookieJar(Policy())
        self.in_use = False
        for cookie in saved:
            self.jar.set_cookie(to_jar(cookie))
            self.in_use = True

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = crawler.spider.run  # type: ignore[union-attr]
        if not (run.options.cookies or crawler.settings.getbool("COOKIES_ENABLED")):
            raise NotConfigured
        if run.options.cookies and (note := note_on(run.job.access.cookies, urls.hostname(run.job.seed))):
            run.outcome.notes.append(note)
        return cls(run.job.access.cookies)

    def process_request(self, request: Request) -> None:
        if "browser_cookies" in request.meta:  # The browser has chosen them, by its rules for other sites' requests.
            add_cookies(request, request.meta["browser_cookies"].encode())
        elif self.in_use:
            bare = Request(request.url)
            self.jar.add_cookie_header(WrappedRequest(bare))  # type: ignore[arg-type]
            add_cookies(request, bare.headers.get(b"Cookie") or b"")

    def process_response(self, request: Request, response: Response) -> Response:
        if b"Set-Cookie" in response.headers:
            self.jar.extract_cookies(WrappedResponse(response), WrappedRequest(request))  # type: ignore[arg-type]
            self.in_use = True
        return response

    def for_browser(self, url: str) -> list[dict[str, Any]]:
        """The live cookies of the page's site, as the DevTools protocol takes them. The rest never enter a browser."""
        site = site_of(urls.hostname(url))
        return [
            {
                "name": cookie.name,
                "value": cookie.value or "",
                "domain": domain,
                "path": cookie.path,
                "secure": cookie.secure,
                "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly", "Httponly"))),
                "sameSite": "Lax",
            }
            for cookie in self.jar
            if not cookie.is_expired()
            for domain in dict.fromkeys([cookie.domain, without_dotless(cookie.domain)])
            if site_of(domain) == site
        ]


def site_of(hostname: str) -> list[str]:
    """Loosely, since an app's data often comes from `api.` beside its `www.` or `app.`."""
    return hostname.split(".")[-2:]


def add_cookies(request: Request, newer: bytes) -> None:
    """Beside those from --header, of which a site may have renewed some."""
    if not newer:
        return
    names = {pair.partition(b"=")[0].strip() for pair in newer.split(b";")}
    given = (pair.strip() for pair in (request.headers.get(b"Cookie") or b"").split(b";"))
    kept = [pair for pair in given if pair and pair.partition(b"=")[0] not in names]
    request.headers[b"Cookie"] = b"; ".join([*kept, newer])


def to_jar(saved: SavedCookie) -> Cookie:
    is_name = "." in saved.domain and not saved.domain.replace(".", "").isdecimal()
    subdomains = saved.subdomains and is_name
    return Cookie(
        version=0,
        name=saved.name or saved.value,
        value=saved.value if saved.name else None,
        port=None,
        port_specified=False,
        domain="." * subdomains + saved.domain + DOTLESS * ("." not in saved.domain),
        domain_specified=subdomains,
        domain_initial_dot=subdomains,
        path=saved.path,
        path_specified=True,
        secure=saved.secure,
        expires=saved.expires,
        discard=False,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if saved.http_only else {},
    )


def without_dotless(domain: str) -> str:
    return domain.removesuffix(DOTLESS) if domain.count(".") == 1 else domain


def note_on(cookies: Iterable[SavedCookie], hostname: str) -> str | None:
    """What to tell a user whose file cannot have logged them in."""
    bare = hostname.removeprefix("www.")
    own = [cookie for cookie in cookies if cookie.is_for(bare) or cookie.is_for(f"www.{bare}")]
    if not own:
        return f"The --cookies file has no cookie for {hostname}."
    if all(cookie.expires and cookie.expires < time.time() for cookie in own):
        return f"The --cookies file's cookies for {hostname} have expired: export them again."
    return None
