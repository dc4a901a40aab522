"""What PDFium finds on a page: words, pictures, and the text of fields and annotations."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import pypdfium2 as pdfium

from widener.documents.pages import ocr
from widener.documents.pages.words import Box, Word
from widener.documents.pdf.annotations import flattened
from widener.documents.pdf.letters import read_words, upright_text
from widener.documents.pdf.objects import Objects, Renderer, without
from widener.files.options import Pictures

_STAMP_WORDS = 40  # a scan may carry so many, in a header or a stamp


@dataclass
class Page:
    own: pdfium.PdfPage
    letters: pdfium.PdfTextPage
    objects: Objects
    words: list[Word]
    unmapped: list[Box]  # of words whose font does not say which letters they are
    notes: list[str]  # what fields and annotations hold but do not show
    is_scan: bool  # whether its words are in a picture, and not drawn as text
    is_unread: bool  # whether it is such a page, and no one has read that picture


@contextmanager
def read_page(pdf: pdfium.PdfDocument, index: int, pictures: Pictures) -> Iterator[Page]:
    page, notes = flattened(pdf, index)
    with closing(page):
        objects = Objects.of(page)
        objects.read_as_drawn()
        letters = upright_text(page)
        words, unmapped = read_words(letters)
        is_covered = objects.picture_area > 0.7 * math.prod(page.get_size())
        was_read = is_covered and bool(words) and objects.is_text_invisible()
        if is_covered and words and not was_read and not _shows_text(page, objects):
            words = []  # they lie under a scan, and need not be what it shows
        has_ink = bool(objects.has_background or unmapped)
        is_unread = (is_covered and not was_read and len(words) < _STAMP_WORDS) or (
            has_ink and not words
        )
        is_scan = was_read or is_unread
        if is_unread and ocr.is_installed():
            if len(found := _by_ocr(page)) > len(words):
                words = found
            else:  # a photograph with a caption, or a slide
                is_scan = not words
            is_unread = not words
        elif (
            pictures == "read"
            and not is_scan
            and (objects.pictures or objects.drawings() or unmapped)
        ):
            with without([] if unmapped else objects.texts):
                words += _apart_from(words, _by_ocr(page))
        shown = "".join(word.text for word in words) if notes else ""
        notes = [note for note in notes if "".join(note.split()) not in shown]
        yield Page(page, letters, objects, words, unmapped, notes, is_scan, is_unread)


def _shows_text(page: pdfium.PdfPage, objects: Objects) -> bool:
    renderer = Renderer(page, 36)
    with without(objects.texts):
        bare = renderer.image()
    return bare != renderer.image()


def _by_ocr(page: pdfium.PdfPage) -> list[Word]:
    renderer, turns = Renderer(page, ocr.DPI), page.get_rotation() // 90
    return [
        replace(word, box=renderer.points(word.box), turns=(word.turns + turns) % 4)
        for word in ocr.read(renderer.image())
    ]


def _apart_from(words: list[Word], found: list[Word]) -> list[Word]:
    boxes = [word.box.middle(word.turns) for word in words]
    return [one for one in found if not any(map(one.box.middle(one.turns).overlaps, boxes))]
