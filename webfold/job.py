"""What a user asked for, checked before the first request."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ada_url import URL

from webfold import urls
from webfold.crawl.access import Access
from webfold.crawl.chrome import check_browser
from webfold.destination import PACKS, Destination, choose_destination
from webfold.errors import StoreError, UsageError
from webfold.export import publish
from webfold.options import Options
from webfold.store.database import Store, store_in
from webfold.store.finished import FinishedSite

# Each of these decides what a page's content is, so giving one sets the others aside.
CONTENT_PICKERS = {"select", "no_fold", "extractor"}


@dataclass(frozen=True)
class Job:
    spider: str  # "site", "files" or "stored".
    seed: str  # A URL, which for a folder of files is a `file:` one.
    options: Options
    destination: Destination | None = None  # None where the pages go only to `use`, a feed or a caller.
    access: Access = field(default_factory=Access)
    source: Path | None = None  # The folder or store that is read instead of a site.
    use: Callable[[FinishedSite], None] | None = None
    one_page: bool = False  # Read the seed alone, wherever it redirects to.
    takes_text: bool = False  # Where that one is Markdown or text, end with a PlainTextError that holds it.
    one_file: Path | None = None  # Read this alone of the folder's files.

    def __post_init__(self) -> None:
        check_browser(self.options)

    @classmethod
    def for_site(cls, seed: object, options: Options, default: str | None = None, **details: Any) -> Self:
        """`default` is the format to write when the options name no output; None writes nothing."""
        url = read_seed(seed)
        address = urls.split_fragment(urls.without_password(url.href, count=1))[0]
        destination = destination_for(options, name_for_host(url.host), default)
        return cls("site", address, options, destination, Access.read(options, url), **details)

    @classmethod
    def for_files(cls, folder: Path, options: Options, default: str | None = None, **details: Any) -> Self:
        if not folder.is_dir():
            mend = "use `webfold read` for one file" if folder.exists() else "check the path"
            raise UsageError(f"{folder} is not a folder: {mend}")
        seed = folder.resolve().as_uri().removesuffix("/") + "/"
        destination = destination_for(options, folder.resolve().name + "-md", default)
        return cls("files", seed, options, destination, Access.read(options), folder, **details)

    @classmethod
    def for_store(cls, path: Path, given: dict[str, Any], *, inherit: bool = True) -> Self:
        """An export takes the crawl's options, but for those that are given."""
        store = store_in(path)
        with Store(store) as source:
            seed, crawled_with = source.recall("seed"), source.recall("options")
        if not seed:
            raise StoreError(f"{store} holds no page yet: run its crawl again")
        replaced = CONTENT_PICKERS if CONTENT_PICKERS & set(given) else set()
        if not inherit:
            replaced = set(Options().of_groups("content", "template", "markdown"))
        options = Options.read({name: value for name, value in crawled_with.items() if name not in replaced} | given)
        destination = destination_for(options, name_for_host(urls.host(seed)) or "export", "folder")
        return cls("stored", seed, options, destination, Access.read(options), store)

    @property
    def store_path(self) -> Path | None:
        """None where the store is scratch. An export works on a copy, so that it changes nothing in its source."""
        if self.spider == "stored":
            return None
        if self.destination:
            return self.destination.store_path(self.options)
        return Path(self.options.state).expanduser() if self.options.state else None

    @property
    def keeps_store(self) -> bool:
        return self.destination.keeps_store(self.options) if self.destination else bool(self.options.state)

    @property
    def is_pack(self) -> bool:
        return self.destination is not None and self.destination.format in PACKS

    @property
    def starts_fresh(self) -> bool:
        if self.spider != "site":
            return self.spider == "files"
        return not (self.is_pack or self.options.resume or self.options.refreshes)

    @property
    def images(self) -> str:
        return self.destination.images(self.options) if self.destination else self.options.images or "remote"


def read_seed(seed: object) -> URL:
    given = str(seed or "").strip()
    try:
        url = URL(given if re.match(r"[a-z][a-z0-9+.-]*:(//|(?!\d+(/|$))[^@]*$)", given, re.I) else "https://" + given)
    except ValueError:
        url = None
    if not url or url.protocol not in ("http:", "https:") or given.startswith(("/", ".", "~")):
        raise UsageError(
            f"bad seed {urls.without_password(given).rpartition('@')[2]!r}: give an http or https URL, such as "
            "https://example.com/docs/ (`webfold batch` converts local files)"
        )
    return url


def name_for_host(host: str) -> str:
    return re.sub(r"[^\w.-]+", "_", host).strip("_")


def destination_for(options: Options, name: str, default: str | None) -> Destination | None:
    if default is None and not options.out:
        if options.images == "download":
            raise UsageError("--images download needs an output to put them beside: give one, or use --images inline")
        return None
    destination = choose_destination(options, name, default or "folder")
    if options.state and destination.format == "sqlite":
        raise UsageError("a SQLite pack is its own store: leave out --state")
    if destination.path and options.state and Path(options.state).resolve() == destination.path.resolve():
        raise UsageError("--state and the output are the same file: give them different paths")
    publish.check(destination, options)
    return destination
