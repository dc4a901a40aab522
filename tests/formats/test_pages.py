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
