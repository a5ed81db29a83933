"""A folder with one Markdown file a page, linked to each other."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from webfold.export import llms
from webfold.export.layout import Layout, scratch_database
from webfold.export.manifest import PAGE, Update, updating
from webfold.export.media import data_uri
from webfold.export.names import CHROME, MEDIA, SUMMARY, relative, to_top
from webfold.export.prose import contents_list, link_numbers, place_of
from webfold.markdown.draft import Draft
from webfold.options import Options
from webfold.page import Page
from webfold.store.finished import FinishedSite
from webfold.terminal import counted

KNOWN_FIELDS = ("byline", "site_name", "published", "lang")
NEEDS_ESCAPE = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]')
FETCHED = re.compile(rb'\A(---\n.*\n.*\n)fetched: ".*"\n')


def front_matter(page: Page) -> str:
    """YAML between `---` lines, and a blank line. Every string is quoted, so none can be read as anything else."""
    known = "".join(f"{name}: {quoted(value)}\n" for name in KNOWN_FIELDS if (value := getattr(page, name)))
    return (
        f"---\ntitle: {quoted(page.title or '')}\nurl: {quoted(page.url)}\nfetched: {quoted(page.fetched)}\n"
        f"word_count: {page.word_count}\nreading_time: {page.reading_time}\n{known}---\n\n"
    )


def quoted(text: str) -> str:
    escaped = NEEDS_ESCAPE.sub(lambda c: "\\" + c[0] if c[0] in '"\\' else f"\\u{ord(c[0]):04x}", text)
    return f'"{escaped}"'


def as_saved(html: str) -> bytes:
    """UTF-8, with a byte-order mark where a browser would otherwise read the page in another encoding."""
    from w3lib.encoding import html_body_declared_encoding

    return html.encode("utf-8" if html.isascii() or html_body_declared_encoding(html) == "utf-8" else "utf-8-sig")


def write(site: FinishedSite, path: Path, options: Options) -> None:
    with scratch_database() as db, updating(path, db) as update:
        extensions = (".md", ".html") if options.save_html else (".md",)
        Folder(Layout(site, db, partial(update.available, extensions=extensions)), update, options).stage()
        if site.complete and not options.force:
            update.refuse_to_lose_most_pages()
        update.commit(lambda url: site.complete or site.is_settled(url))


class Folder:
    def __init__(self, layout: Layout, update: Update, options: Options) -> None:
        self.site, self.layout, self.update, self.options = layout.site, layout, update, options

    def stage(self) -> None:
        for page_id, name, _ in self.layout.pages():
            self._stage_page(page_id, name)
        self.update.put_text(self._spare_name(SUMMARY), self._summary())
        self.update.put_text(self._spare_name(CHROME), self._chrome())
        if self.options.llms_txt:
            self.update.put_text(self.update.free_name("llms", ".txt"), llms.index(self.layout))
            full = llms.full_text(self.layout, partial(self._image, source="llms-full"), self._place("llms-full"))
            self.update.put_text(self.update.free_name("llms-full", ".txt"), full)

    def _spare_name(self, name: str) -> str:
        while not self.layout.claim((file := self.update.free_name(name, ".md")).removesuffix(".md")):
            name += "_"
        return file

    def _stage_page(self, page_id: int, name: str) -> None:
        page = self.site.page(page_id)
        markdown = self.site.draft(page_id).render(
            link=partial(self._link, source=name),
            image=partial(self._image, source=name),
            anchor=self.layout.anchors_to_write(page_id),
            heading_slugs=True,
            references=link_numbers(self.options),
            place=self._place(name),
        )
        text = markdown if self.options.no_front_matter else front_matter(page) + markdown
        self.update.put(f"{name}.md", text.encode(), PAGE, page.url, essence=partial(FETCHED.sub, rb"\1"))
        if self.options.save_html and page.html is not None:
            self.update.put(f"{name}.html", as_saved(page.html), url=page.url)

    def _place(self, name: str) -> str:
        return place_of(self.site, f"{self.update.root}{name}.md")

    def _link(self, url: str, source: str) -> str:
        if not (landing := self.layout.landing(url)):
            return url
        _, name, _, fragment = landing
        return fragment if fragment and name == source else f"{relative(name, source)}.md{fragment}"

    def _image(self, url: str, source: str) -> str:
        if self.options.images not in ("download", "inline") or not (name := self.site.media_name(url)):
            return url
        if self.options.images == "inline":
            return data_uri(self.site.media_file(name))
        stem, dot, extension = name.partition(".")
        if not self.update.is_wanted(file := self.update.free_name(f"{MEDIA}/{stem}", dot + extension)):
            self.update.put(file, self.site.media_file(name).data)
        return to_top(source) + file

    def _summary(self) -> Iterator[str]:
        yield "# Summary\n\n"
        yield from contents_list(self.layout, lambda name: f"{name}.md")

    def _chrome(self) -> Iterator[str]:
        yield "# Site chrome\n\n"
        numbers, empty = link_numbers(self.options), True
        for draft, pages in self.site.chrome():
            if markdown := self._render_chrome(draft, numbers):
                if empty:
                    yield "These blocks repeat across the site, so they were folded out of its pages.\n"
                yield f"\n## On {counted(pages, 'page')}\n\n{markdown}"
                empty = False
        if empty:
            yield "No block was folded out of the pages.\n"

    def _render_chrome(self, draft: Draft, numbers: dict[str, int] | None) -> str:
        link, image = partial(self._link, source=CHROME), partial(self._image, source=CHROME)
        return draft.render(link=link, image=image, demote=2, references=numbers, place=self._place(CHROME))
