"""A page's letters, as PDFium finds them, gathered into words."""

import math
import re
from ctypes import c_double
from functools import partial
from statistics import mode

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from widener.documents.pdf.words import Box, Word

_WORD = re.compile(r"[^\s\x02]*\x02|[^\s\x02]+")  # PDFium marks a hyphen at a line's end as 2
_NOTE_MARK = re.compile(r"(?<=[^\W\d]{2})[.,;]?(\d{1,3})$")
_NO_CHARACTER = re.compile("[\0-\x08\x0e-\x1f\ue000-\uefff\ufffd-\uffff]")


def upright_text(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """PDFium sorts text as the page is shown, which scrambles what runs down or backwards."""
    textpage, rotation = page.get_textpage(), page.get_rotation()
    n = textpage.count_chars()
    letters = [i for i in range(0, n, 1 + n // 30) if not raw.FPDFText_IsGenerated(textpage, i)]
    if letters and (best := 90 * mode(_turns(textpage, i) for i in letters)) != rotation:
        page.set_rotation(best)
        textpage = page.get_textpage()
        page.set_rotation(rotation)
    return textpage


def _turns(textpage: object, index: int) -> int:
    return -round(float(raw.FPDFText_GetCharAngle(textpage, index)) / (math.pi / 2)) % 4


def read_words(page: pdfium.PdfPage) -> list[Word]:
    textpage = upright_text(page)
    text = _characters(textpage)
    if len(_NO_CHARACTER.sub("", text.replace("\x02", "-"))) < 0.9 * len(text):
        return []  # a font that does not say which letters its shapes are
    word = partial(_word, textpage.raw, text)
    words: list[Word] = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        if text[end - 1].isdigit() and (mark := _NOTE_MARK.search(match[0])):
            pair = word(start, start + mark.start(1)), word(start + mark.start(1), end)
            large, small = (one.box.turned(one.turns).height for one in pair)
            if small < 0.85 * large:  # a footnote's number is no part of the name before it
                words += pair
                continue
        words.append(word(start, end))
    return words


def _word(textpage: object, text: str, start: int, end: int) -> Word:
    raw.FPDFText_GetLooseCharBox(textpage, start, a := raw.FS_RECTF())
    raw.FPDFText_GetLooseCharBox(textpage, end - 1, b := raw.FS_RECTF())
    box = Box(
        min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top)
    )
    turns = _turns(textpage, start)
    # Some fonts misstate their heights, so a line's is taken from the size and the baseline.
    raw.FPDFText_GetMatrix(textpage, start, matrix := raw.FS_MATRIX())
    raw.FPDFText_GetCharOrigin(textpage, start, x := c_double(), y := c_double())
    size = raw.FPDFText_GetFontSize(textpage, start) * math.hypot(matrix.c, matrix.d)
    left, bottom, right, top = box.turned(turns)
    first, base, _, _ = Box(x.value, y.value, x.value, y.value).turned(turns)
    if size / 30 < top - bottom < 2 * size:  # else it is slanted, or the size means nothing
        box = Box(min(first, left), base - 0.25 * size, right, base + 0.9 * size).turned(-turns)
    return Word(_clean(text[start:end]), box, turns, range(start, end))


def _characters(textpage: pdfium.PdfTextPage) -> str:
    """One for each that PDFium numbers. Its own text is quicker to get, but may leave some out."""
    n = textpage.count_chars()
    text: str = textpage.get_text_range(errors="surrogatepass")
    if len(text) == n:
        return text.replace("\ufffe", "\x02")
    codes = (raw.FPDFText_GetUnicode(textpage.raw, i) for i in range(n))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


def _clean(word: str) -> str:
    if word.isprintable():
        return word
    word = _NO_CHARACTER.sub("\ufffd", word.replace("\x02", "-"))
    return word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
