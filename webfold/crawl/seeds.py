"""What to tell a user whose seed gives no page."""

import shlex

from webfold.crawl.scope import looks_like_login
from webfold.errors import CrawlError
from webfold.reasons import Reason
from webfold.store.answers import Answer

LOG_IN = "log in with a browser, then pass --cookies FILE or --header"
MENDS = {
    Reason.NETWORK: "check the address, its http:// or https://, and that the server is up",
    Reason.TLS: "if you trust the server, pass --insecure",
    Reason.TIMEOUT: "try again later, or raise --timeout",
    Reason.ROBOTS: "if you may crawl this site, pass --no-robots",
    Reason.ROBOTS_UNAVAILABLE: "try again later, or pass --no-robots if you may crawl this site",
    Reason.DENIED: LOG_IN,
    Reason.LOGIN: LOG_IN,
    Reason.CHALLENGE: "ask the site's owner for access, or pass a browser's --cookies FILE",
    Reason.LOGGED_OUT: "renew the cookies or header",
    Reason.RATE_LIMITED: "try again later, with --delay",
    Reason.SERVER_ERROR: "try again later",
    Reason.TOO_LARGE: "raise --max-page-mb",
    Reason.PDF: "pass --pdfs to read it",
    Reason.NOT_A_PAGE: "give the address of a web page",
    Reason.BROWSER: "mend that, or pass --render off",
}
CAUSES = {
    Reason.PDF: "it is a PDF file",
    Reason.NOT_A_PAGE: "it is not a web page",
    Reason.REDIRECT_LOOP: "a redirect loop",
}


def seed_error(seed: str, answer: Answer) -> CrawlError:
    reason = answer.reason or Reason.UNREADABLE
    cause = ", ".join(filter(None, [CAUSES.get(reason), answer.detail])) or reason.label
    return CrawlError(f"cannot read {seed} ({cause}): {MENDS.get(reason, 'check the address')}")


def moved_seed_error(seed: str, target: str) -> CrawlError:
    login = f"; if that is a login page, {LOG_IN}" if looks_like_login(target) else ""
    return CrawlError(
        f"{seed} redirects to another site: to crawl that one, run `webfold site {shlex.quote(target)}`{login}"
    )
