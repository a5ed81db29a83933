"""Learns the site's template, then decides for each page what to fold away."""

import asyncio
import contextlib
from functools import partial
from itertools import batched

from webfold.errors import PageError
from webfold.extract.survey import outline_stored
from webfold.extract.template import Template, learn
from webfold.pipelines.base import Item, Pipeline
from webfold.spiders import phases
from webfold.spiders.base import ITEMS_IN_FLIGHT
from webfold.store.members import Member


class FoldPipeline(Pipeline):
    turn = phases.pages_gathered
    template: Template | None = None

    async def process_site(self) -> None:
        run = self.run
        if run.options.learns_template:
            run.progress.phase = "learning"
            if run.members.lack_outlines():
                lacking = (member for member in run.members if member.outline is None)
                for members in batched(lacking, ITEMS_IN_FLIGHT, strict=False):
                    await asyncio.gather(*map(self.make_outline, members))
            self.template = await run.in_thread(partial(learn, run.members.outlines, run.options.min))

    async def make_outline(self, member: Member) -> None:
        html = self.run.answers.html(member.body)
        with contextlib.suppress(PageError):  # Converting the page will fail in the same way, and report it.
            self.run.members.save_outline(member, await self.run.pool.run_packed(outline_stored, html))

    def process_item(self, item: Item) -> Item:
        self.run.adopt(asyncio.current_task())
        work = self.run.working[item["url"]]
        if self.template and work.member.outline:
            work.plan = self.template.plan(work.member.outline)
        return item
