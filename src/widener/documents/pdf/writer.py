"""A masked PDF is a new file: a picture of each page with boxes on it, over invisible text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from widener.document import Document
from widener.documents.edits import Edit, Edits, apply, spread
from widener.documents.passages import Attached, Passage, storable
from widener.documents.pdf import ocr
from widener.documents.pdf.letters import upright_text
from widener.documents.pdf.page import Page, read_page, scale_for
from widener.documents.pdf.pictured import PicturedPdf
from widener.documents.pdf.reader import opened, read_pdf, trace
from widener.documents.pdf.words import Box, Word
from widener.files.source import Source

_DPI = 200
_MARGIN = 0.04  # around a box, in line heights
_OCR_MARGIN = 0.1  # along the line
_WITHHELD = "This page could not be read, so it is withheld."


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return (Passage(item) for item in read_pdf(source) if isinstance(item, Document))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    if not (read := list(edits.of(source.name))):
        list(read_pdf(source))  # an attachment that could not be read, which this says again
    ((document, whole),) = read
    n_withheld = 0
    alphabet = "".join([document.text, _WITHHELD, *(stand_in for _, _, stand_in in whole)])
    with opened(source) as pdf, PicturedPdf(alphabet) as out:
        for index, (start, end) in enumerate(document.pages or ()):
            found = read_page(pdf, index)
            traced = trace(found)
            if storable(traced.text) != document.text[start:end]:
                raise source.error(None, "its text is not the one that was tagged. Run this again.")
            own = _within(whole, start, end)
            page = pdf[index]
            if found.is_unread:
                n_withheld += 1
                out.add(page.get_size(), *_notice(page))
            else:
                canvas = _Canvas(page)
                words = canvas.mask(found.words, spread(traced, own))
                out.add(page.get_size(), canvas.image, words)
            page.close()
            for what in _unread(found):
                edits.omit(f"{source.name}, page {index + 1}", what, lost=found.is_unread)
        if n_withheld == len(pdf):
            raise source.error(None, f"no page has text to mask{ocr.advice()}.")
        for _ in range(pdf.count_attachments()):
            edits.omit(source.name, "an attached file, left out", lost=True)
        data = out.data()
    yield data


def _within(edits: Sequence[Edit], start: int, end: int) -> list[Edit]:
    """Those that touch a span, counted from its start."""
    first = bisect_right(edits, start, key=itemgetter(1))
    stop = bisect_left(edits, end, key=itemgetter(0))
    return [(a - start, b - start, stand_in) for a, b, stand_in in edits[first:stop]]


def _unread(page: Page) -> Iterator[str]:
    if page.is_unread:
        yield f"no text that could be read{ocr.advice()}, so the page is withheld"
    elif page.words and not page.words[0].characters:
        yield "read by OCR, which can miss a word, and reads no signature or photograph"
    elif page.has_pictures:
        yield "pictures, kept unread"
    if page.notes:
        yield "comments or field values that the page does not show, left out"


def _notice(page: pdfium.PdfPage) -> tuple[Image.Image, list[Word]]:
    width, height = (max(1, round(side * scale_for(page, 100))) for side in page.get_size())
    image = Image.new("RGB", (width, height), "white")
    font = ImageFont.load_default(max(1, width // 40))
    pen, middle = ImageDraw.Draw(image), (width / 2, height / 2)
    pen.text(middle, _WITHHELD, "black", font, "mm")
    return image, [Word(_WITHHELD, Box(*pen.textbbox(middle, _WITHHELD, font, "mm")))]


class _Canvas:
    """A page's picture. Its boxes are in pixels, from the lower left corner."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._textpage = upright_text(page)
        # What annotations show is in the content by now, where it was read.
        self._bitmap = page.render(scale_for(page, _DPI), draw_annots=False, may_draw_forms=False)
        self._converter = self._bitmap.get_posconv(page)
        self.image = self._bitmap.to_pil().convert("RGB")

    def mask(self, words: list[Word], edits: dict[Word | None, list[Edit]]) -> list[Word]:
        """Paint over the edits, and return the words that can then be seen, with stand-ins."""
        grey = np.asarray(self.image.convert("L"))
        shown: list[Word] = []
        covers: list[Word] = []
        for word in words:
            turns = (word.turns - self._page.get_rotation() // 90) % 4
            box = self._pixels(word.box)
            own = edits.get(word, [])
            for start, end, stand_in in own:
                hidden = self._cover(word, start, end)
                hidden = hidden if word.characters else _past_ink(hidden, turns, grey)
                _append(covers, Word(stand_in, hidden, turns), not stand_in)
            left, top, right, bottom = (max(0, side) for side in self._corners(box))
            area = grey[top:bottom, left:right]
            if area.size and np.ptp(area) > 8:  # else it is white on white, or blacked out
                is_rest = bool(own) and not own[0][2]
                _append(shown, Word(apply(word.text, own), box, turns), is_rest)
        for cover in covers:
            self.image.paste("black", self._corners(cover.box))
        for cover in covers:
            self._label(cover)
        return [word for word in shown if word.text]

    def _cover(self, word: Word, start: int, end: int) -> Box:
        characters = word.characters
        if len(characters) == len(word.text):
            characters = characters[start:end]
        boxes = [
            Box(*self._textpage.get_charbox(i, loose))
            for i in characters
            for loose in (True, False)
        ]
        whole = word.box.turned(word.turns)
        box = Box.around(boxes).turned(word.turns) if boxes else whole
        box = box._replace(bottom=min(box.bottom, whole.bottom), top=max(box.top, whole.top))
        x, y = box.height * (_MARGIN if boxes else _OCR_MARGIN), box.height * _MARGIN
        box = Box(box.left - x, box.bottom - y, box.right + x, box.top + y)
        return self._pixels(box.turned(-word.turns))

    def _pixels(self, box: Box) -> Box:
        points = [self._converter.to_bitmap(*point) for point in (box[:2], box[2:])]
        height = self.image.height
        return Box.around(Box(x, height - y, x, height - y) for x, y in points)

    def _corners(self, box: Box) -> tuple[int, int, int, int]:
        """As Pillow takes them, from the upper left."""
        height = self.image.height
        return int(box.left), int(height - box.top), int(box.right), int(height - box.bottom)

    def _label(self, cover: Word) -> None:
        box = cover.box.turned(cover.turns)
        size = min(0.65 * box.height, 1.6 * box.width / max(1, len(cover.text)), 100)
        if cover.text and size >= 6 and max(box.width, box.height) <= max(self.image.size):
            label = Image.new("L", (int(box.width), int(box.height)))
            middle = (box.width / 2, box.height / 2)
            ImageDraw.Draw(label).text(middle, cover.text, 255, ImageFont.load_default(size), "mm")
            label = label.rotate(90 * cover.turns, expand=True)
            self.image.paste("white", self._corners(cover.box)[:2], label)


def _past_ink(box: Box, turns: int, grey: NDArray[np.uint8]) -> Box:
    """OCR knows only roughly where a word ends, so its box grows until it cuts no letter."""
    pixels = grey[::-1].T if turns % 2 else grey[::-1]  # [across the line, along it]
    start, low, end, high = map(int, (box[1], box[0], box[3], box[2]) if turns % 2 else box)
    reach = (high - low) // 2
    middle = pixels[max(0, low + reach // 2) : high - reach // 2]
    inked = set(np.flatnonzero((middle < 128).any(axis=0)).tolist())
    start = next((at for at in range(start, start - reach, -1) if at not in inked), start - reach)
    end = next((at for at in range(end, end + reach) if at not in inked), end + reach)
    return Box(low, start, high, end) if turns % 2 else Box(start, low, end, high)


def _append(words: list[Word], word: Word, is_rest: bool) -> None:
    """The rest of a name joins its start on the same line, so no gap tells the words' lengths."""
    if is_rest and words and words[-1].turns == word.turns:
        last = words[-1]
        a, b = last.box.turned(word.turns), word.box.turned(word.turns)
        if a.is_level_with(b) and a.distance_to(b) < 2 * a.height:
            words[-1] = Word(last.text + word.text, Box.around((last.box, word.box)), word.turns)
            return
    words.append(word)
