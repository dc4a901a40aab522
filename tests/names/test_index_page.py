from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.names.marked import marked
from tests.names.test_mail import THREAD, mail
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


def title(page):
    return page.locator("#entry h2")


def test_a_link_means_the_same_name_in_a_later_index(page, show):
    first = marked("[Odo Varnick], [Ilsa Brenmark], [Tom Hale]")
    show(first)
    links = [one.evaluate("a => a.href") for one in page.locator("#names a").all()]
    show(
        marked("[Leeds|LOC] " * 3),
        marked("[Ilsa M. Brenmark]"),
        marked("[Odo Varnick], [Ilsa Brenmark]"),
    )
    for link, expected in zip(
        links, ["Odo Varnick PER", "Ilsa M. Brenmark PER", "Tom Hale"], strict=True
    ):
        page.goto(link)
        expect(title(page)).to_have_text(expected)
    expect(page.locator("#entry")).to_contain_text("not in this index")
    for stale in ("#1", "#name=%E0", "#name=PER"):
        page.goto(links[0].partition("#")[0] + stale)
        expect(page.locator("#entry")).to_contain_text("not in this index")


def test_namesakes_have_links_of_their_own(page, show):
    show(*(mail(f"[Odo] <{one}@q.example>", "a@q.example") for one in ("x1", "y2")))
    page.get_by_label("Search names").fill("odo")
    for link, address in zip(page.locator("#names a").all(), ("x1@", "y2@"), strict=True):
        link.click()
        expect(page.locator("#contacts")).to_contain_text(address)


def test_undecided_mentions_and_their_candidates_point_to_each_other(page, show):
    show(marked("[Ilsa Brenmark] " * 3), marked("[Tomas Brenmark]"), marked("[Brenmark] " * 2))
    expect(page.locator("#undecided a")).to_have_text(["Brenmark ? 2 mentions"])
    page.locator("#undecided a").click()
    expect(page.locator("#candidates bdi")).to_have_text(["Ilsa Brenmark", "Tomas Brenmark"])


def test_a_search_finds_what_was_meant_first(page, show):
    show(
        marked("[Russia|LOC] [Cleveland Indians|ORG] " * 2),
        marked("[+44 20 7946 0321|PHONE] [Wałęsa] [Varnick] [United States|LOC] [India|LOC]"),
    )
    for text, expected in {
        "Walesa": ["Wałęsa"],
        "020 7946 0321": ["+44 20 7946 0321"],
        "Mr. Varnick": ["Varnick"],
        "US": ["United States"],
        "u.s.": ["United States"],
        "ussi": ["Russia"],
        "India": ["India", "Cleveland Indians"],
    }.items():
        page.get_by_label("Search names").fill(text)
        expect(page.locator("#names bdi")).to_have_text(expected)
    page.keyboard.press("Enter")
    expect(title(page)).to_have_text("India LOC")


def test_back_returns_to_the_same_place(page, show):
    show(*(marked(f"[Odo] at [Pier {i}|LOC]", i) for i in range(250)))
    page.get_by_role("button", name="Show more (150 left)").click()
    link = page.locator("#mentions").get_by_role("link", name="Pier 170", exact=True)
    link.scroll_into_view_if_needed()
    before = page.evaluate("scrollY")
    link.click()
    expect(title(page)).to_have_text("Pier 170 LOC")
    page.go_back()
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == before > 1000


def test_people_come_first_among_companions(page, show):
    show(marked("[Odo] paid [1 May 1977|DATE] in [Leeds|LOC]. " * 2 + "[Ilsa] came. [Odo] left."))
    expect(page.locator("#together bdi")).to_have_text(["Ilsa", "Leeds", "1 May 1977"])


def test_one_key_goes_back_to_the_list(page, show):
    show(*(marked(f"[Odo] at [Pier {i}|LOC]", i) for i in range(150)))
    third = page.locator("#names a").nth(2)
    for key in ("/", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    for key in ("Escape", "Shift+Tab"):
        expect(title(page)).to_be_focused()
        page.keyboard.press(key)
        expect(third).to_be_focused()
        title(page).focus()


def test_a_long_sentence_is_shared_by_the_names_in_it(page, show):
    sentence = marked(f"[Odo] {'went on and ' * 70}met [Ilsa].")
    show(sentence)
    page.get_by_role("link", name="Ilsa 1 sentence").click()
    expect(page.locator("#mentions p")).to_have_text([sentence.text])


def test_the_pictures_lead_to_the_messages(page, show):
    show(*THREAD, mail("x@q.example", "y@q.example", MARKUP.replace("<script>", ""), "", MARKUP))
    page.get_by_role("link", name="Who wrote to whom").click()
    expect(page.locator("#pairs a").first).to_have_text("Varnick, Odo → Hale, Tom 2")
    page.locator("#network .arrow").last.locator("polygon").click()
    expect(page.locator("#chosen")).to_have_text("From Varnick, Odo to Hale, Tom")
    page.locator("#messages summary").last.click()
    expect(page.locator("#messages .text").last).to_contain_text("Again?")

    page.get_by_role("link", name="Show all").click()
    expect(page.locator("#messages summary > bdi").last).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    page.get_by_label("1 Feb 2024: 1 message").click()
    expect(page.locator("#messages li")).to_have_count(1)

    page.locator("#network .node", has_text="Hale, Tom").locator("circle").click()
    expect(page.locator("#contacts bdi")).to_have_text(["tom.hale@q.example"])
    expect(page.get_by_role("heading", name="Messages: 1 sent, 2 received")).to_be_visible()


def test_a_bar_leads_to_the_mentions_of_its_month(page, show):
    days = ("2024-01-09", "2024-01-30", "2024-05-01")
    show(*(replace(marked("[Odo] wrote."), meta={"date": day}) for day in days))
    expect(page.locator(".bars > *")).to_have_count(5)
    page.get_by_label("Jan 2024: 2 mentions").click()
    expect(page.locator("#mentions small")).to_have_text(["0, 9 Jan 2024", "1, 30 Jan 2024"])
