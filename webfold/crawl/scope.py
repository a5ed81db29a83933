"""Which URLs belong to the crawl."""

import fnmatch
import re
from collections.abc import Iterable
from urllib.parse import unquote

from webfold import urls
from webfold.crawl.traps import path_is_endless
from webfold.options import Options
from webfold.reasons import Reason

# Only types that no site uses for a page's name. For the rest, such as `.js`, the response's type decides.
FILE_EXTENSIONS = frozenset(
    """7z aac apk avi avif bmp bz2 deb dmg doc docx eot epub exe flac gif gz ico iso jar jpeg jpg m4a m4v mkv mov mp3
    mp4 mpeg mpg msi odp ods odt ogg ogv otf png ppt pptx psd rar rpm svg tar tgz tif tiff ttf wasm wav webm webp whl
    wmv woff woff2 xls xlsx xz zip zst""".split()  # noqa: SIM905
)
TRACKING = re.compile(
    r"(utm_\w+|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|phpsessid"
    r"|jsessionid)=|sid=[0-9a-f]{32}$",
    re.IGNORECASE,
)
# `logout.html` is left alone: a manual's page about logging out ends like that, and the action does not.
LOG_OUT = re.compile(
    r"/(log|sign)[-_]?(out|off)(\.(php|aspx?|jsp|do|cgi))?/?(\?|$)|[?&]\w+=(log|sign)[-_]?out(&|$)|:userlogout"
    r"|[?&](log|sign)out(=|&|$)",
    re.IGNORECASE,
)
WIKI_ACTION = re.compile(
    r"[?&;](action|do|veaction)=(edit|history|diff|raw|info|delete|watch|purge|revisions|backlink|source)(&|$)"
    r"|[?&](diff|oldid|replytocom)=|[?&]printable=yes|/(_edit|_history|_compare)(/|$)"
    r"|special:(diff|whatlinkshere|recentchanges|userlogin|createaccount|random)",
    re.IGNORECASE,
)
LOG_IN = re.compile(r"(?<![a-z])((log|sign)[-_]?(in|on|up)|sso|oauth2?|auth(orize)?|register)(?![a-z])", re.IGNORECASE)


class Scope:
    def __init__(self, seed: str, options: Options) -> None:
        self.options = options
        self.hosts = {urls.host(seed)}
        self.prefix = unquote(options.scope_prefix or "/")
        self.excluded = tuple(map(unquote, options.exclude))
        self.match, self.skip = any_glob(options.match), any_glob(options.skip)

    def follow_seed_to(self, url: str) -> None:
        self.hosts.add(urls.host(url))

    def is_subdomain(self, host: str) -> bool:
        return any(host.endswith("." + own.removeprefix("www.")) for own in self.hosts)

    def is_internal(self, url: str) -> bool:
        """Whether the URL is on the crawled site, whatever its path."""
        host = "" if url.startswith(urls.SAVED_SITE_ROOT) else urls.host(url)
        return host in self.hosts or (self.options.subdomains and self.is_subdomain(host))

    def turn_away(self, url: str) -> Reason | None:
        """The first rule that keeps the URL out, if any does."""
        if not self.is_internal(url):
            return Reason.SUBDOMAIN if self.is_subdomain(urls.host(url)) else Reason.OTHER_SITE
        return self.path_rule(url) or self.kind_rule(url)

    def path_rule(self, url: str) -> Reason | None:
        """The user's own rules, which hold for the seed too."""
        target = unquote(urls.path_and_query(url))
        if not target.startswith(self.prefix):
            return Reason.OUTSIDE_PREFIX
        if target.startswith(self.excluded):
            return Reason.EXCLUDED
        if self.match and not self.match.match(target):
            return Reason.UNMATCHED
        return Reason.SKIPPED if self.skip and self.skip.match(target) else None

    def kind_rule(self, url: str) -> Reason | None:
        target = unquote(urls.path_and_query(url))
        name = target.partition("?")[0].rpartition("/")[2]
        # A wiki's `File:Logo.png` is a page about the file.
        extension = name.rpartition(".")[2].lower() if "." in name and ":" not in name else ""
        if extension in FILE_EXTENSIONS:
            return Reason.NOT_A_PAGE
        if extension == "pdf" and not self.options.pdfs:
            return Reason.PDF
        if not self.options.follow_all and (LOG_OUT.search(target) or WIKI_ACTION.search(target)):
            return Reason.ACTION
        return Reason.TRAP if path_is_endless(url) else None


def any_glob(globs: Iterable[str]) -> re.Pattern[str] | None:
    rooted = [unquote(glob if glob.startswith(("/", "*")) else "/" + glob) for glob in globs]
    return re.compile("|".join(map(fnmatch.translate, rooted))) if rooted else None


def same_site(seed: str, url: str) -> bool:
    """Whether the URL is the seed's origin, or its https or `www` form."""
    if urls.hostname(seed).removeprefix("www.") != urls.hostname(url).removeprefix("www."):
        return False
    upgraded = seed.startswith("http:") and url.startswith("https:")
    return upgraded or urls.host(seed).removeprefix("www.") == urls.host(url).removeprefix("www.")


def without_tracking(url: str) -> str:
    """The URL less those parameters that name a campaign or a session and never a page."""
    address, mark, route = url.partition("#")
    path, _, query = address.partition("?")
    path = path.partition(";jsessionid=")[0]
    query = "&".join(pair for pair in query.split("&") if not TRACKING.match(pair))
    return path + ("?" + query if query else "") + mark + route


def looks_like_login(url: str) -> bool:
    return bool(LOG_IN.search(url.partition("?")[0]))
