"""EPUB 3: a cover, the contents, and one chapter a page."""

import uuid
import zipfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from webfold.export import html
from webfold.export.artwork import cover_svg
from webfold.export.book import STYLESHEET, Book, provenance
from webfold.export.book_details import Details
from webfold.export.layout import Layout, lay_out
from webfold.export.names import MEDIA
from webfold.options import Options
from webfold.store.finished import FinishedSite, MediaFile

ROOT, PACKAGE, CONTENTS, COVER, COVER_IMAGE = "EPUB", "package.opf", "nav.xhtml", "cover.xhtml", f"{MEDIA}/cover.svg"
XHTML = "application/xhtml+xml"
CONTAINER = f"""<?xml version="1.0" encoding="UTF-8"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="{ROOT}/{PACKAGE}" media-type="application/oebps-package+xml"/></rootfiles>
</container>
"""
# A book on paper or e-ink cannot scroll sideways.
PAGED_STYLES = """
body { max-width: none; margin: 0; padding: 0 0.4em; font-family: inherit; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; }
table { display: table; overflow-wrap: anywhere; }
"""


class Archive:
    """The book's files, and the manifest's line for each."""

    def __init__(self, zip_file: zipfile.ZipFile) -> None:
        self.zip_file = zip_file
        self.manifest: list[str] = []

    def add(self, path: str, type: str, content: bytes | str | Iterable[str], properties: str = "") -> None:
        self.write(path, content)
        properties = properties and f' properties="{properties}"'
        self.manifest.append(f'<item id="{id_of(path)}" href="{path}" media-type="{type}"{properties}/>\n')

    def add_image(self, path: str, file: MediaFile) -> None:
        self.add(path, file.type, file.data)

    def write(self, path: str, content: bytes | str | Iterable[str]) -> None:
        if isinstance(content, bytes | str):
            self.zip_file.writestr(f"{ROOT}/{path}", content)
        else:
            with self.zip_file.open(f"{ROOT}/{path}", "w") as file:
                file.writelines(piece.encode() for piece in content)


def write(site: FinishedSite, path: Path, options: Options) -> None:
    details = Details.of(site, "epub", options)
    compression = zipfile.ZIP_STORED if options.no_compress else zipfile.ZIP_DEFLATED
    with lay_out(site) as layout, zipfile.ZipFile(path, "w", compression) as zip_file:
        zip_file.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        zip_file.writestr("META-INF/container.xml", CONTAINER)
        archive = Archive(zip_file)
        book = Book(layout, path_of, archive.add_image, ("PNG", "JPEG", "GIF"), options.images != "remote", xml=True)
        archive.add(STYLESHEET, "text/css", html.stylesheet() + PAGED_STYLES)
        add_cover(archive, details)
        archive.add(CONTENTS, XHTML, contents(book, details), "nav")
        for page_id, name, title in layout.pages():
            page = site.page(page_id)
            body = f"{book.body(page_id, name, title)}\n<footer>{provenance(page)}</footer>"
            text = html.document(title, body, lang=page.lang or details.language_tag, stylesheet_href=STYLESHEET)
            archive.add(path_of(page_id, name), XHTML, text, "mathml" if "<math " in body else "")
        archive.write(PACKAGE, package(layout, details, archive.manifest))


def path_of(page_id: int, name: str) -> str:
    """No reader shows these, and some stumble on any but the plainest names."""
    return f"page-{page_id}.xhtml"


def id_of(path: str) -> str:
    return path.replace("/", "-")


def add_cover(archive: Archive, details: Details) -> None:
    archive.add(COVER_IMAGE, "image/svg+xml", cover_svg(details.title, details.name, details.icon), "cover-image")
    body = f'<div class="cover"><img src="{COVER_IMAGE}" alt="{html.text(details.title)}"/></div>'
    archive.add(COVER, XHTML, html.document(details.title, body, lang=details.language_tag, stylesheet_href=STYLESHEET))


def contents(book: Book, details: Details) -> Iterator[str]:
    before, after = html.frame(details.title, lang=details.language_tag, stylesheet_href=STYLESHEET)
    opening = '<nav xmlns:epub="http://www.idpf.org/2007/ops" epub:type="toc" id="toc"><h1>Contents</h1>\n'
    return chain([before, opening], book.contents(CONTENTS), ["</nav>", after])


def package(layout: Layout, details: Details, manifest: list[str]) -> Iterator[str]:
    # The same site gives the same identifier, so a reader takes a later copy for an update.
    yield f"""<?xml version="1.0" encoding="UTF-8"?>
<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="book-id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="book-id">{uuid.uuid5(uuid.NAMESPACE_URL, layout.site.seed).urn}</dc:identifier>
<dc:title>{html.text(details.title)}</dc:title>
<dc:description>{html.text(details.description)}</dc:description>
<dc:language>{details.language_tag}</dc:language>
<dc:creator>{html.text(details.creator)}</dc:creator>
<dc:publisher>webfold</dc:publisher>
<dc:date>{details.date}</dc:date>
<meta property="dcterms:modified">{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}</meta>
<meta name="cover" content="{id_of(COVER_IMAGE)}"/>
</metadata>
<manifest>
"""
    yield from manifest
    yield "</manifest>\n<spine>\n"
    for path in chain([COVER, CONTENTS], (path_of(page_id, name) for page_id, name, _ in layout.pages())):
        yield f'<itemref idref="{id_of(path)}"/>\n'
    yield "</spine>\n</package>\n"
