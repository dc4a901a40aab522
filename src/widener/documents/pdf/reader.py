"""PDF: each page's words in reading order, then what its fields and annotations hold."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from widener.documents.pages import ocr
from widener.documents.pages.layout import paged, traced_words
from widener.documents.pages.words import Word
from widener.documents.pdf.page import Page, read_page
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import damaged, document, encrypted, limited
from widener.files.findings import Facts, Item, Note
from widener.files.source import Source

_MAX_PAGES = 20_000
_AT_ONCE = 100  # pages, after which the file is opened anew: PDFium keeps all that it has read
_LOCK = threading.RLock()  # PDFium serves one thread at a time, even for different files

logging.getLogger("pypdfium2").addHandler(logging.NullHandler())  # its advice is for developers


class Pages:
    """An open PDF."""

    def __init__(self, source: Source) -> None:
        self.source, self._n_read, self._stack = source, 0, ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(_LOCK)
            stack.push(self._stack)
            with self._failing():
                self._open()
            if len(self) > _MAX_PAGES:
                raise self.source.error(None, f"over {_MAX_PAGES:,} pages. Split the file.")
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def __len__(self) -> int:
        return len(self._pdf)

    @property
    def n_attachments(self) -> int:
        return int(self._pdf.count_attachments())

    @property
    def has_properties(self) -> bool:
        return bool(self._pdf.get_metadata_dict(skip_empty=True) or any(self._pdf.get_toc(1)))

    @property
    def created(self) -> str:
        """As D:20240109101500, or nothing."""
        return str(self._pdf.get_metadata_value("CreationDate"))

    @property
    def is_xfa(self) -> bool:
        return bool(self._pdf.get_formtype() == raw.FORMTYPE_XFA_FULL)

    @contextmanager
    def read(self, index: int) -> Iterator[Page]:
        """Each page can be read once."""
        with self._failing():
            self._n_read += 1
            if not self._n_read % _AT_ONCE:
                self._open()
            with read_page(self._pdf, index, self.source.options.pictures) as page:
                yield page

    def _open(self) -> None:
        self._stack.close()
        self._pdf = self._stack.enter_context(pdfium.PdfDocument(limited(self.source)))
        self._pdf.init_forms()

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise encrypted(self.source) from None
            raise damaged(self.source, error) from None


def trace(page: Page) -> Traced[Word | None]:
    """A page's text. What is not shown on it has no place."""
    traced = traced_words(page.words)
    for note in page.notes:
        traced.gap(BLANK_LINE)
        traced.add(note, None)
    return traced


def read_pdf(source: Source) -> Iterator[Item]:
    texts, size = [], 0
    others: list[Item] = []
    with Pages(source) as pages:
        for index in range(len(pages)):
            with pages.read(index) as page:
                texts.append(trace(page).text)
            source.check_size(size := size + len(texts[-1]), None)
            place = f"{source.name}, page {index + 1}"
            if page.is_unread or not page.words:
                what = "pages with no text" + " but a stamp or heading" * bool(page.words)
                others.append(Note(what + ocr.advice(), place))
            elif page.unmapped and not page.is_scan:
                others.append(Note("pages with words in a font that cannot be read", place))
        if pages.is_xfa:
            others.append(Note("XFA forms, whose fields are not read", source.name))
        others += [Note("attached files not read", source.name)] * pages.n_attachments
    text, spans = paged(texts)
    yield Facts({"pages": len(spans)})
    yield document(source, text, pages=spans)
    yield from others
