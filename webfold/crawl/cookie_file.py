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
FORMAT = "give a cookies.txt in Netscape format: domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value"
FIELDS = {
    "domain": r"[^\s/@#?\"]+",
    "subdomains flag": "true|false",
    "path": "/.*",
    "secure flag": "true|false",
    "expiry": r"(-?[0-9]{1,20}(\.[0-9]*)?(e\+?[0-9]{1,2})?)?",
    "name": r"[^\x00-\x1f\x7f;=]*",
    "value": r"[^\x00-\x1f\x7f;]*",
}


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
        except ValueError as error:
            fault = "is JSON" if line.startswith(("[", "{")) else error
            raise UsageError(f"line {number} of the --cookies file {path} {fault}: {FORMAT}") from None
    return tuple(cookies)


def read_cookie(line: str, http_only: bool) -> SavedCookie:
    # An editor or a chat may have turned the tabs into spaces, and dropped the one before an empty value.
    fields = [field.strip(" ") for field in line.split("\t")] if line.count("\t") >= 5 else line.split(None, 6)
    fields += [""] * (len(fields) == 6)
    if len(fields) != len(FIELDS):
        raise ValueError("does not have seven fields with tabs between them")
    for (label, pattern), field in zip(FIELDS.items(), fields, strict=True):
        if not re.fullmatch(pattern, field, re.IGNORECASE):
            raise ValueError(f"has a bad {label}")
    domain, subdomains, path, secure, expiry, name, value = fields
    expires = int(float(expiry or 0))
    flags = subdomains.lower() == "true", path, secure.lower() == "true"
    return SavedCookie(hostname_of(domain), *flags, expires if expires > 0 else None, name, value, http_only)


def hostname_of(domain: str) -> str:
    is_bare_ipv6 = domain.count(":") > 1 and "[" not in domain
    try:
        return URL(f"http://[{domain}]" if is_bare_ipv6 else f"http://{domain.removeprefix('.')}").hostname
    except ValueError:
        raise ValueError("has a bad domain") from None
