"""A book's icon and cover."""

import io
import textwrap
from base64 import b64encode
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from webfold.errors import UsageError
from webfold.export.html import text

INK, PAPER, SHADE = "#16395f", "#ffffff", "#9cc3ee"
# Pillow reads more, some of them by running other programs.
RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "ICO", "TIFF")
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError)
COVER_LINE_LENGTH, COVER_LINES = 20, 7


def read_icon(path: Path) -> Image.Image:
    try:
        with Image.open(path, formats=RASTER_FORMATS) as image:
            return ImageOps.exif_transpose(image).convert("RGBA")
    except UNREADABLE as error:
        cause = getattr(error, "strerror", None) or "it is not an image that webfold can read"
        raise UsageError(f"bad --icon {path} ({cause}): give a PNG, JPEG, GIF, WebP or ICO file") from None


def built_in_icon() -> Image.Image:
    """A sheet of paper with a folded corner."""
    image = Image.new("RGBA", (768, 768))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, 767, 767), 150, fill=INK)
    pen.polygon([(192, 128), (448, 128), (576, 256), (576, 640), (192, 640)], fill=PAPER)
    pen.polygon([(448, 128), (576, 256), (448, 256)], fill=SHADE)
    for top, right in ((336, 512), (432, 512), (528, 416)):
        pen.rectangle((256, top, right, top + 32), fill=INK)
    return image


def icon_png(path: Path | None, size: int) -> bytes:
    return as_png(ImageOps.pad(read_icon(path) if path else built_in_icon(), (size, size), Image.Resampling.LANCZOS))


def as_png(image: Image.Image) -> bytes:
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def cover_svg(title: str, subtitle: str, icon: Path | None) -> str:
    """SVG, so that the reader's own fonts draw the title in any script."""
    wide = any(ord(character) >= 0x2E80 for character in title)
    lines = textwrap.wrap(title, COVER_LINE_LENGTH // (2 if wide else 1), max_lines=COVER_LINES, placeholder="…")
    rows = "".join(
        f'<text x="600" y="{860 + 108 * number}" font-size="84" font-weight="bold">{text(line)}</text>'
        for number, line in enumerate(lines)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" version="1.1" '
        f'width="1200" height="1800" viewBox="0 0 1200 1800"><rect width="1200" height="1800" fill="{INK}"/>'
        '<image x="408" y="260" width="384" height="384" '
        f'xlink:href="data:image/png;base64,{b64encode(icon_png(icon, 384)).decode()}"/>'
        f'<g fill="{PAPER}" font-family="sans-serif" text-anchor="middle">{rows}'
        f'<text x="600" y="1660" font-size="44" fill="{SHADE}">{text(subtitle[:44])}</text></g></svg>'
    )
