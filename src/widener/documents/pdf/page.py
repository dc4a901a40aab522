"""What PDFium finds on a page: words, pictures, and the text of fields and annotations."""

import ctypes
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from widener.documents.pdf import ocr
from widener.documents.pdf.letters import read_words
from widener.documents.pdf.words import Word

_MAX_PIXELS = 25_000_000  # of a rendered page: A2 at 250 dpi
_STAMP_WORDS = 40  # a scan may carry so many, in a header or a stamp
_TEXT_FIELDS = (
    raw.FPDF_FORMFIELD_TEXTFIELD,
    raw.FPDF_FORMFIELD_COMBOBOX,
    raw.FPDF_FORMFIELD_LISTBOX,
)


@dataclass
class Page:
    words: list[Word]
    notes: list[str]  # what fields and annotations hold but do not show
    has_pictures: bool
    is_unread: bool  # whether it may show text that `words` lacks


def read_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    """This flattens the page, so that all it shows is in its content."""
    page = pdf[index]
    notes = list(_notes(pdf, page))
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        page = pdf[index]
    words = read_words(page)
    areas = list(_picture_areas(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject))
    is_scan = sum(areas) > 0.7 * math.prod(page.get_size()) and len(words) < _STAMP_WORDS
    is_unread = (is_scan and not _was_read(page)) or (not words and any(page.get_objects()))
    if is_unread and ocr.is_installed():
        if len(found := ocr.read(page, scale_for(page, ocr.DPI))) > len(words):
            words = found
        is_unread = not words
    page.close()
    shown = "".join(word.text for word in words) if notes else ""
    notes = [note for note in notes if "".join(note.split()) not in shown]
    return Page(words, notes, bool(areas), is_unread)


def scale_for(page: pdfium.PdfPage, dpi: int) -> float:
    """Pixels to the point, fewer on a page too large for that many."""
    return min(dpi / 72, math.sqrt(_MAX_PIXELS / max(1, math.prod(page.get_size()))))


def _was_read(page: pdfium.PdfPage) -> bool:
    """Whether it has invisible text, as OCR leaves."""
    texts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in map(raw.FPDFTextObj_GetTextRenderMode, texts)


def _picture_areas(holder: Any, count: Any, get: Any) -> Iterator[float]:
    for i in range(count(holder)):
        kind = raw.FPDFPageObj_GetType(item := get(holder, i))
        if kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            raw.FPDFPageObj_GetMatrix(item, m := raw.FS_MATRIX())
            scale = abs(m.a * m.d - m.b * m.c)  # a picture is drawn in a unit square
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                yield scale
            else:
                inner = raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject
                yield from (scale * area for area in _picture_areas(item, *inner))


def _notes(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[str]:
    for i in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, i)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET and pdf.formenv:
            if raw.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) in _TEXT_FIELDS:
                yield _string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation)
        elif kind == raw.FPDF_ANNOT_WIDGET:
            if raw.FPDFAnnot_GetValueType(annotation, b"V") == raw.FPDF_OBJECT_STRING:
                yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
        elif kind not in (raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK):
            yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        raw.FPDFPage_CloseAnnot(annotation)


def _string(get: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(size := get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return "\n".join(buffer.raw[:-2].decode("utf-16-le", "replace").strip().splitlines())
