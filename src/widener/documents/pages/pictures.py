"""A picture inside a document: removed, masked by OCR or kept, and never with its metadata."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from widener.documents.edits import Area, Drawing, Edits, Page, Painted
from widener.documents.pages import ocr
from widener.documents.pages.canvas import Canvas, marked_space
from widener.documents.pages.layout import traced_words
from widener.files.source import Source

MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_WIDEST = 480  # pixels of a marked space; the document scales it to the picture's place


class NoPicture(Exception):
    """The bytes are damaged, too large, or a drawing (EMF, SVG), which holds its text as text."""


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of metadata, and of sizes that we check
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            yield image
    except Image.DecompressionBombError:
        raise NoPicture(f"over {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise NoPicture("no picture") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise NoPicture(str(error)) from None


def pixels(image: Image.Image) -> Image.Image:
    """What is seen of it on white paper, the right way up, and nothing else."""
    if image.width * image.height > MAX_PIXELS:
        raise NoPicture(f"over {MAX_PIXELS:,} pixels")
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # converting would clip it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    paper = Image.new("RGB", image.size, "white")
    seen = image.convert("RGBA" if image.has_transparency_data else "RGB")
    paper.paste(seen, mask=seen if seen.mode == "RGBA" else None)
    return paper


def released(data: bytes, source: Source, id: str, edits: Edits) -> tuple[bytes, str]:
    """What stands in a picture's place, and its type: png or jpeg. `id` starts as the source's."""
    mode, is_photograph = source.options.pictures, data.startswith(b"\xff\xd8")
    place, told = "/".join(id.rsplit("#", 1)), ""

    def paint(drawing: Drawing) -> Painted:
        nonlocal told
        size, told = (240, 160), "a picture, removed"
        try:
            with opened(data) as original:
                size = original.size
                image = pixels(original) if mode != "remove" or drawing.given_back else None
        except NoPicture:
            image, told = None, "a drawing that cannot be masked, removed"
        if image is None:
            return Painted(_space(size), [], [Area(0, 0, 1, 1)])
        told = "a picture, masked by OCR" if mode == "read" else "a picture, kept unread"
        traced = traced_words(ocr.read(image) if mode == "read" else [])
        painted = Canvas(image).paint(traced, edits.to(traced.text), drawing)
        return painted._replace(masks=[(area, None) for area, _ in painted.masks])

    if not (painted := edits.paint(Page(id, source.name, None, paint))):
        return b"", "png"
    edits.omit(place, told)
    kind = "jpeg" if is_photograph and not painted.removed else "png"
    painted.image.save(out := io.BytesIO(), kind, quality=92)
    return out.getvalue(), kind


@cache
def space() -> bytes:
    """A PNG file to stand for a picture whose size is not known."""
    _space((120, 40)).save(out := io.BytesIO(), "png")
    return out.getvalue()


def _space(size: tuple[int, int]) -> Image.Image:
    scale = min(1, _WIDEST / max(size))
    width, height = (max(1, round(side * scale)) for side in size)
    return marked_space((width, height), "Picture removed")
