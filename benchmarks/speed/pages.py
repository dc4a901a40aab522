"""The size of a masked PDF's pages, and the memory that masking a long one takes.

python -m benchmarks.speed.pages [N_PAGES...]
"""

import io
import sys
import tempfile
import textwrap
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from benchmarks.common import CORPORA, WIDENER, heading, process, row

ARTICLE = Path(__file__).parents[2] / "examples/article.txt"
N_LINES = 40


def letters(n_pages: int) -> bytes:
    """A4 pages of 11-point text."""
    lines = textwrap.wrap(" ".join([ARTICLE.read_text("utf-8")] * N_LINES), 90)[:N_LINES]
    one = pdfium.PdfDocument.new()
    page = one.new_page(595, 842)
    for i, line in enumerate(lines):
        text = raw.FPDFPageObj_NewTextObj(one, b"Times-Roman", 11)
        codes = (raw.FPDF_WCHAR * (len(line) + 1))(*map(ord, line))
        raw.FPDFText_SetText(text, codes)
        raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 72, 770 - 17 * i)
        raw.FPDFPage_InsertObject(page, text)
    page.gen_content()
    return pages(one, [0] * n_pages)


def pages(original: pdfium.PdfDocument, indices: list[int]) -> bytes:
    pdf = pdfium.PdfDocument.new()
    pdf.import_pages(original, indices)
    pdf.save(out := io.BytesIO())
    return out.getvalue()


def measure(what: str, data: bytes, folder: Path) -> None:
    (path := folder / "in.pdf").write_bytes(data)
    out, n_pages = folder / "out.pdf", len(pdfium.PdfDocument(data))
    seconds, peak = process(
        *WIDENER, "redact", path, "-o", out, "-m", "english-fast", "--threads", "1"
    )
    size = out.stat().st_size / n_pages / 1000
    row(
        f"{what}, {n_pages:,} pages",
        f"{size:.0f} KB a page, {peak:.0f} MB at the peak, {seconds:.0f} s",
    )


if __name__ == "__main__":
    heading("pypdfium2")
    register = pdfium.PdfDocument(CORPORA / "documents/pdf/federal-register-2020-17221.pdf")
    with tempfile.TemporaryDirectory() as scratch:
        measure("three columns of small print", pages(register, [1, 2, 3, 4, 5]), Path(scratch))
        for n_pages in map(int, sys.argv[1:] or ["2000"]):
            measure("a letter's text", letters(n_pages), Path(scratch))
