"""A masked PDF is a new file: a picture of each page with boxes on it, over invisible text."""

from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw, ImageFont

from widener.document import Document
from widener.documents.edits import Area, Drawing, Edit, Edits, Painted, within
from widener.documents.edits import Page as Shown
from widener.documents.pages import ocr
from widener.documents.pages.words import Box, Word
from widener.documents.passages import Attached, Passage, storable
from widener.documents.pdf.ink import PageCanvas
from widener.documents.pdf.objects import Renderer
from widener.documents.pdf.page import Page
from widener.documents.pdf.pictured import PicturedPdf
from widener.documents.pdf.reader import Pages, read_pdf, trace
from widener.files.source import Source

_WITHHELD = "This page could not be read, so it is withheld."


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return (Passage(item) for item in read_pdf(source) if isinstance(item, Document))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    if not (read := list(edits.of(source.name))):
        list(read_pdf(source))  # an attachment that could not be read, which this says again
    ((document, whole),) = read
    out, n_withheld = PicturedPdf(), 0
    yield out.start()
    with Pages(source) as pages:
        for number in range(1, len(document.pages or ()) + 1):
            painter = _Painter(pages, number, document, whole)
            if painted := edits.paint(
                Shown(f"{source.name}#{number}", source.name, number, painter)
            ):
                n_withheld += painter.is_withheld
                for what in painter.told:
                    edits.omit(f"{source.name}, page {number}", what, lost=painter.is_withheld)
                yield out.page(painter.size, painted.image, painter.words)
        if n_withheld == len(pages):
            raise source.error(None, f"no page has text to mask{ocr.advice()}.")
        for _ in range(pages.n_attachments):
            edits.omit(source.name, "an attached file, left out", lost=True)
        if pages.has_properties:
            edits.omit(source.name, "its properties or bookmarks, left out", routine=True)
    yield from out.end()


class _Painter:
    """Reads a page only once it is asked for, and then knows what became of it."""

    size: tuple[float, float]
    words: list[Word]
    told: list[str]
    is_withheld: bool

    def __init__(
        self, pages: Pages, number: int, document: Document, edits: Sequence[Edit]
    ) -> None:
        self._pages, self._index, self._source = pages, number - 1, pages.source
        self._start, end = (document.pages or ())[self._index]
        self._text, self._edits = document.text[self._start : end], within(edits, self._start, end)

    def __call__(self, drawing: Drawing) -> Painted:
        with self._pages.read(self._index) as page:
            traced = trace(page)
            if storable(traced.text) != self._text:
                problem = "its text is not the one that was tagged. Run this again."
                raise self._source.error(None, problem)
            # OCR has looked at such a page, if it is there, so it holds a picture and no text.
            is_kept = self._source.options.pictures == "keep" and ocr.is_installed()
            self.is_withheld = page.is_unread and not (is_kept or drawing.given_back)
            if self.is_withheld:
                painted, self.words = _notice(page)
            else:
                canvas = PageCanvas(page, self._source.options.pictures, drawing)
                painted = canvas.paint(traced, self._edits, drawing, self._start)
                self.words = canvas.words
            self.size = page.own.get_size()
            self.told = list(self._unread(page, painted, drawing))
        return painted

    def _unread(self, page: Page, painted: Painted, drawing: Drawing) -> Iterator[str]:
        if self.is_withheld:
            yield f"no text that could be read{ocr.advice()}, so the page is withheld"
        elif page.is_unread:
            yield "pictures, kept unread"
        elif page.is_scan or not all(word.characters for word in page.words):
            yield ocr.CAVEAT
        elif drawing.given_back or (
            page.objects.pictures and self._source.options.pictures != "remove"
        ):
            yield "pictures, kept unread"
        if painted.removed and not self.is_withheld:
            yield "pictures or other ink that was not read, removed"
        if page.notes:
            yield "comments or field values that the page does not show, left out"


def _notice(page: Page) -> tuple[Painted, list[Word]]:
    image = Image.new("RGB", Renderer(page.own, 200).size, "white")
    font = ImageFont.load_default(max(1, image.width // 40))
    pen, middle = ImageDraw.Draw(image), (image.width / 2, image.height / 2)
    pen.text(middle, _WITHHELD, "black", font, "mm")
    word = Word(_WITHHELD, Box(*pen.textbbox(middle, _WITHHELD, font, "mm")))
    return Painted(image, [], [Area(0, 0, 1, 1)]), [word]
