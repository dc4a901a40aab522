from itertools import accumulate

import pytest

from widener import Document, Entity, write

MARKUP = '<img src=x onerror=alert(1)></div><script>alert("2")</script>&amp;'


def test_the_entity_page(page, tmp_path):
    text = f"Odo joined Quorix. {MARKUP}"
    entities = (
        Entity(0, 3, "PER", "Odo", 0.99, 3, 0.6667),
        Entity(11, 17, "ORG", "Quorix", 0.6),
        Entity(19, 23, '"><b>', "<img", 0.9),
    )
    write([Document(text, MARKUP, entities)], tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator(".text").text_content() == text
    assert page.locator("h2").text_content() == MARKUP
    assert page.locator("img, b").count() == 0
    assert len(page.requests) == 1

    def style(name, pseudo, i=0):
        return page.locator("mark").nth(i).evaluate(f"m => getComputedStyle(m, {pseudo!r}).{name}")

    assert style("backgroundColor", "", 0) != style("backgroundColor", "", 1)
    assert style("content", "::before") == "none"
    page.locator("mark").first.focus()
    assert style("content", "::before") == '"PER, score 0.99, 2 of 3 votes"'
    page.locator("mark").nth(1).hover()
    assert style("content", "::before", 1) == '"ORG, score 0.60"'

    page.get_by_label("PER 1").uncheck()
    assert page.locator("mark:not(.off)").all_text_contents() == ["Quorix", "<img"]
    page.locator("#least").fill("0.7")
    assert page.locator("mark:not(.off)").all_text_contents() == ["<img"]
    assert page.locator(".text").text_content() == text


def test_the_evaluation_page(page, cli, file, tmp_path):
    rows = (
        "Odo B-PER B-ORG\n<b>left</b> O O\n\nIlsa B-PER B-PER\nBrenmark I-PER O\n\nOslo B-LOC O\n"
        "\nIt O B-ORG\n\nTea B-PER B-PER\n"
    )
    assert cli("score", "--last-two", file("both", rows), "-o", tmp_path / "a.html").status == 0
    page.goto((tmp_path / "a.html").as_uri())

    def cells(section, row):
        return (
            page.locator(f"#{section} tr", has=page.locator(f"th[scope=row]:text-is('{row}')"))
            .locator("td")
            .all_text_contents()
        )

    assert cells("scores", "PER") == ["50.00", "33.33", "40.00", "3", "2", "1"]
    assert cells("confusion", "PER") == ["", "1", "1", "1"]
    assert page.locator("#wrong-label .text").all_text_contents() == ["Odo <b>left</b>"] * 2
    assert page.locator("#wrong-boundary mark").all_text_contents() == ["Ilsa Brenmark", "Ilsa"]
    assert page.locator("#missed mark").all_text_contents() == ["Oslo"]
    assert page.locator("#spurious mark").all_text_contents() == ["It"]

    assert page.evaluate("find('PER → ORG')")  # the browser's own search
    page.get_by_label("Errors with the label").select_option("ORG")
    assert page.locator("li:visible > b").all_text_contents() == ["(none) → ORG", "PER → ORG"]
    assert page.locator("#missed summary").text_content() == "Missed: 0 of 1"
    page.get_by_label("Errors with the label").select_option("any")
    assert page.locator("li:not([hidden])").count() == 4


@pytest.fixture
def show(page, tmp_path):
    def show(*documents):
        write(documents, tmp_path / "a.html")
        page.goto((tmp_path / "a.html").as_uri())

    return show


SCORED = Document(
    "Odo Ilsa Oslo",
    entities=(
        Entity(0, 3, "PER", "Odo", 0.9968),
        Entity(4, 8, "PER", "Ilsa", 0.9949),
        Entity(9, 13, "LOC", "Oslo", 1.0),
    ),
)


def test_the_slider_goes_by_the_score_that_is_shown(page, show):
    show(SCORED)
    page.locator("#least").fill("1")
    assert page.locator("mark:not(.off)").all_text_contents() == ["Odo", "Oslo"]


def test_filters_and_marks_come_back_together(page, show):
    show(SCORED)
    page.get_by_label("LOC 1").uncheck()
    page.locator("#least").fill("1")
    page.goto("about:blank")
    page.go_back()
    assert page.locator("#least").input_value() == "1"
    assert not page.get_by_label("LOC 1").is_checked()
    assert page.locator("mark:not(.off)").all_text_contents() == ["Odo"]


@pytest.mark.parametrize("width", [390, 700])
def test_the_focus_and_its_note_stay_in_sight(page, show, width):
    page.set_viewport_size({"width": width, "height": 300})
    words = [f"{'went on ' * (i % 7 * 3)}Odo " for i in range(24)]
    entities = tuple(
        Entity(end - 4, end - 1, f"LABEL{i % 9}", "Odo", 0.9, 3, 1.0, "model")
        for i, end in enumerate(accumulate(map(len, words)))
    )
    show(Document("".join(words), entities=entities))
    page.locator("mark").last.focus()
    in_sight = """async () => {
        await new Promise(requestAnimationFrame);
        const mark = document.activeElement, box = mark.getClientRects()[0];
        const style = getComputedStyle(mark, "::before");
        const [left, top, width] = [style.left, style.top, style.width].map(parseFloat);
        return document.elementFromPoint(box.left + 3, box.top + 3) === mark
            && left >= 0 && left + width <= innerWidth && top >= 0 && Math.abs(top - box.top) < 60;
    }"""
    for _ in entities:
        assert page.evaluate(in_sight)
        page.keyboard.press("Shift+Tab")


PAGED = Document(
    "Odo left.\n\nCall a@b.org",
    entities=(
        Entity(0, 3, "PER", "Odo", 0.9, found_by="model"),
        Entity(16, 23, "EMAIL", "a@b.org", found_by="pattern"),
    ),
    nested=(Entity(18, 23, "URL", "b.org", found_by="pattern"),),
    pages=((0, 9), (11, 23)),
)


def test_a_mark_gives_its_page_and_what_found_it(page, show):
    show(PAGED)
    assert page.locator(".text").text_content() == PAGED.text
    assert page.locator("mark").evaluate_all("marks => marks.map(m => m.dataset.note)") == [
        "PER, score 0.90, found by model, page 1",
        "EMAIL, found by pattern, page 2",
        "URL, found by pattern, page 2",
    ]


def test_the_terminal_shows_where_pages_begin(capsys):
    write([PAGED], "-", format="terminal")
    assert capsys.readouterr().out == (
        "-- page 1 --\n[Odo PER] left.\n\n-- page 2 --\nCall [a@b.org EMAIL]\n"
    )


def test_the_text_stays_put_while_tab_goes_through_the_filters(page, show):
    show(*[SCORED] * 60)
    page.get_by_label("LOC 60").focus()
    page.evaluate("scrollTo(0, 3000)")
    for key in ("Tab", "Tab", "Shift+Tab"):
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.closest('.bar') && scrollY") == 3000


def test_a_label_that_the_gold_lacks_gets_a_hint(cli, page, file, tmp_path):
    gold = file("gold.conll", "Odo B-PER\nDutch O\n")
    found = file("found.conll", "Odo B-PER\nDutch B-MISC\n")
    assert "add --ignore MISC" in cli("score", gold, found, "-o", tmp_path / "a.html").err
    page.goto((tmp_path / "a.html").as_uri())
    said = page.locator("#scores").text_content()
    assert f"{found} is scored against {gold}." in said
    assert "add --ignore MISC" in said
    assert not cli("score", gold, found, "--ignore", "MISC").err
    evaluated = cli(
        "evaluate", gold, "-m", "english-fast", "--threads", 1, "-o", tmp_path / "a.html"
    )
    page.reload()
    assert evaluated.status == 0
    assert f"The model english-fast is scored on {gold}." in page.locator("#scores").text_content()
