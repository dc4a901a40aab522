"""Pages and pictures on the review page, in a browser, and in what `redact` then writes."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import paperwork
from tests.server.browsing import press, says
from tests.server.reviewer import Review
from tests.server.servers import reviewing
from widener import UsageError, WidenerWarning, redact_files

# 612 by 792 points, with a grey picture in the middle
PICTURE = "q 100 0 0 100 256 346 cm BI /W 3 /H 2 /BPC 8 /CS /G /F /AHx ID 606060606060> EI Q"
TEXT = paperwork.line(72, 700, "Odo Varnick signed.", 20) + paperwork.line(72, 150, "Velmora", 20)


def has_picture(data):
    image = paperwork.picture_of(data)
    return abs(image.getpixel((image.width // 2 - 30, image.height // 2 + 30)) - 0x60) < 10


def released(folder, **options):
    redact_files(output=folder / "out", case=folder / "case", **options)
    return Path(folder, "out", "a.pdf").read_bytes()


def test_a_box_is_drawn_a_picture_given_back_and_a_mark_settled_on_the_page(page, file, tmp_path):
    given = file("in/a.pdf", paperwork.pdf(f"{TEXT}\n{PICTURE}"))
    page.set_viewport_size({"width": 1000, "height": 1200})
    with reviewing(tmp_path / "case", given) as client:
        page.goto(f"{client.base_url}/#sesame")
        page.locator("#pages").get_by_role("button", name="Odo Varnick").click()
        expect(page.get_by_text("Drop files here")).to_be_hidden()
        press(page, "Keep visible")
        says(page, "Kept")
        expect(page.locator("mark.area")).to_have_count(0)
        press(page, "Give back")
        says(page, "Gave back what was removed from page 1")
        paper = page.locator(".paper").bounding_box()
        for move, x, y in ((page.mouse.down, 0.4, 0.84), (page.mouse.up, 0.05, 0.76)):
            page.mouse.move(paper["x"] + x * paper["width"], paper["y"] + y * paper["height"])
            move()
        says(page, "Drew a box")
        page.reload()
        for name in ("Take the box away", "Remove again"):
            expect(page.get_by_role("button", name=name)).to_be_visible()
        press(page, "Text")
        expect(page.locator("#sheet mark.kept")).to_be_visible()
        (shown,) = Review(client).download().values()
    assert released(tmp_path) == shown and has_picture(shown)
    assert paperwork.text_of("a.pdf", shown).split() == ["Odo", "Varnick", "signed."]


def test_a_picture_that_has_changed_is_removed_again(file, tmp_path):
    given = file("in/a.pdf", paperwork.pdf(f"{TEXT}\n{PICTURE}"))
    with reviewing(tmp_path / "case", given) as client:
        review = Review(client)
        own = {"file": review.sheets()[0]["id"], "page": "#1"}
        assert not has_picture(review.download()["a.pdf"])
        review.take("draw", **own, action="give", area=review.ask("painted", **own)["removed"][0])
    assert has_picture(released(tmp_path))
    given.write_bytes(paperwork.pdf(f"{TEXT}\n{PICTURE.replace('6060>', '6061>')}"))
    assert not has_picture(released(tmp_path))


def test_pictures_that_the_review_kept_are_removed_if_redact_is_told_to(tmp_path):
    with reviewing(tmp_path / "case", pictures="keep") as client:
        Review(client, a_pdf=paperwork.pdf(f"{TEXT}\n{PICTURE}"))
    assert has_picture(released(tmp_path))
    with pytest.warns(WidenerWarning, match="may differ from its page"):
        assert not has_picture(released(tmp_path, pictures="remove"))


def test_a_box_that_is_undone_leaves_the_next_copy(file, tmp_path):
    with reviewing(tmp_path / "case", file("in/a.pdf", paperwork.pdf(TEXT))) as client:
        review = Review(client)
        review.take(
            "draw", file=review.sheets()[0]["id"], page="#1", action="box", area=[0, 0.5, 1, 1]
        )
    assert "Velmora" not in paperwork.text_of("a.pdf", released(tmp_path))
    with pytest.raises(UsageError, match="Boxes were drawn"):
        redact_files(output=tmp_path / "a.txt", case=tmp_path / "case")
    with reviewing(tmp_path / "case") as client:
        Review(client).take("undo")
    assert "Velmora" in paperwork.text_of("a.pdf", released(tmp_path))
