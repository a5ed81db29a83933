"""Points each page's links and images at their targets, which makes the item a finished record."""

import asyncio

from webfold.crawl.images import Images
from webfold.export.media import data_uri
from webfold.packing import unpack
from webfold.pipelines.base import Item, Pipeline
from webfold.spiders.base import FoldingSpider
from webfold.store.finished import FinishedSite


class RewirePipeline(Pipeline):
    """A record's links are absolute. Formats that hold the whole site substitute their own, from the same draft."""

    def __init__(self, spider: FoldingSpider) -> None:
        super().__init__(spider)
        self.images = Images(spider.robots)
        self.site = FinishedSite(self.run.store)

    async def process_item(self, item: Item) -> Item:
        run = self.run
        work = run.working[item["url"]]
        member, conversion = work.member, work.conversion
        assert conversion
        sources = await self.local_sources([url for _, url in conversion.draft.images], member.url)
        page = conversion.to_page(
            member.url,
            run.options,
            image=(lambda url: sources.get(url, url)) if sources else None,
            is_internal=run.scope.is_internal,
            aliases=run.members.aliases(member),
            source=member.source,
            fetched=member.fetched,
            depth=member.depth,
            status_code=member.status,
            rendered=bool(member.rendered),
            html=unpack(run.answers.html(member.body)).decode() if run.options.save_html else None,
        )
        item.update(page.to_dict())
        return item

    async def local_sources(self, urls: list[str], page: str) -> dict[str, str]:
        job = self.run.job
        if job.images == "remote" or not urls:
            return {}
        urls = list(dict.fromkeys(urls))
        names = await asyncio.gather(*(self.images.name_of(url, page) for url in urls))
        found = {url: name for url, name in zip(urls, names, strict=True) if name}
        if job.images == "inline":
            return {url: data_uri(self.site.media_file(name)) for url, name in found.items()}
        return {url: "media/" + name for url, name in found.items()}
