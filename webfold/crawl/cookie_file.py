"""Cookies in the Netscape format, as curl, wget and browser extensions write it.

The standard library's reader wants the header line, stops at a stray space, and puts the secret in its error.
"""

import re
from pathlib import Path
from typing import NamedTuple

from ada_url import URL

from webfold.errors import UsageError
from webfold.textfiles import read_text

HTTP_ONLY = "#httponly_"
LINE = re.compile(
    r"""(?P<domain>[^\s/@"#?]+) [ \t]+ (?P<subdomains>true|false) [ \t]+ (?P<path>/[^\t]*?)
    [ \t]+ (?P<secure>true|false) (?: [ \t]+ (?P<expires>-?[0-9]{1,20}) (?:\.[0-9]*)? | \t ) (?: [ ]*\t[ ]* | [ ]+ )
    (?P<name>[^\s;=]*) (?: [ \t]+ (?P<value>[^\t;]*) )?""",
    re.IGNORECASE | re.VERBOSE,
)
MAX_LINE_LENGTH = 16_384
FORMAT = "give a cookies.txt in Netscape format: domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value"


class SavedCookie(NamedTuple):
    domain: str
    subdomains: bool
    path: str
    secure: bool
    expires: int | None  # None for a session cookie.
    name: str
    value: str
    http_only: bool

    def is_for(self, hostname: str) -> bool:
        return hostname == self.domain or (self.subdomains and hostname.endswith("." + self.domain))

    def __repr__(self) -> str:
        return f"<cookie {self.name} for {self.domain}>"


def read_cookies(path: Path) -> tuple[SavedCookie, ...]:
    cookies = []
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", read_text(path, "--cookies"))), 1):
        http_only = line.lower().startswith(HTTP_ONLY)
        if not line or (line.startswith("#") and not http_only):
            continue
        try:
            cookies.append(read_cookie(line[len(HTTP_ONLY) :] if http_only else line, http_only))
        except ValueError:
            found = "JSON" if line.startswith(("[", "{")) else "not a cookie"
            raise UsageError(f"line {number} of the --cookies file {path} is {found}: {FORMAT}") from None
    return tuple(cookies)


def read_cookie(line: str, http_only: bool) -> SavedCookie:
    line = re.sub(" {2,}", " ", line)
    if (
        len(line) > MAX_LINE_LENGTH
        or re.search(r"[\x00-\x08\x0a-\x1f\x7f]", line)
        or not (found := LINE.fullmatch(line))
    ):
        raise ValueError
    domain = found["domain"].removeprefix(".")
    expires = int(found["expires"] or 0)
    return SavedCookie(
        domain=URL(
            f"http://[{domain}]" if domain.count(":") > 1 and "[" not in domain else f"http://{domain}"
        ).hostname,
        subdomains=found["subdomains"].lower() == "true",
        path=found["path"],
        secure=found["secure"].lower() == "true",
        expires=expires if expires > 0 else None,
        name=found["name"],
        value=found["value"] or "",
        http_only=http_only,
    )
