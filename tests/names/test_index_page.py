from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.names.marked import marked
from widener.reports.index import index

MARKUP = '</script><img src=x onerror=alert(1)><!--<script>&amp;"'


@pytest.fixture
def show(page, tmp_path):
    def go(*documents):
        index(documents).write(tmp_path / "index.html")
        page.goto((tmp_path / "index.html").as_uri())

    return go


def test_searching_and_following_names(page, show):
    first = marked(
        "🎉 It rained. Mr. [Varnick] paid\n[Renée Dalquist]. [Odo Varnick] left.", "a.pdf"
    )
    show(
        replace(first, pages=((0, 12), (13, 70))),
        marked("[O. Varnick] wrote. It reached [Leeds|LOC].", "b.txt"),
    )
    listed, sentences = page.locator("#names bdi"), page.locator("#mentions p")
    expect(page.locator("#spellings li")).to_have_text(
        ["Mr. Varnick 1", "Odo Varnick 1", "O. Varnick 1"]
    )
    expect(sentences).to_have_text(
        ["Mr. Varnick paid Renée Dalquist.", "Odo Varnick left.", "O. Varnick wrote."]
    )
    expect(page.locator("#mentions small")).to_have_text([*["a.pdf, page 2"] * 2, "b.txt"])
    expect(page.locator("#together a")).to_have_text(
        ["Renée Dalquist 1 sentence", "Leeds 1 document"]
    )

    page.locator("#together a").first.click()
    expect(page.locator("#mentions mark")).to_have_text(["Varnick", "Renée Dalquist"])
    page.locator("#together a").last.click()
    expect(sentences).to_have_text(["O. Varnick wrote.", "It reached Leeds."])

    page.get_by_label("Search names").press_sequentially("DALQ, renee")
    expect(listed).to_have_text(["Renée Dalquist"])
    page.keyboard.press("Enter")
    expect(page.locator("#entry h2")).to_have_text("Renée Dalquist PER")
    expect(page.locator("#entry h2")).to_be_focused()
    page.go_back()
    expect(page.locator("#entry h2")).to_have_text("Odo Varnick PER")

    page.get_by_label("Search names").fill("")
    page.get_by_label("PER", exact=True).uncheck()
    expect(listed).to_have_text(["Leeds"])
    assert len(page.requests) == 1


def test_text_stays_text(page, show):
    show(marked(f"[{MARKUP}|<b>] {MARKUP}", MARKUP))
    expect(page.locator("#mentions mark")).to_have_text(MARKUP)
    expect(page.locator("#mentions small")).to_have_text(MARKUP)
    assert page.locator("img, b").count() == 0


def test_long_lists_are_drawn_in_steps(page, show):
    show(*(marked(f"[Odo] at [Pier {i}|LOC]", i) for i in range(250)))
    expect(page.locator("#names li")).to_have_count(200)
    page.get_by_role("button", name="Show more (51 left)").click()
    expect(page.locator("#names li")).to_have_count(251)
    page.get_by_role("button", name="Show more (150 left)").click()
    expect(page.locator("#mentions li")).to_have_count(200)


def test_a_long_sentence_is_shown_in_parts_that_fit_a_phone(page, show):
    page.set_viewport_size({"width": 390, "height": 700})
    show(marked(" ".join(["x" * 1000, "[Odo]"] * 2), "y" * 200))
    expect(page.locator("#mentions p")).to_have_text(
        [f"…{'x' * 149} Odo {'x' * 149}…", f"…{'x' * 149} Odo"]
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_empty_index_says_so(page, show):
    show(marked("Nobody."))
    expect(page.locator("#entry")).to_have_text("No names were found.")
