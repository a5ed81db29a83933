"""The user's credentials: read and checked before the first request, and never stored or shown."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from ada_url import URL

from webfold.errors import UsageError
from webfold.options import Options
from webfold.textfiles import read_lines

HEADER = re.compile(r"([-!#$%&'*+.^_`|~0-9A-Za-z]+)\s*:\s*([^\x00-\x08\x0a-\x1f\x7f]*)")


@dataclass(frozen=True, repr=False)
class Access:
    headers: dict[str, str] = field(default_factory=dict)
    from_url: bool = False  # Whether the seed was given with a user and password.

    @classmethod
    def read(cls, options: Options, seed: URL | None = None) -> Self:
        headers = {}
        if seed and (seed.username or seed.password):
            login = f"{unquote(seed.username)}:{unquote(seed.password)}"
            headers["Authorization"] = "Basic " + base64.b64encode(login.encode()).decode()
        for given in options.header:
            for line in read_lines(Path(given[1:]), "--header").values() if given.startswith("@") else [given]:
                if not (header := HEADER.fullmatch(line.strip())):
                    raise UsageError("bad --header: give 'Name: value' on one line, or @FILE with one such a line")
                headers[header[1].title()] = header[2]
        return cls(headers, from_url=bool(seed and (seed.username or seed.password)))

    @property
    def has_credentials(self) -> bool:
        return bool(self.headers)

    def fingerprint(self, salt: str) -> str:
        """Tells whether the credentials have changed. It is slow and short, so a store gives no way to guess them."""
        if not self.has_credentials:
            return ""
        return hashlib.scrypt(repr(sorted(self.headers.items())).encode(), salt=salt.encode(), n=2**13, r=8, p=1)[
            :4
        ].hex()
