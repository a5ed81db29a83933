"""Every option, declared once. Flags, spider arguments, Python keywords and the reference page derive from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from webfold import __version__, values
from webfold.errors import UsageError
from webfold.values import Reader

FORMATS = ("md", "json", "jsonl", "parquet", "text", "chunks", "sqlite", "zim", "epub")
SECRET_OPTIONS = ("header", "proxy")
COUNT, POSITIVE = values.whole_number(0), values.amount(zero=False)
PATHS, GLOBS = values.several(values.url_path, commas=True), values.several(values.text, commas=True)


def option(group: str, default: Any, read: Reader, metavar: str, help: str) -> Any:
    return field(default=default, metadata={"group": group, "read": read, "metavar": metavar, "help": help})


def switch(group: str, help: str) -> Any:
    return option(group, False, values.switch, "", help)


def choice(group: str, default: str | None, choices: tuple[str, ...], help: str) -> Any:
    return option(group, default, values.one_of(choices), "|".join(choices), help)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Options:
    """Checked options. Build them with `Options.read`."""

    out: str | None = option("output", None, values.text, "PATH", "where to write; its extension picks the format")
    format: str | None = choice("output", None, FORMATS, "the format, whatever the extension")
    single: bool = switch("output", "write one Markdown file instead of a folder")
    llms_txt: bool = switch("output", "add llms.txt and llms-full.txt to a folder")
    force: bool = switch("output", "go on even if over half of the output's pages would be removed")

    resume: bool = switch("later runs", "continue an unfinished run")
    refresh: bool = switch("later runs", "ask for every page again, and update those that changed")
    max_age: float | None = option(
        "later runs", None, values.duration, "AGE", "refresh only pages older than 90m, 24h, 7d"
    )
    rebuild: bool = switch("later runs", "fetch every page again, with no conditional requests")
    state: str | None = option("later runs", None, values.text, "FILE", "keep the store here, not beside the output")

    subdomains: bool = switch("scope", "also crawl the seed's subdomains")
    scope_prefix: str | None = option("scope", None, values.url_path, "PATH", "only paths that start with this")
    exclude: tuple[str, ...] = option("scope", (), PATHS, "PATH", "no paths that start with this")
    match: tuple[str, ...] = option("scope", (), GLOBS, "GLOB", "only URLs whose path and query match")
    skip: tuple[str, ...] = option("scope", (), GLOBS, "GLOB", "no URLs whose path and query match")
    follow_all: bool = switch("scope", "also follow log-out links and wiki edit, history and diff links")

    max_pages: int = option("caps", 0, COUNT, "N", "keep this many pages, the shallowest; 0 is no limit")
    max_depth: int = option("caps", 0, COUNT, "N", "go at most this many links from the seed; 0 is no limit")

    workers: int = option("limits", 4, values.whole_number(1, 256), "N", "requests at a time")
    delay: float = option("limits", 0, values.amount(zero=True), "SECONDS", "time between requests to a host")
    timeout: float = option("limits", 30, POSITIVE, "SECONDS", "time allowed for one request")
    max_page_mb: float = option("limits", 32, POSITIVE, "MB", "refuse larger pages")

    no_robots: bool = switch("discovery", "ignore robots.txt")
    sitemap: bool = switch("discovery", "also start from the site's sitemaps")
    pdfs: bool = switch("discovery", "read linked PDFs as pages")

    user_agent: str = option("access", f"webfold/{__version__}", values.header_text, "TEXT", "the User-Agent header")
    header: tuple[str, ...] = option(
        "access", (), values.headers, "'K: V'", "a header for the seed's origin, or @FILE with one a line"
    )
    cookies: str | None = option("access", None, values.text, "FILE", "cookies in Netscape format")
    proxy: str | None = option("access", None, values.text, "URL", "an HTTP proxy, or @FILE that holds its URL")
    insecure: bool = switch("access", "do not verify TLS certificates")
    http_cache: str | None = option("access", None, values.text, "DIR", "keep responses here and reuse them for a day")

    render: str = choice("browser", "auto", ("auto", "on", "off"), "use a browser; auto only for pages that need one")
    wait_for: str | None = option("browser", None, values.css, "CSS", "render, and wait until this element is there")
    scroll: bool = switch("browser", "render, and scroll to the end to load lazy content")
    chrome: str | None = option(
        "browser", None, values.text, "PATH", "the browser; else CHROME_BIN, else found on PATH"
    )

    no_fold: bool = switch("content", "learn no template: extract each page alone")
    extractor: str = choice(
        "content", "auto", ("auto", "readability"), "readability has readability-lxml pick the content"
    )
    select: str | None = option(
        "content", None, values.css, "CSS", "keep exactly these elements; body keeps everything"
    )
    drop: tuple[str, ...] = option("content", (), values.several(values.css), "CSS", "remove these elements")
    save_html: bool = switch("content", "keep each page's HTML in the output too")

    min: int = option("template", 3, values.whole_number(2), "N", "the fewest pages that a block of chrome is on")

    no_front_matter: bool = switch("markdown", "write no YAML front matter")
    title_heading: bool = switch("markdown", "open each page with its title as a heading")
    wrap: int = option("markdown", 0, COUNT, "N", "wrap prose at this column; 0 does not wrap")
    links: str = choice("markdown", "inline", ("inline", "reference"), "the style of links")
    images: str | None = choice(
        "markdown", None, ("remote", "download", "inline"), "what becomes of images (remote; ZIM and EPUB download)"
    )
    max_image_mb: float = option("markdown", 16, POSITIVE, "MB", "larger images stay remote")

    size: int = option("chunks", 4000, values.whole_number(1), "N", "the most characters in a chunk")
    overlap: int = option("chunks", 0, COUNT, "N", "characters repeated from the chunk before")

    title: str | None = option("book", None, values.text, "TEXT", "the book's title (the home page's)")
    description: str | None = option("book", None, values.text, "TEXT", "the book's description (the home page's)")
    language: str = option("book", "eng", values.text, "CODE", "the book's language, as an ISO 639-3 code")
    date: str | None = option("book", None, values.text, "YYYY-MM-DD", "the book's date (today)")
    icon: str | None = option("book", None, values.text, "FILE", "an image for the icon (built in)")
    no_compress: bool = switch("book", "do not compress the book")

    fetch_images: bool = switch("export", "fetch the images that the store lacks")

    @classmethod
    def read(cls, given: Mapping[str, object]) -> Self:
        """Options from flags, spider arguments or Python keywords. None stands for the default."""
        checked = {}
        for name, value in given.items():
            if name not in DECLARED:
                hint = values.suggestion(name.replace("-", "_"), list(DECLARED), cutoff=0)
                raise UsageError(f"unknown option {name!r}: {hint.strip()}")
            if value is not None:
                checked[name] = read_value(name, value)
        options = cls(**checked)
        options.check_combinations()
        return options

    def check_combinations(self) -> None:
        if self.rebuild and (self.refresh or self.max_age is not None):
            raise UsageError("--rebuild already fetches every page: leave out --refresh and --max-age")
        if self.render == "off" and (self.wait_for or self.scroll):
            raise UsageError("--wait-for and --scroll need the browser: leave out --render off")
        if self.select and self.extractor == "readability":
            raise UsageError("--select and --extractor readability both pick the content: give one of them")
        if self.overlap >= self.size:
            raise UsageError(f"--overlap must be less than --size ({self.size})")

    @property
    def refreshes(self) -> bool:
        return self.refresh or self.rebuild or self.max_age is not None

    @property
    def renders_all(self) -> bool:
        return self.render == "on" or self.scroll or bool(self.wait_for)

    @property
    def learns_template(self) -> bool:
        return not (self.no_fold or self.select or self.extractor == "readability")

    def of_groups(self, *groups: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name, spec in DECLARED.items() if spec.metadata["group"] in groups}

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {name: value for name, value in vars(self).items() if value != DECLARED[name].default}


DECLARED = {spec.name: spec for spec in fields(Options)}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def read_value(name: str, value: object) -> Any:
    try:
        return DECLARED[name].metadata["read"](value)
    except ValueError as error:
        shown = "value" if name in SECRET_OPTIONS else repr(value)
        raise UsageError(f"bad {flag(name)} {shown}: {error}") from None
