"""Converts each page's content to Markdown in a worker, unless the store holds that conversion already."""

import asyncio
import contextlib
from collections import Counter, defaultdict

from scrapy.exceptions import DropItem

from webfold.conversion import Conversion, Recipe
from webfold.errors import PageError
from webfold.packing import digest
from webfold.pipelines.base import Item, Pipeline
from webfold.release import release_digest
from webfold.run import Work
from webfold.spiders import phases
from webfold.spiders.base import FoldingSpider
from webfold.worker import ByName

CHROME_BLOCKS = 100
convert_stored = ByName("webfold.convert", "convert_stored")
convert_chrome = ByName("webfold.convert", "convert_chrome")


class MarkdownPipeline(Pipeline):
    turn = phases.pages_converted

    def __init__(self, spider: FoldingSpider) -> None:
        super().__init__(spider)
        self.recipe = Recipe.of(self.run.options)
        self.chrome_pages: Counter[str] = Counter()
        self.chrome_homes: dict[str, tuple[int, int, Work]] = {}  # Page, place on it, and how to fold it again.

    async def process_item(self, item: Item) -> Item:
        run = self.run
        work = run.working[item["url"]]
        member = work.member
        recipe = self.recipe.for_pdf() if member.outline == b"" else self.recipe
        work.key = digest(member.body, repr((member.url, recipe, work.plan, release_digest())).encode())
        data = run.publication.cached_conversion(work.key) or await self.convert(work, recipe)
        work.conversion = Conversion.loads(data)
        run.unmatched.update(work.conversion.unmatched)
        self.note_chrome(work, work.conversion.shared_blocks)
        return item

    async def convert(self, work: Work, recipe: Recipe) -> bytes:
        run, html = self.run, self.run.answers.html(work.member.body)
        try:
            data: bytes = await run.pool.run_packed(convert_stored, html, work.member.url, recipe, work.plan)
        except PageError as error:
            raise DropItem(str(error), log_level="INFO") from error
        run.publication.cache_conversion(work.key, data)
        run.converted += 1
        return data

    def note_chrome(self, work: Work, keys: tuple[str, ...]) -> None:
        self.chrome_pages.update(set(keys))
        for place, key in enumerate(keys):
            if key not in self.chrome_homes or work.member.id < self.chrome_homes[key][0]:
                self.chrome_homes[key] = (work.member.id, place, Work(work.member, work.ahead, plan=work.plan))

    async def process_site(self) -> None:
        """Convert the commonest folded blocks, each on the first page that had it."""
        homes = self.chrome_homes
        keys = sorted(homes, key=lambda key: (-self.chrome_pages[key], homes[key][:2]))[:CHROME_BLOCKS]
        keys.sort(key=lambda key: homes[key][:2])
        by_page = defaultdict(list)
        for key in keys:
            by_page[homes[key][0]].append(key)
        found = await asyncio.gather(*(self.convert_blocks(homes[keys[0]][2], keys) for keys in by_page.values()))
        self.run.chrome = [(self.chrome_pages[key], draft) for drafts in found for key, draft in drafts.items()]

    async def convert_blocks(self, work: Work, keys: list[str]) -> dict[str, bytes]:
        html = self.run.answers.html(work.member.body)
        with contextlib.suppress(PageError):  # The page itself was converted, so nothing that was wanted is lost.
            drafts: dict[str, bytes]
            drafts = await self.run.pool.run_packed(convert_chrome, html, work.member.url, self.recipe, work.plan, keys)
            return drafts
        return {}
