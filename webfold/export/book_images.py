"""Images that are fit to go inside a book: of a type that every reader draws, and with nothing that runs or fetches."""

import io
import re

from lxml import etree
from PIL import Image

from webfold.export.artwork import RASTER_FORMATS, UNREADABLE, as_png
from webfold.extract.document import Element
from webfold.limits import MAX_CONVERTED_PIXELS
from webfold.packing import digest
from webfold.store.finished import MediaFile

SVG, XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
SVG_PARSER = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
DRAWING = re.compile(
    re.escape(SVG) + "(?:svg|g|a|defs|symbol|use|switch|title|desc|style|image|path|rect|circle|ellipse|line|polyline|"
    r"polygon|text|tspan|textPath|marker|pattern|clipPath|mask|linearGradient|radialGradient|stop|filter|fe[A-Z]\w+)"
)
EMBEDDED = r"#|data:(?:image/(?:png|jpeg|gif|webp)|font/|application/(?:x-)?font)"
# A backslash could spell either of the others.
FETCHING_CSS = re.compile(
    rf"""@import[^;]*;?|(?:url|src|image-set)\((?!\s*["']?(?:{EMBEDDED}))[^)]*\)?|\\""", re.IGNORECASE
)


def book_image(data: bytes, formats: tuple[str, ...]) -> MediaFile | None:
    """The image as SVG or in one of Pillow's `formats`, whatever its server called it. None if it cannot be read."""
    name = digest(data).hex()
    try:
        with Image.open(io.BytesIO(data), formats=RASTER_FORMATS) as image:
            kind = "JPEG" if image.format == "MPO" else str(image.format)
            if kind in formats:
                return MediaFile(f"{name}.{kind.lower()}", f"image/{kind.lower()}", data)
            if image.width * image.height > MAX_CONVERTED_PIXELS:
                return None
            return MediaFile(f"{name}.png", "image/png", as_png(image.convert("RGBA")))
    except UNREADABLE:
        drawing = still_svg(data)
        return MediaFile(f"{name}.svg", "image/svg+xml", drawing) if drawing else None


def still_svg(data: bytes) -> bytes | None:
    """Only the drawing. A reader can open an SVG file as a page of its own, and would then run its scripts."""
    try:
        root = etree.fromstring(data.lstrip(), SVG_PARSER)
    except etree.XMLSyntaxError:
        return None
    if root.tag != f"{SVG}svg":
        return None
    unwanted = {str(element.tag) for element in root.iter(etree.Element) if not DRAWING.fullmatch(str(element.tag))}
    etree.strip_elements(root, etree.Entity, *unwanted, with_tail=False)
    for element in root.iter():
        calm(element)
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="utf-8")


def calm(element: Element) -> None:
    if element.tag == f"{SVG}a":
        element.tag = f"{SVG}g"
        for name in ("href", "target", f"{XLINK}href", f"{XLINK}title"):
            element.attrib.pop(name, "")
    elif element.tag == f"{SVG}stop":
        element.set("offset", element.get("offset", "0"))  # Browsers assume it, and EPUB demands it.
    elif element.tag == f"{SVG}style":
        css = "".join(map(str, element.itertext()))
        del element[:]
        element.text = without_fetches(css)
    for name, value in element.items():
        if name in ("href", f"{XLINK}href"):
            keep = bool(re.match(EMBEDDED, value))
        else:
            keep = name == XML_SPACE or not name.lower().startswith(("on", "{"))
        if keep:
            element.set(name, without_fetches(value))
        else:
            del element.attrib[name]


def without_fetches(css: str) -> str:
    return FETCHING_CSS.sub(" ", css)
