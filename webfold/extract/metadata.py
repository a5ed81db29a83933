"""What a page says about itself."""

from dataclasses import dataclass, field

from webfold.extract.document import Element
from webfold.terminal import one_line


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
    tags = {
        (meta.get("property") or meta.get("name") or "").lower(): _clean(meta.get("content"))
        for meta in root.iter("meta")
    }
    return Metadata(
        title=tags.get("og:title") or _clean(root.findtext(".//title")),
        byline=tags.get("author"),
        site_name=tags.get("og:site_name"),
        excerpt=tags.get("description"),
        lang=_clean(root.get("lang")),
        extra={k: v for k, v in tags.items() if v and (k in ("description", "keywords") or k.startswith("og:"))},
    )


def _clean(text: str | None) -> str | None:
    return " ".join(one_line(text or "").split()) or None


def meta_tags(root: Element) -> dict[str, str]:
    return {(meta.get("property") or meta.get("name") or "").lower(): meta.get("content", "") for meta in root.iter("meta")}
