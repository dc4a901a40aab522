"""A JPEG, PNG or TIFF file is a scan: each of its pages is read by OCR."""

import io
from collections.abc import Iterator
from functools import partial

from PIL import Image, ImageSequence, TiffImagePlugin

from widener.document import Document
from widener.documents.edits import Area, Drawing, Edit, Edits, Page, Painted, within
from widener.documents.pages import ocr, pictures
from widener.documents.pages.canvas import Canvas, marked_space
from widener.documents.pages.layout import paged, traced_words
from widener.documents.passages import Attached, Passage
from widener.documents.whole import content, damaged, document
from widener.errors import install_advice
from widener.files.findings import Facts, Item, Note
from widener.files.source import Source

_MAX_PAGES = 2_000


def _pages(source: Source) -> Iterator[tuple[Image.Image, Image.Image]]:
    """Each as it is stored, and as it is seen."""
    if not ocr.is_installed():
        raise source.error(None, f"reading a picture {install_advice('ocr')}")
    try:
        with pictures.opened(content(source)) as image:
            # The other frames of a JPEG are previews, and those of a PNG an animation.
            frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
            if getattr(image, "n_frames", 1) > _MAX_PAGES:
                raise source.error(None, f"over {_MAX_PAGES:,} pages. Split the file.")
            for frame in frames:
                yield frame, pictures.pixels(frame)
    except pictures.NoPicture as error:
        if str(error).startswith("over"):
            raise source.error(None, f"{error}. Scale the picture down.") from None
        raise damaged(source, error) from None


def read_scan(source: Source) -> Iterator[Item]:
    texts = [traced_words(ocr.read(image)).text for _, image in _pages(source)]
    text, spans = paged(texts)
    yield Facts({"pages": len(texts)})
    yield document(source, text, pages=spans)
    for number in (number for number, text in enumerate(texts, 1) if not text):
        yield Note("pictures with no text", f"{source.name}, page {number}")


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return (Passage(item) for item in read_scan(source) if isinstance(item, Document))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    if not (read := list(edits.of(source.name))):
        list(read_scan(source))  # an attachment that could not be read, which this says again
    ((whole, own),) = read
    out = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(stack := io.BytesIO()) as tiff:
        for number, (stored, image) in enumerate(_pages(source), 1):
            start, end = (whole.pages or ())[number - 1]
            text = whole.text[start:end]
            paint = partial(_paint, source, image, text, within(own, start, end), start)
            page = Page(f"{source.name}#{number}", source.name, number, paint)
            if not (painted := edits.paint(page)):
                continue
            told = ocr.CAVEAT if text else "a picture, kept unread"
            told = "a picture with no text, removed" if painted.removed else told
            edits.omit(f"{source.name}, page {number}", told)
            _save(painted, stored, tiff if stored.format == "TIFF" else out)
    yield out.getvalue() or stack.getvalue()


def _paint(
    source: Source, image: Image.Image, text: str, own: list[Edit], start: int, drawing: Drawing
) -> Painted:
    if not text and source.options.pictures == "remove" and not drawing.given_back:
        space = marked_space(image.size, "Picture removed", image.width // 20)
        return Painted(space, [], [Area(0, 0, 1, 1)])
    traced = traced_words(ocr.read(image))
    if traced.text != text:
        raise source.error(None, "its text is not the one that was tagged. Run this again.")
    return Canvas(image).paint(traced, own, drawing, start)


def _save(painted: Painted, like: Image.Image, out: io.BytesIO) -> None:
    mode = like.mode if like.mode in ("1", "L") else "RGB"
    image = painted.image.convert(mode, dither=Image.Dither.NONE)
    size = {"dpi": dpi} if (dpi := like.info.get("dpi")) and min(dpi) >= 1 else {}
    if not isinstance(out, TiffImagePlugin.AppendingTiffWriter):
        kind = "JPEG" if like.format == "MPO" else like.format  # a phone's photograph
        image.save(out, kind, **size, **({"quality": 90} if kind == "JPEG" else {}))
    else:
        image.save(out, "TIFF", compression="group4" if mode == "1" else "tiff_lzw", **size)
        out.newFrame()
