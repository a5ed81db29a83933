"""Why a URL that was found did not become a page."""

from enum import StrEnum
from typing import Literal, NamedTuple, Self

type Weight = Literal["rule", "dead", "denied", "lost"]


class Reason(StrEnum):
    """The value is what stores and `--json` hold.

    A `rule` turned the URL away and a `dead` one has nothing to read, so neither is a loss. A `denied` one is a loss
    only when many are. A `lost` one makes the run incomplete, and the next run asks for it again.
    """

    weight: Weight
    label: str

    def __new__(cls, value: str, weight: Weight = "rule", label: str = "") -> Self:
        reason = str.__new__(cls, value)
        reason._value_, reason.weight, reason.label = value, weight, label
        return reason

    OTHER_SITE = "other-site", "rule", "on other hosts"
    SUBDOMAIN = "subdomain", "rule", "on subdomains (see --subdomains)"
    OUTSIDE_PREFIX = "outside-prefix", "rule", "outside --scope-prefix"
    EXCLUDED = "excluded", "rule", "turned away by --exclude"
    UNMATCHED = "unmatched", "rule", "turned away by --match"
    SKIPPED = "skipped", "rule", "turned away by --skip"
    ACTION = "action", "rule", "log-in, log-out or wiki action links (see --follow-all)"
    MAX_PAGES = "max-pages", "rule", "past the cap on pages"
    MAX_DEPTH = "max-depth", "rule", "past the cap on depth"
    ROBOTS = "robots", "rule", "forbidden by robots.txt"
    TRAP = "trap", "rule", "in an endless trap, such as a calendar"
    PRIVATE = "private-address", "rule", "on a private address"
    NOT_A_PAGE = "not-a-page", "rule", "not web pages"
    PDF = "pdf", "rule", "PDF files (see --pdfs)"
    DROPPED = "dropped", "rule", "dropped by a Scrapy component"
    IMAGE_SKIPPED = "image-skipped", "dead", "images left remote"
    GONE = "not-found", "dead", "dead links"
    REJECTED = "rejected", "dead", "rejected by the server as bad links"
    DENIED = "denied", "denied", "denied (401 or 403)"
    LOGIN = "login", "denied", "behind a login page"
    LOGGED_OUT = "logged-out", "lost", "behind a login page in spite of the credentials"
    CHALLENGE = "challenge", "lost", "behind a bot challenge"
    SERVER_ERROR = "server-error", "lost", "server errors"
    RATE_LIMITED = "rate-limited", "lost", "rate-limited (see --delay)"
    TIMEOUT = "timeout", "lost", "timed out (see --timeout)"
    NETWORK = "network", "lost", "failed connections"
    TLS = "tls", "lost", "bad TLS certificates (see --insecure)"
    ROBOTS_UNAVAILABLE = "robots-unavailable", "lost", "not fetched while robots.txt fails"
    REDIRECT_LOOP = "redirect-loop", "lost", "redirect loops"
    TOO_LARGE = "too-large", "lost", "too large (see --max-page-mb)"
    UNREADABLE = "unreadable", "lost", "unreadable"
    BROWSER = "browser", "lost", "not rendered by a browser"
    NOT_FETCHED = "not-fetched", "lost", "not fetched yet"
    IMAGE_FAILED = "image-failed", "lost", "images that failed to download"

    def counted(self, number: int) -> str:
        return f"{number:,} {SINGULARS.get(self, self.label) if number == 1 else self.label}"


SINGULARS = {
    Reason.OTHER_SITE: "on another host",
    Reason.SUBDOMAIN: "on a subdomain (see --subdomains)",
    Reason.ACTION: "log-in, log-out or wiki action link (see --follow-all)",
    Reason.NOT_A_PAGE: "not a web page",
    Reason.PDF: "PDF file (see --pdfs)",
    Reason.IMAGE_SKIPPED: "image left remote",
    Reason.GONE: "dead link",
    Reason.REJECTED: "rejected by the server as a bad link",
    Reason.SERVER_ERROR: "server error",
    Reason.NETWORK: "failed connection",
    Reason.TLS: "bad TLS certificate (see --insecure)",
    Reason.REDIRECT_LOOP: "redirect loop",
    Reason.IMAGE_FAILED: "image that failed to download",
}


class Refusal(Exception):
    """One URL gives no page. The crawl records this and goes on."""

    response: object = None  # Where the server did answer. A browser is shown it.

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return self.detail or self.reason.label


class Failure(NamedTuple):
    """A URL that was not read, why, and a page that links to it."""

    url: str
    reason: Reason
    detail: str
    referrer: str | None
