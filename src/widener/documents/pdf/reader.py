"""PDF: each page's words in reading order, then what its fields and annotations hold."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from widener.documents.pdf import ocr
from widener.documents.pdf.layout import add_words
from widener.documents.pdf.page import Page, read_page
from widener.documents.pdf.words import Word
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import content, damaged, document, encrypted
from widener.files.findings import Facts, Item, Note
from widener.files.source import Source

_MAX_PAGES = 20_000
_LOCK = threading.RLock()  # PDFium serves one thread at a time, even for different files

logging.getLogger("pypdfium2").addHandler(logging.NullHandler())  # its advice is for developers


@contextmanager
def opened(source: Source) -> Iterator[pdfium.PdfDocument]:
    data = content(source)
    with _LOCK:
        try:
            with pdfium.PdfDocument(data) as pdf:
                pdf.init_forms()
                if len(pdf) > _MAX_PAGES:
                    raise source.error(None, f"over {_MAX_PAGES:,} pages. Split the file.")
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise encrypted(source) from None
            raise damaged(source, error) from None


def trace(page: Page) -> Traced[Word | None]:
    """A page's text. What is not shown on it has no place."""
    traced: Traced[Word | None] = Traced()
    add_words(traced, page.words)
    for note in page.notes:
        traced.gap(BLANK_LINE)
        traced.add(note, None)
    return traced


def read_pdf(source: Source) -> Iterator[Item]:
    texts, spans, start = [], [], 0
    others: list[Item] = []
    with opened(source) as pdf:
        for index in range(len(pdf)):
            page = read_page(pdf, index)
            texts.append(trace(page).text)
            spans.append((start, start + len(texts[-1])))
            start += len(texts[-1]) + len(BLANK_LINE)
            source.check_size(start, None)
            if page.is_unread or not page.words:
                what = "pages with no text" + " but a stamp or heading" * bool(page.words)
                others.append(Note(what + ocr.advice(), f"{source.name}, page {index + 1}"))
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            others.append(Note("XFA forms, whose fields are not read", source.name))
        others += [Note("attached files not read", source.name)] * pdf.count_attachments()
    yield Facts({"pages": len(spans)})
    yield document(source, BLANK_LINE.join(texts), pages=tuple(spans))
    yield from others
