"""A page's annotations: those that a viewer shows join its content, and the others go."""

import ctypes
from collections.abc import Callable, Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from widener.documents.pages.words import Box

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_ICONS = raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FILEATTACHMENT  # of what goes
_TEXT_FIELDS = (
    raw.FPDF_FORMFIELD_TEXTFIELD,
    raw.FPDF_FORMFIELD_COMBOBOX,
    raw.FPDF_FORMFIELD_LISTBOX,
)


def flattened(pdf: pdfium.PdfDocument, index: int) -> tuple[pdfium.PdfPage, list[str]]:
    """The page with its redaction marks applied, and the text that its annotations held.

    This uses the annotations up, so it is done once for each page of an open file.
    """
    page = pdf[index]
    if not raw.FPDFPage_GetAnnotCount(page):
        return page, []
    notes = [note for one in _annotations(page) for note in _note(pdf, one)]
    marks = []
    for annotation in _annotations(page):
        kind, flags = raw.FPDFAnnot_GetSubtype(annotation), raw.FPDFAnnot_GetFlags(annotation)
        if raw.FPDFAnnot_CountAttachmentPoints(annotation) and not raw.FPDFAnnot_HasKey(
            annotation, b"AP"
        ):
            left, bottom, right, top = Box.around(_marked(annotation))  # which viewers go by
            raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))
        # PDFium does not tell whether a layer is on. So what is on one goes, but a box still hides.
        is_layered = raw.FPDFAnnot_HasKey(annotation, b"OC")
        if kind == raw.FPDF_ANNOT_REDACT or (is_layered and _is_solid(page, annotation)):
            marks += _marked(annotation)
        if is_layered or flags & _UNSHOWN or kind in (raw.FPDF_ANNOT_REDACT, *_ICONS):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    _glance(page)  # which gives a highlight the appearance that viewers make up for it
    box = page.get_bbox()  # flattening overlooks a size that the page inherits
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        page = pdf[index]
    for mark in marks:
        bar = raw.FPDFPageObj_CreateNewRect(mark.left, mark.bottom, mark.width, mark.height)
        raw.FPDFPageObj_SetFillColor(bar, 0, 0, 0, 255)
        raw.FPDFPath_SetDrawMode(bar, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPage_InsertObject(page, bar)
    return page, notes


def _annotations(page: pdfium.PdfPage) -> Iterator[object]:
    for i in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, i):
            yield annotation
            raw.FPDFPage_CloseAnnot(annotation)


def _is_solid(page: pdfium.PdfPage, annotation: object) -> bool:
    """Whether it paints all of its place in one colour, and so hides what the page has there."""
    flags, box = raw.FPDFAnnot_GetFlags(annotation), _marked(annotation)[0]
    looks = []
    for own in (flags, raw.FPDF_ANNOT_FLAG_HIDDEN):
        raw.FPDFAnnot_SetFlags(annotation, own)
        bitmap = _glance(page)
        points = (bitmap.get_posconv(page).to_bitmap(*corner) for corner in (box[:2], box[2:]))
        left, top, right, bottom = (
            max(0, int(side)) for side in Box.of_points(points).grown(-1, -1)
        )
        looks.append(bitmap.to_numpy()[top:bottom, left:right].mean(axis=2))
    return bool(looks[0].size and looks[0].std() < 8 and (looks[0] != looks[1]).any())


def _glance(page: pdfium.PdfPage) -> pdfium.PdfBitmap:
    return page.render(800 / max(*page.get_size(), 1), may_draw_forms=False)


def _marked(annotation: object) -> list[Box]:
    boxes = []
    for i in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, i, q := raw.FS_QUADPOINTSF()):
            boxes.append(Box.of_points([(q.x1, q.y1), (q.x2, q.y2), (q.x3, q.y3), (q.x4, q.y4)]))
    raw.FPDFAnnot_GetRect(annotation, whole := raw.FS_RECTF())
    return boxes or [Box.of_points([(whole.left, whole.bottom), (whole.right, whole.top)])]


def _note(pdf: pdfium.PdfDocument, annotation: object) -> Iterator[str]:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_WIDGET and pdf.formenv:
        if raw.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) in _TEXT_FIELDS:
            yield _string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation)
    elif kind == raw.FPDF_ANNOT_WIDGET:
        if raw.FPDFAnnot_GetValueType(annotation, b"V") == raw.FPDF_OBJECT_STRING:
            yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
    elif kind not in (raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK):
        yield _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")


def _string(get: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(size := get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return "\n".join(buffer.raw[:-2].decode("utf-16-le", "replace").strip().splitlines())
