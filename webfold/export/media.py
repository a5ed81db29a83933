"""Downloaded images, as files and as `data:` URIs."""

from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from webfold.export.atomic import replacing
from webfold.export.names import MEDIA
from webfold.store.finished import FinishedSite, MediaFile


def data_uri(file: MediaFile) -> str:
    return f"data:{file.type};base64,{b64encode(file.data).decode()}"


def image_source(site: FinishedSite, url: str, mode: str | None) -> str:
    """What Markdown says for an image. One that was not downloaded keeps its URL."""
    if mode not in ("download", "inline") or not (name := site.media_name(url)):
        return url
    return data_uri(site.media_file(name)) if mode == "inline" else f"{MEDIA}/{name}"


def used_media(site: FinishedSite) -> Iterator[str]:
    """The name of each downloaded image that a page shows, once."""
    seen = set[str | None]([None])
    for page in site.pages():
        for image in page.images:
            if (name := site.media_name(image["url"])) not in seen and name:
                seen.add(name)
                yield name


def write_media_in(folder: Path, site: FinishedSite) -> None:
    """Fill the `media/` beside a single output file. A name is a digest, so a file that is there is already right."""
    for name in used_media(site):
        if not (path := folder / MEDIA / name).exists():
            with replacing(path) as written:
                written.write_bytes(site.media_file(name).data)
