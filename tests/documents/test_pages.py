"""What is left in sight on a page, and what a person can do about it."""

import base64
import io
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageChops

from tests.paperwork import SCAN, column, line, mail, pdf, picture_of, scanned, text_of
from tests.redaction.listed import Listed
from widener import Rules, redact_files
from widener.case import store
from widener.case.copies.strings import Strings
from widener.case.review.pages import pages_of, painted
from widener.case.write import Copy, masked_bytes
from widener.documents.edits import Area, Drawing
from widener.documents.pages import ocr
from widener.documents.pdf.pictured import PicturedPdf
from widener.errors import WidenerWarning
from widener.redaction.policy import Policy

REMOVED = ["pictures or other ink that was not read, removed"]
WORDS = line(72, 700, "We paid Odo Varnick in May")
PICTURE = "q 200 0 0 100 100 400 cm BI /W 3 /H 2 /BPC 8 /CS /G /F /AHx ID 606060606060> EI Q\n"
SIGNATURE = "110 410 m 150 520 170 380 200 480 c 220 380 250 520 290 410 c S\n"
STROKES = "".join(
    f"{110 + 3 * i} {420 + i % 2 * 9} m {113 + 3 * i} {429 - i % 2 * 9} l S\n" for i in range(50)
)
BAR_CODE = "".join(f"{110 + 2.4 * i} 410 {0.7 + i % 3 * 0.3} 40 re f\n" for i in range(60))
TABLE = (
    "".join(f"100 {y} m 300 {y} l S\n" for y in range(400, 501, 20))
    + "".join(f"{x} 400 0.8 100 re f\n" for x in range(100, 301, 50))
    + "[2 2] 0 d 100 380 m 300 380 l S [] 0 d 100 350 9 9 re S\n"
)


def middle(data):
    """The part of a page that the drawings above are in."""
    return np.asarray(picture_of(data).crop((190, 570, 610, 900))).astype(int)


@pytest.mark.parametrize("drawn", [PICTURE, SIGNATURE, STROKES, BAR_CODE], ids=range(4))
def test_ink_that_was_not_read_is_covered(redact, drawn):
    original = pdf([WORDS, drawn])
    copy = redact("a.pdf", original)
    assert copy.unread == REMOVED and text_of("a.pdf", copy.data) == "We paid [PER] in May"
    assert (middle(copy.data)[middle(original) < 128] < 128).mean() < 0.3


def test_rules_and_table_lines_stay(redact):
    original = pdf([WORDS, TABLE])
    copy = redact("a.pdf", original)
    old, new = (
        (middle(one) < 200).reshape(33, 10, 42, 10).any((1, 3)) for one in (original, copy.data)
    )
    assert copy.unread == [] and new[old].all() and new.sum() < 1.3 * old.sum()


def test_words_over_a_picture_stay_and_words_under_it_stay_hidden(redact):
    copy = redact(
        "a.pdf", pdf([line(110, 470, "under it"), PICTURE, line(110, 420, "over it", 20)])
    )
    assert text_of("a.pdf", copy.data) == "over it"
    assert (
        middle(copy.data)[50:80, 25:150].min() > 250 > 50 > middle(copy.data)[140:180, 25:150].min()
    )


@pytest.mark.parametrize(
    "hidden",
    [
        ["1 g", line(72, 600, "the secret sum"), "0 g"],
        ["3 Tr", line(72, 600, "the secret sum"), "0 Tr"],
        ["q 0 0 9 9 re W n", line(72, 600, "the secret sum"), "Q"],
        [line(-300, 600, "the secret sum")],
        [line(73, 600, "the secret sum"), "1 g 60 590 200 30 re f 0 g"],
    ],
    ids=["white", "invisible", "clipped", "off the page", "painted over"],
)
def test_the_text_layer_holds_only_what_can_be_seen(redact, hidden):
    content = [one + "\n" for one in hidden] + [line(72, 600, "A corrected figure")]
    assert text_of("a.pdf", redact("a.pdf", pdf(content)).data) == "A corrected figure"


def test_a_word_that_was_blacked_out_on_a_scan_is_not_in_the_layer(redact):
    words = [line(72, 700, "The sum is", 14), line(160, 700, "secret", 14)]
    image = picture_of(pdf([*words, "155 695 60 20 re f"]), scale=1).tobytes().hex()
    scan = f"q 612 0 0 792 0 0 cm BI /W 612 /H 792 /BPC 8 /CS /G /F /AHx ID {image}> EI Q 3 Tr\n"
    assert text_of("a.pdf", redact("a.pdf", pdf([scan, *words])).data) == "The sum is"


