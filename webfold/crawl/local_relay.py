"""Rendering saved HTML. The folder is shown to the browser as a site, since a `file:` page could read any file."""

import mimetypes
from pathlib import Path
from urllib.parse import quote, unquote

from scrapy.http import Response

from webfold import urls
from webfold.crawl.relay import Relay, Wanted
from webfold.limits import MEGABYTE

ORIGIN = "http://folder.webfold.localhost"


def local_url(relative: Path) -> str:
    return f"{ORIGIN}/{quote(bytes(relative))}"


def relative_again(html: bytes, relative: Path) -> bytes:
    """A script may have written the stand-in site's name into links."""
    return html.replace(f"{ORIGIN}/".encode(), b"../" * (len(relative.parts) - 1) or b"./")


class LocalRelay(Relay):
    async def answer(self, wanted: Wanted, *, is_top: bool) -> Response | None:
        # A saved page often tries to go back to its site. It is read where it stands.
        return None if is_top and not self.document else await super().answer(wanted, is_top=is_top)

    async def download(self, wanted: Wanted) -> Response:
        if urls.origin(wanted.url) != ORIGIN:
            return await super().download(wanted)
        folder = Path.from_uri(self.fetcher.run.job.seed)
        name = unquote(urls.path_and_query(wanted.url).partition("#")[0].partition("?")[0]).lstrip("/")
        try:
            path = (folder / name).resolve()
            is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if path.is_file() and not is_hidden and path.stat().st_size <= self.fetcher.options.max_page_mb * MEGABYTE:
                # Browsers save a script as `app.js.download`.
                kind = mimetypes.guess_file_type(name.removesuffix(".download"))[0] or "text/plain"
                return Response(wanted.url, 200, {"Content-Type": kind}, path.read_bytes())
        except OSError, ValueError:
            pass
        return Response(wanted.url, 404)
