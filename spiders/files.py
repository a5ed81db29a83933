"""The spider that reads a folder of saved HTML."""

import asyncio
from collections import deque
from pathlib import Path
from typing import Any
from urllib.parse import quote

from scrapy.settings import BaseSettings

from webfold import urls
from webfold.crawl.renderer import Renderer
from webfold.errors import CrawlError, PageError, UsageError
from webfold.extract.saved import SavedPage, html_files, read_saved
from webfold.job import Job
from webfold.limits import MEGABYTE
from webfold.options import Options
from webfold.page import timestamp
from webfold.reasons import Failure, Reason
from webfold.spiders.base import ITEMS_IN_FLIGHT, FoldingSpider
from webfold.store.answers import Answer


class FilesSpider(FoldingSpider):
    """`scrapy crawl files -a folder=DIR`, which is `webfold batch`."""

    name = "files"

    @classmethod
    def job_from(cls, arguments: dict[str, Any], settings: BaseSettings) -> Job:
        given = dict(arguments)
        if not (folder := given.pop("folder", None)):
            raise UsageError("no folder: give -a folder=DIR")
        return Job.for_files(Path(folder), Options.read(given), None if settings.getdict("FEEDS") else "folder")

    async def gather(self) -> None:
        run, job = self.run, self.run.job
        assert job.source
        run.frontier.clear()
        run.members.clear()
        self.renderer = Renderer(self.robots.fetcher) if job.options.renders_all else None
        output = job.destination.path if job.destination else None
        files = [job.one_file] if job.one_file else html_files(job.source, self.report, leave_out=output)
        if 0 < job.options.max_pages < len(files):
            run.outcome.notes.append(f"Only the first {job.options.max_pages:,} of {len(files):,} files were read.")
            del files[job.options.max_pages :]
        run.progress.queued = len(files)
        reading: deque[tuple[Path, asyncio.Task[SavedPage | PageError]]] = deque()
        for path in files:
            reading.append((path, run.spawn(self.read(path))))
            if len(reading) >= ITEMS_IN_FLIGHT:
                await self.admit(*reading.popleft())
        while reading:
            await self.admit(*reading.popleft())
        if self.renderer:
            await self.renderer.close()
        if not len(run.members):
            first = next(run.publication.failures(), None)
            cause = f"{first.url}: {first.detail}" if first else "it holds no .html, .htm or .xhtml file"
            if first and job.one_file:
                raise PageError(first.detail)
            raise CrawlError(f"no page was read from {job.source} ({cause}): give a folder of saved web pages")
        run.store.remember(surveyed=True)

    async def read(self, path: Path) -> SavedPage | PageError:
        options = self.run.options
        try:
            limit = int(options.max_page_mb * MEGABYTE)
            size = path.stat().st_size if path.is_file() else 0
            page = await self.run.pool.run(size, read_saved, path, limit, options.learns_template)
            if self.renderer and (folder := self.run.job.source):
                return await self.renderer.render_saved(path.relative_to(folder), page)
            return page
        except PageError as error:
            return error

    async def admit(self, path: Path, reading: asyncio.Task[SavedPage | PageError]) -> None:
        run, page = self.run, await reading
        run.progress.queued -= 1
        if isinstance(page, PageError):
            self.report(path, str(page))
            return
        assert run.job.source
        relative = path.relative_to(run.job.source)
        spellings = [quote(bytes(relative), safe) for safe in ("/!$&'()*+,;=:@[]", "/")]
        url = urls.resolve(run.job.seed, "./" + spellings[0]) or path.resolve().as_uri()
        answer = Answer(
            url, run.freshness.started, "", body=page.body, status=200, text_digest=page.body, fetched=timestamp()
        )
        run.answers.save_body(page.body, page.outline, page.html)
        run.answers.save(answer._replace(rendered=bool(self.renderer)))
        member = run.members.add(answer, len(relative.parts) - 1, None, run.reach, printable(path))
        run.members.add_address(url, member, exact=True)
        # A mirror's links may leave out `index.html` or `.html`, and start from its root or from the live site.
        for spelling in spellings:
            for short in (spelling, spelling.removesuffix("index.html"), spelling.removesuffix(".html")):
                for root in (run.job.seed, urls.SAVED_SITE_ROOT):
                    run.members.add_address(root + short.replace("%3F", "?"), member)
        if page.saved_from:
            run.members.add_address(page.saved_from, member)
        run.has_pages = True
        run.progress.done += 1
        run.commit_soon()

    def report(self, path: Path, detail: str) -> None:
        self.run.progress.failed += 1
        self.run.publication.note_problem(Failure(printable(path), Reason.UNREADABLE, detail, None))


def printable(path: Path) -> str:
    """A name that is not UTF-8 cannot go into JSON or SQLite as it is."""
    return bytes(path).decode(errors="replace")
