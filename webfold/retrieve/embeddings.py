"""A client for an OpenAI-compatible `/embeddings` endpoint that the user runs."""

import http.client
import json
import math
import time
import urllib.error
import urllib.request
from array import array
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from webfold.errors import UsageError, WebfoldError
from webfold.limits import MEGABYTE
from webfold.terminal import one_line

BASE_URL, MODEL, API_KEY = "WEBFOLD_EMBED_BASE_URL", "WEBFOLD_EMBED_MODEL", "WEBFOLD_EMBED_API_KEY"
PAUSES = (0.25, 1, 4)
LONGEST_PAUSE = 60
TIMEOUT_SECONDS = 120
MAX_ANSWER_BYTES = 64 * MEGABYTE
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
MENDS = {
    **dict.fromkeys([401, 403], f"check {API_KEY}"),
    **dict.fromkeys([400, 422], f"check {MODEL}"),
    404: f"check {BASE_URL}, which usually ends in /v1, and {MODEL}",
}

type Vector = array[float]


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """The key and the user's text go only to the address that was given."""

    def redirect_request(self, *arguments: Any, **keywords: Any) -> None:
        return None


class Endpoint(NamedTuple):
    url: str
    model: str
    key: str

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Self:
        base, model, key = (environment.get(name, "").strip() for name in (BASE_URL, MODEL, API_KEY))
        if not base:
            raise UsageError(f"--semantic needs {BASE_URL}: set it to your server, such as http://127.0.0.1:8080/v1")
        try:
            parts = urlsplit(base)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and base.isascii()
        except ValueError:
            is_valid = False
        if not is_valid or "@" in parts.netloc:
            raise UsageError(f"bad {BASE_URL}: give a URL such as http://127.0.0.1:8080/v1, and any key in {API_KEY}")
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"bad {API_KEY}: give one line of ASCII")
        path = parts.path.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        return cls(parts._replace(path=path, fragment="").geturl(), model, key)

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """One vector of length 1 for each text."""
        body = json.dumps({"input": list(texts)} | ({"model": self.model} if self.model else {})).encode()
        answer = self._post(body)
        try:
            items = sorted(json.loads(answer)["data"], key=lambda item: item.get("index", 0))
            vectors = [_unit(item["embedding"]) for item in items]
            if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1:
                raise ValueError
        except ValueError, LookupError, TypeError, AttributeError, OverflowError:
            raise self._error(f"did not answer with one embedding a text: check {BASE_URL}") from None
        return vectors

    def _post(self, body: bytes) -> bytes:
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        is_local = urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")
        opener = urllib.request.build_opener(NoRedirects, urllib.request.ProxyHandler({} if is_local else None))
        pauses = list(PAUSES)
        while True:
            try:
                with opener.open(urllib.request.Request(self.url, body, headers), timeout=TIMEOUT_SECONDS) as response:
                    return bytes(response.read(MAX_ANSWER_BYTES))
            except urllib.error.HTTPError as error:
                with error:
                    if error.code not in PASSING_STATUSES or not pauses:
                        mend = MENDS.get(error.code, f"check the server and {BASE_URL}")
                        raise self._error(f"answered {error.code}{self._said(error)}: {mend}") from None
                    asked = error.headers.get("Retry-After", "")
                    pause = max(pauses.pop(0), min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else 0)
            except (OSError, http.client.HTTPException) as error:
                # A dropped connection may pass. A refused or silent one would only keep the user waiting.
                reason = getattr(error, "reason", error)
                if not isinstance(reason, ConnectionResetError | http.client.IncompleteRead) or not pauses:
                    raise self._error(f"cannot be reached ({reason}): start it, or check {BASE_URL}") from None
                pause = pauses.pop(0)
            time.sleep(pause)

    def _said(self, error: urllib.error.HTTPError) -> str:
        try:
            text = error.read(4000).decode(errors="replace")
        except OSError, http.client.HTTPException:
            return ""
        text = " ".join(one_line(text.replace(self.key, "***") if self.key else text).split())[:200]
        return f" ({text})" if text and not text.startswith("<") else ""

    def _error(self, what: str) -> WebfoldError:
        return WebfoldError(f"the embeddings server at {self.url.partition('?')[0]} {what}")


def _unit(numbers: list[float]) -> Vector:
    length = math.hypot(*numbers)
    if not numbers or not math.isfinite(length):
        raise ValueError
    return array("f", [number / (length or 1) for number in numbers])