def test_a_scan_that_lies_over_its_text_is_read_as_a_scan(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pytest.warns(WidenerWarning, match="pages with no text"):
        assert text_of("a.pdf", pdf([*column(72, ["one two three four five"] * 10), SCAN])) == ""


def test_a_black_box_on_a_layer_still_hides_its_words(redact):
    box = "<< /Subtype /Square /IC [0 0 0] /OC << /Type /OCG >> /Rect [108 690 170 715] >>"
    copy = redact("a.pdf", pdf(WORDS, objects=[box], page="/Annots [4 0 R]"), "Nobody")
    assert text_of("a.pdf", copy.data).split() == ["We", "paid", "in", "May"]


def test_pictures_are_kept_on_request(redact):
    copy = redact("a.pdf", original := pdf([WORDS, PICTURE]), pictures="keep")
    assert copy.unread == ["pictures, kept unread"]
    assert np.abs(middle(copy.data) - middle(original)).mean() < 4


def test_pictures_are_read_on_request(redact):
    pytest.importorskip("rapidocr")
    shot = picture_of(pdf(line(20, 700, "Ring Marta Brenmark today", 24))).crop((0, 100, 640, 260))
    shot.save(png := io.BytesIO(), "PNG")
    page = f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
    copy = redact("a.html", page, "Marta Brenmark", pictures="read")
    seen = text_of("a.png", base64.b64decode(copy.data.split(b"base64,")[1].split(b'"')[0]))
    assert seen.startswith("Ring") and seen.endswith("today") and "Bren" not in seen
    drawn = "q 320 0 0 80 100 400 cm BI /W 640 /H 160 /BPC 8 /CS /G /F /AHx ID "
    drawn += f"{shot.tobytes().hex()}> EI Q"
    copy = redact("a.pdf", pdf([WORDS, drawn]), "Marta Brenmark", pictures="read")
    assert text_of("a.pdf", copy.data).endswith("Ring [PER] today")
    assert "Bren" not in text_of("a.pdf", scanned(copy.data))


def test_ocr_is_given_the_threads_of_the_run(redact, monkeypatch):
    pytest.importorskip("rapidocr")
    asked = []
    monkeypatch.setattr(Listed, "threads", 1, raising=False)
    monkeypatch.setattr(ocr, "_engine", lambda threads: asked.append(threads) or (lambda _: None))
    Image.effect_noise((40, 40), 9).save(png := io.BytesIO(), "PNG")
    assert redact("a.png", png.getvalue()).unread == ["a picture with no text, removed"]
    assert set(asked) == {1}


def test_black_text_is_stored_without_changing_a_pixel(tmp_path, poppler):
    lines = [f"Line {i}: the quick brown fox, jumping over 1,{i}00 lazy dogs?" for i in range(20)]
    page = picture_of(pdf([*column(20, lines), *column(330, lines, 705), TABLE]), scale=3)
    page = page.point(lambda grey: 255 * (grey > 127)).convert("RGB")
    out = PicturedPdf()
    data = out.start() + out.page((612, 792), page, []) + b"".join(out.end())
    (path := tmp_path / "a.pdf").write_bytes(data)
    (stored,) = pdfium.PdfDocument(data)[0].get_objects()
    assert stored.get_filters() == ["JBIG2Decode"] and poppler(path) == ""
    assert not ImageChops.difference(stored.get_bitmap().to_pil().convert("RGB"), page).getbbox()


def test_a_person_sees_a_page_draws_on_it_and_gives_a_picture_back(file, tmp_path):
    letter = file("a.eml", bytes(mail("Hi", attachments={"b.pdf": pdf([WORDS, PICTURE])})))
    path = Path(tmp_path, "case")
    redact_files(letter, output=tmp_path / "out", case=path, tagger=Listed("Odo Varnick"))
    with store.opened(path) as case:
        (own,), strings = case.files(), Strings(case, Policy(), Rules())
        (page,) = pages_of(case, own, strings)
        assert (page.id, page.title, page.number) == ("/b.pdf#1", "b.pdf, page 1", 1)
        shown = painted(case, own, strings, page.id)
        ((mask, start),), (removed,) = shown.masks, shown.removed
        assert start == len("We paid ") and mask.top < 92 / 792 < mask.bottom
        assert removed == pytest.approx((100 / 612, 292 / 792, 300 / 612, 392 / 792), abs=0.002)
        drawing = Drawing([Area(0.1, 0.1, 0.137, 0.13)], [removed])
        assert painted(case, own, strings, page.id, drawing).removed == []
        with masked_bytes(case, own, strings, Copy(), drawings={page.id: drawing}) as data:
            copy = base64.b64decode(data.read().split(b"\n\n")[-2].split(b"--")[0])
    assert text_of("b.pdf", copy) == "paid [PER] in May"
    assert np.median(middle(copy)[30:200, 30:400]) == pytest.approx(0x60, abs=8)
