"""Images for the output: each URL is fetched once, and a failure leaves the image remote."""

import asyncio
import re
from pathlib import Path
from urllib.parse import unquote

from webfold import urls
from webfold.crawl.fetcher import conditions, header
from webfold.crawl.robots import Robots
from webfold.limits import MEGABYTE
from webfold.reasons import Failure, Reason, Refusal
from webfold.store.media import Media, MediaAnswer

# The bytes decide, since servers mislabel images and send error pages in their place.
SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftypavi[fs]",
    "bmp": rb"BM....\0\0",
    "x-icon": rb"\0\0\x01\0",
    "svg+xml": rb"(?!.*<html).*<svg[\s>]",
}


class Images:
    def __init__(self, robots: Robots) -> None:
        self.robots, self.run = robots, robots.fetcher.run
        self.media = Media(self.run.store, self.run.freshness.ignore_before)
        self.max_bytes = int(self.run.options.max_image_mb * MEGABYTE)
        self.loading: dict[str, asyncio.Task[MediaAnswer]] = {}

    async def name_of(self, url: str, page: str) -> str | None:
        """The stored file's name, or None where the image stays remote."""
        if not url.startswith(("http://", "https://", "file:")):
            return None
        answer = self.media.get(url)
        if url not in self.loading and not (answer and self.holds(answer)):
            self.loading[url] = self.run.spawn(self.load(answer or MediaAnswer(url, 0)))
        if url in self.loading:
            answer = await self.loading[url]
        assert answer
        if answer.reason and not answer.name:
            self.run.publication.note_problem(Failure(url, answer.reason, answer.detail, page))
        return answer.name

    def holds(self, answer: MediaAnswer) -> bool:
        freshness = self.run.freshness
        if answer.asked == freshness.started or (answer.name and self.run.job.spider == "stored"):
            return True
        return answer.asked >= freshness.stale_before and bool(answer.name or answer.detail.startswith("HTTP 4"))

    async def load(self, earlier: MediaAnswer) -> MediaAnswer:
        answer = earlier._replace(asked=self.run.freshness.started, reason=None, detail="")
        try:
            answer = await self.read_file(answer) if answer.url.startswith("file:") else await self.fetch(answer)
        except Refusal as refusal:
            passing = refusal.reason.weight == "lost" and refusal.reason is not Reason.TOO_LARGE
            reason = Reason.IMAGE_FAILED if passing else Reason.IMAGE_SKIPPED
            detail = "over --max-image-mb" if refusal.reason is Reason.TOO_LARGE else str(refusal)
            answer = answer._replace(name=answer.name if passing else None, reason=reason, detail=detail)
        self.media.save(answer)
        self.run.commit_soon()
        del self.loading[answer.url]
        return answer

    async def fetch(self, kept: MediaAnswer) -> MediaAnswer:
        job = self.run.job
        if job.spider != "site" and not (job.options.fetch_images or (job.spider == "files" and job.options.images)):
            flag = "--fetch-images" if job.spider == "stored" else "--images download"
            raise Refusal(Reason.IMAGE_SKIPPED, f"not fetched without {flag}")
        headers = conditions(kept.etag, kept.last_modified) if kept.name and self.run.freshness.conditional else {}
        response = await self.robots.fetcher.follow(
            kept.url, {"Accept": "image/*", **headers}, self.check_robots, download_maxsize=self.max_bytes
        )
        if response.status == 304 and headers:
            return kept
        name = self.save(response.body)
        return kept._replace(
            name=name, etag=header(response, b"ETag"), last_modified=header(response, b"Last-Modified")
        )

    async def check_robots(self, url: str) -> None:
        if self.run.scope.is_internal(url):
            await self.robots.check(url)

    async def read_file(self, kept: MediaAnswer) -> MediaAnswer:
        """Only local HTML may name a local file, and only one inside its own folder."""
        from_root = kept.url.startswith(urls.SAVED_SITE_ROOT)
        if not self.run.job.seed.startswith("file:") or (urls.host(kept.url) and not from_root):
            raise Refusal(Reason.IMAGE_SKIPPED, "a local file")
        folder = Path.from_uri(self.run.job.seed)
        try:
            named = Path(unquote(re.split("[?#]", urls.path_and_query(kept.url))[0]))
            # A mirror's root-relative links mean its own folder.
            path = (folder / named.relative_to("/") if from_root else named).resolve()
            if not path.is_relative_to(folder) or not path.is_file():
                raise Refusal(Reason.IMAGE_SKIPPED, "no such file inside the folder")
            if path.stat().st_size > self.max_bytes:
                raise Refusal(Reason.TOO_LARGE)
            return kept._replace(name=self.save(path.read_bytes()))
        except (OSError, ValueError) as error:
            raise Refusal(Reason.IMAGE_SKIPPED, getattr(error, "strerror", None) or str(error)) from None

    def save(self, data: bytes) -> str:
        for subtype, signature in SIGNATURES.items():
            if re.match(signature, data[:4096], re.DOTALL):
                return self.media.save_file(data, subtype)
        raise Refusal(Reason.IMAGE_SKIPPED, "not an image")
