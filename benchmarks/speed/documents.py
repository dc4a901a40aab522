"""Reading a 100-page PDF against tagging it, and memory against the number of files."""

import io
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import openpyxl
import pypdfium2 as pdfium

import widener
from benchmarks.common import CORPORA, WIDENER, heading, process, row

N_PAGES = 100
EXAMPLES = Path(__file__).parents[2] / "examples/case"


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def register(n_pages: int) -> bytes:
    """The Federal Register's first six pages, in three columns of small print, over and over."""
    original = pdfium.PdfDocument(CORPORA / "documents/pdf/federal-register-2020-17221.pdf")
    pdf = pdfium.PdfDocument.new()
    pdf.import_pages(original, [i % 6 for i in range(n_pages)])
    pdf.save(out := io.BytesIO())
    return out.getvalue()


def reading_and_tagging(folder: Path) -> None:
    (path := folder / "register.pdf").write_bytes(register(N_PAGES))
    (document,) = widener.read(path)
    reading = min(cpu_seconds(lambda: list(widener.read(path))) for _ in range(2))
    tagger = widener.Tagger(threads=1)
    tagger.tag("The model is loaded.")
    sample = document.text[: document.pages[5][1]]  # each page once; the time is scaled up
    tagging = cpu_seconds(lambda: tagger.tag(sample)) * len(document.text) / len(sample)
    row(
        f"{N_PAGES} pages, {len(document.text.split()):,} words",
        f"read in {reading:.1f} CPU seconds, tagged in {tagging:.0f}: {reading / tagging:.3f}",
    )


def memory(folder: Path, n_each: int) -> None:
    files = {one.suffix: one.read_bytes() for one in EXAMPLES.iterdir()}
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "text", files.pop(".txt").decode()
    book.save(saved := io.BytesIO())
    files[".xlsx"] = saved.getvalue()
    folder.mkdir()
    for suffix, data in files.items():
        for i in range(n_each):
            (folder / f"{i}{suffix}").write_bytes(data)
    _, peak = process(*WIDENER, "convert", folder, "--to", "jsonl")
    row(f"reading {n_each * len(files):,} files", f"{peak:.0f} MB at the peak")


if __name__ == "__main__":
    heading("pypdfium2")
    with tempfile.TemporaryDirectory() as scratch:
        reading_and_tagging(Path(scratch))
        for n_each in (40, 400):
            memory(Path(scratch, str(n_each)), n_each)
