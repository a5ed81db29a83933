"""The user's credentials: read and checked before the first request, and never stored or shown."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from ada_url import URL

from webfold.crawl.cookie_file import SavedCookie, read_cookies
from webfold.errors import UsageError
from webfold.options import Options
from webfold.textfiles import read_lines

HEADER = re.compile(r"([-!#$%&'*+.^_`|~0-9A-Za-z]+)[ \t]*:([^\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]*)")
# These describe the connection, so one that was copied from a browser's request would break ours.
CONNECTION_HEADERS = {"Accept-Encoding", "Connection", "Content-Length", "Te", "Transfer-Encoding", "Upgrade"}
PREFERENCES = {"Accept", "Accept-Language", "Cache-Control", "Dnt", "From", "Referer", "User-Agent"}


@dataclass(frozen=True, repr=False)
class Access:
    headers: dict[str, str] = field(default_factory=dict)
    cookies: tuple[SavedCookie, ...] = ()
    proxy: str | None = None  # With its password.
    from_url: bool = False  # Whether the seed was given with a user and password.

    @classmethod
    def read(cls, options: Options, seed: URL | None = None) -> Self:
        headers = {}
        if seed and (seed.username or seed.password):
            login = f"{unquote(seed.username)}:{unquote(seed.password)}"
            headers["Authorization"] = "Basic " + base64.b64encode(login.encode()).decode()
        if options.http_cache:
            check_cache_folder(Path(options.http_cache).expanduser())
        return cls(
            headers | read_headers(options.header),
            read_cookies(Path(options.cookies)) if options.cookies else (),
            read_proxy(options.proxy) if options.proxy else None,
            from_url=bool(headers),
        )

    @property
    def has_credentials(self) -> bool:
        return bool(self.cookies or self.headers.keys() - PREFERENCES)

    def fingerprint(self, salt: str) -> str:
        """Tells whether the credentials have changed. It is slow and short, so a store gives no way to guess them."""
        if not (self.headers or self.cookies):
            return ""
        cookies = sorted((cookie.domain, cookie.path, cookie.name, cookie.value) for cookie in self.cookies)
        secrets = repr((sorted(self.headers.items()), cookies)).encode()
        return hashlib.scrypt(secrets, salt=salt.encode(), n=2**13, r=8, p=1)[:4].hex()


def read_headers(given: tuple[str, ...]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for one in given:
        lines = read_lines(Path(one[1:]), "--header") if one.startswith("@") else {0: one}
        if not lines:
            raise UsageError(f"the --header file {one[1:]} is empty: put one 'Name: value' on each line")
        for number, line in lines.items():
            if not (header := HEADER.fullmatch(line.strip())):
                place = f" at line {number} of {one[1:]}" if number else ""
                raise UsageError(f"bad --header{place}: give 'Name: value' on one line, or @FILE with one on each line")
            name, value = header[1].title(), header[2].strip()
            if name == "Cookie" and name in headers:
                value = f"{headers[name]}; {value}"
            if name not in CONNECTION_HEADERS:
                headers[name] = value
    return headers


def read_proxy(given: str, source: str = "--proxy") -> str:
    if given.startswith("@"):
        lines = list(read_lines(Path(given[1:]), source).values())
        if len(lines) != 1:
            raise UsageError(f"the {source} file {given[1:]} has {len(lines)} lines: keep one, with the proxy's URL")
        given = lines[0]
    given = given.strip()
    try:
        url = URL(given if "://" in given else "http://" + given)
    except ValueError:
        url = None
    if not url or url.protocol != "http:" or url.pathname != "/" or url.search or url.hash:
        raise UsageError(
            f"bad {source}: give an HTTP proxy as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with any / ? "
            "or # in the password percent-encoded (SOCKS and https:// proxies are not supported)"
        )
    return url.href


def check_cache_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the --http-cache folder {folder} ({error.strerror}): give another") from None
