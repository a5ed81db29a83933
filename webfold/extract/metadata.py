"""What a page says about itself: in JSON-LD, Open Graph and meta tags, and failing those beside its title heading."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from webfold.extract.dates import iso_date
from webfold.extract.document import Element
from webfold.extract.linked_data import LinkedData
from webfold.extract.masthead import LONGEST_VALUE, Masthead, clean_line
from webfold.extract.title_candidates import styled_titles
from webfold.extract.titles import comparable, split_title

AUTHOR_TAGS = ("author", "article:author", "citation_author", "dc.creator", "dcterms.creator", "parsely-author")
DATE_TAGS = (
    *("article:published_time", "og:published_time", "datepublished", "citation_publication_date", "citation_date"),
    *("dcterms.issued", "dc.date.issued", "dcterms.created", "dc.date", "date", "pubdate", "publish_date"),
)
DESCRIPTION_TAGS = ("description", "og:description", "twitter:description")
PLACEHOLDERS = ("", "undefined", "null", "None")
ENTITY = re.compile(r"&#?\w+;")
HOST = re.compile(r"//(?:[^/@]*@)?([^/:?#]+)")
LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:-[a-zA-Z0-9]{1,8})*(?![\w-])")


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str | None = None
    byline: str | None = None
    site_name: str | None = None
    excerpt: str | None = None
    lang: str | None = None
    published: str | None = None
    extra: dict[str, str] = field(default_factory=dict)


def read_metadata(root: Element, url: str) -> Metadata:
    """Each value is one line of text. The tree is left as it is."""
    tags, linked = meta_tags(root), LinkedData(root)
    masthead = Masthead(root)
    site_names = [
        *filter(None, map(_clean, (tags.get("og:site_name"), *linked.site_names(), tags.get("application-name"))))
    ]
    title, cut_off = _title(root, tags, linked, masthead.headings, site_names + masthead.site_names, url)
    dates = (linked.text("datePublished"), *map(tags.get, DATE_TAGS), linked.text("dateCreated"))
    return Metadata(
        title=title,
        byline=_names(linked.names("author"))
        or _first(_names([tags[tag]]) for tag in AUTHOR_TAGS if tag in tags)
        or masthead.byline(),
        site_name=site_names[0] if site_names else cut_off,
        excerpt=_first(map(_clean, (*map(tags.get, DESCRIPTION_TAGS), linked.text("description"))))
        or masthead.excerpt(),
        lang=_language(
            root.get("lang"),
            root.get("xml:lang"),
            tags.get("content-language"),
            linked.text("inLanguage"),
            tags.get("og:locale"),
        ),
        published=_first(iso_date(_clean(text)) for text in dates if text) or masthead.date(),
        extra={
            _clean(name): text
            for name, value in tags.items()
            if (name in ("description", "keywords") or name.startswith("og:")) and (text := _clean(value))
        },
    )


def meta_tags(root: Element) -> dict[str, str]:
    """The first value of each meta tag, as written, by its name in lower case."""
    tags: dict[str, str] = {}
    for meta in root.iter("meta"):
        get = meta.get
        if content := get("content"):
            for name in filter(None, (get("property"), get("name") or get("http-equiv"))):
                tags.setdefault(name.strip().lower(), content)
            if get("itemprop") == "datePublished":
                tags.setdefault("datepublished", content)
    return tags


def _title(
    root: Element, tags: dict[str, str], linked: LinkedData, headings: list[str], site_names: list[str], url: str
) -> tuple[str | None, str | None]:
    """Of the titles that the page declares, one that a heading bears out, or else the first. Then the site's name."""
    element = next((title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None), None)
    written = (
        linked.text("headline"),
        tags.get("og:title"),
        None if element is None else element.text,
        tags.get("twitter:title"),
    )
    headings = headings or [*filter(None, map(clean_line, styled_titles(root, written[2])))]
    host = match[1].removeprefix("www.") if (match := HOST.search(url)) else ""
    known = [*site_names, host, *host.split(".")[:-1]]
    splits = [split_title(text, headings, known) for text in dict.fromkeys(map(_clean, written)) if text]
    titles, sites = [title for title, _ in splits], set(map(comparable, site_names))
    shown = set(map(comparable, headings))
    own = [title for title in (*titles, *headings[:1]) if comparable(title) not in sites]
    best = _first(title for title in own if title in titles and comparable(title) in shown) or _first(
        (*own, *titles, *headings)
    )
    return best, _first(site for _, site in splits)


def _names(values: Iterable[str]) -> str | None:
    names = (_clean(value).removeprefix("By ").removeprefix("by ") for value in values)
    return ", ".join(dict.fromkeys(name for name in names if name not in PLACEHOLDERS and "://" not in name)) or None


def _language(*declared: str | None) -> str | None:
    matches = (LANGUAGE.match(text.strip().replace("_", "-")) for text in declared if text)
    return _first(match[0] for match in matches if match)


def _clean(value: str | None) -> str:
    """A declared value as one line. Many are escaped once too often."""
    if value and ENTITY.search(value):
        from html import unescape

        value = unescape(value[:LONGEST_VALUE])
    return clean_line(value) if value else ""


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
