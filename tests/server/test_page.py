"""The review page, in a browser."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.server.browsing import choose, download, masked, paste, press, says, select
from tests.server.servers import reviewing, serving

LETTER = "😀 Ilsa Brenmark sued Odo Varnick\r\nof Quorix before Corwin Ashgrove in Velmora."
REPLY = "Judge Ashgrove, Mr Varnick has left Velmora."


@pytest.fixture(scope="module")
def url():
    with serving(key=None) as client:
        yield str(client.base_url)


@pytest.fixture
def page(page, url):
    page.goto(url)
    return page


def test_from_files_to_masked_files(page, file, url):
    expect(page.locator("#desk")).to_be_hidden()
    choose(page, file("a.txt", LETTER), file("b.txt", REPLY))
    assert page.locator("#sheet .text").text_content() == LETTER
    assert page.locator("mark.doubt").all_text_contents() == ["Quorix"]

    page.locator("mark", has_text="Corwin Ashgrove").click()
    press(page, "Keep visible")
    says(page, "visible, in 2 places")
    page.locator("#names").get_by_role("button", name="Quorix").click()
    page.get_by_label("Label", exact=True).select_option("LOC")
    press(page, "Mask")
    says(page, "as LOC")
    select(page, " Velmora")
    press(page, "Mask the selection")
    page.get_by_label("Label", exact=True).select_option("LOC")
    press(page, "Mask")
    says(page, "Masked “Velmora”")
    page.locator("mark", has_text="Odo Varnick").click()
    page.get_by_label("Everywhere").uncheck()
    press(page, "Not a name")
    says(page, "not a name, in 1 place")

    with zipfile.ZipFile(download(page, "Download masked files").path()) as archive:
        assert [archive.read(name).decode() for name in ("a.txt", "b.txt")] == [
            "😀 [PER-1] sued Odo Varnick\r\nof [LOC-1] before Corwin Ashgrove in [LOC-2].",
            "Judge Ashgrove, Mr [PER-2] has left [LOC-2].",
        ]
    press(page, "b.txt")
    expect(page.locator("#released")).to_have_text("b.txt")
    assert download(page, "Download this file").path().read_text().startswith("Judge Ashgrove")
    assert all(one.removeprefix("blob:").startswith(url) for one in page.requests)


def test_by_keyboard_alone(page):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#text")
    page.keyboard.insert_text(LETTER)
    tab_to("#paste button")
    page.keyboard.press("Enter")
    says(page, "Added")
    page.keyboard.press("n")
    expect(page.get_by_role("dialog", name="Quorix")).to_contain_text("unsure")
    page.keyboard.press("x")
    says(page, "not a name")
    expect(page.locator("mark:focus")).to_have_text("Quorix")
    tab_to("mark")
    page.keyboard.press("Enter")
    page.keyboard.press("k")
    says(page, "Kept “Corwin Ashgrove”")
    page.keyboard.press("/")
    page.keyboard.type("velmora\n")
    says(page, "in 1 place")
    assert masked(page) == ["Ilsa Brenmark", "Odo Varnick", "Velmora"]
    for keys, said in (("Control+z", "Undone: Masked"), ("Control+z", "Undone: Kept")):
        page.keyboard.press(keys)
        says(page, said)
    assert masked(page) == ["Ilsa Brenmark", "Odo Varnick", "Corwin Ashgrove"]
    page.keyboard.press("Control+Shift+z")
    says(page, "Redone")
    tab_to("#download")
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    assert "sued [PER-2]\nof Quorix before Corwin" in started.value.path().read_text("utf-8")


def test_dismissing_a_doubt_leaves_the_sure_mentions_masked(page):
    paste(page, "Hope Winter saw it. Winter was cold.")
    says(page, "Added")
    press(page, "Check next")
    press(page, "Not a name")
    says(page, "not a name")
    assert masked(page) == ["Hope Winter"]


def test_saved_corrections_resume_the_review(page, file, tmp_path):
    choose(page, file("a.txt", LETTER))
    page.locator("mark", has_text="Corwin Ashgrove").click()
    press(page, "Keep visible")
    says(page, "Kept")
    download(page, "Save corrections").save_as(tmp_path / "saved.jsonl")
    page.reload()
    choose(page, tmp_path / "saved.jsonl", tmp_path / "a.txt")
    assert page.locator("#files button").all_text_contents() == ["a.txt1"]  # with its doubt
    assert "before Corwin Ashgrove" in download(page, "Download masked files").path().read_text()


def test_filters_outlast_another_text(page):
    paste(page, "Odo Varnick left Paris.")
    page.get_by_label("LOC 1").uncheck()
    says(page, "Changed")
    page.locator("#least").fill("1")
    says(page, "confidence")
    paste(page, "Ilsa Brenmark and Corwin Ashgrove love Paris.")
    says(page, "Added text 2")
    assert not page.get_by_label("LOC 2").is_checked()
    assert masked(page) == ["Ilsa Brenmark"]  # whose 0.9968 is shown as 1.00


def test_a_closed_file_can_be_brought_back(page):
    paste(page, REPLY)
    press(page, "Close this file")
    says(page, "Closed")
    press(page, "Undo")
    expect(page.locator("#sheet")).to_have_text(REPLY)


def test_typed_text_is_safe_from_a_drop_and_a_bad_file_is_named(page):
    page.locator("#text").fill("typed")
    script = """() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array([77, 0, 108])], "bad.txt"));
        transfer.items.add(new File([], "empty.txt"));
        transfer.items.add(new File(["<img src=x onerror=alert(1)> Paris"], "<b>.txt"));
        return transfer;
    }"""
    page.dispatch_event("#text", "drop", {"dataTransfer": page.evaluate_handle(script)})
    says(page, "Added <b>.txt")
    assert page.locator("#sheet").text_content() == "<img src=x onerror=alert(1)> Paris"
    bad, empty = page.locator("#problems li").all_text_contents()
    assert bad.startswith("bad.txt") and "under “Choose files”" in bad
    assert empty.startswith("empty.txt has no text")
    expect(page.locator("#text")).to_be_visible()
    expect(page.locator("#text")).to_have_value("typed")


def test_empty_text_gets_a_message(page):
    paste(page, REPLY)
    says(page, "Added")
    paste(page, " ")
    says(page, "There is no text")


def test_decisions_show_before_the_server_answers_and_are_undone_singly(page):
    paste(page, "Ilsa Brenmark, Odo Varnick and Corwin Ashgrove left Paris.")
    says(page, "Added")
    held = []
    page.route("**/step", lambda route: held.append(route), times=1)
    for name in ("Ilsa", "Odo", "Corwin"):
        page.locator("mark", has_text=name).click()
        press(page, "Keep visible")
        expect(page.locator("mark.kept", has_text=name)).to_be_visible()
    held[0].continue_()
    says(page, "Kept “Corwin")
    assert masked(page) == ["Paris"]
    press(page, "Undo")
    says(page, "Undone")
    assert masked(page) == ["Corwin Ashgrove", "Paris"]


def test_a_wrong_key_is_called_wrong(page):
    with serving(key="sésame ключ") as client:
        page.goto(str(client.base_url))
        paste(page, "Paris")
        status = page.locator("#status")
        expect(status).to_have_text("Enter the API key.")
        page.get_by_label("API key").fill("ключ")
        press(page, "Unlock")
        expect(status).to_contain_text("The key is wrong")
        page.get_by_label("API key").fill("sésame ключ")
        press(page, "Unlock")
        expect(page.locator("mark")).to_have_text("Paris")


def test_it_fits_a_phone(page, file):
    page.set_viewport_size({"width": 390, "height": 700})
    choose(page, file("long" * 40 + ".txt", f"{LETTER} {'x' * 200}"))
    page.locator("mark", has_text="Odo Varnick").click()
    for name in ("Mask", "Keep visible", "Not a name"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_masking_a_doubt_makes_the_one_change_that_the_box_says(page):
    paste(page, "Hope Winter wrote. Hope you are well. We met Hope, and Ms Winter saw Hope Winter.")
    page.locator("mark", has_text="Hope Winter").first.click()
    press(page, "Keep visible")
    says(page, "Kept")
    before, n_kept = masked(page), page.locator("mark.kept").count()
    assert n_kept >= 3
    press(page, "Check next")
    expect(page.get_by_role("dialog", name="Hope")).to_contain_text("(1 mention in 1 file)")
    press(page, "Mask")
    says(page, "Masked “Hope” as PER, in 1 place")
    assert (masked(page), page.locator("mark.kept").count()) == (["Hope", *before], n_kept)


def test_a_download_is_named_as_it_is_shown(page, file):
    choose(page, file("Roof 4471.txt", "It is open."), file("Invoice 2025-03-12.txt", "Paid."))
    select(page, "4471", "#name")
    press(page, "Mask the selection")
    page.get_by_label("Label", exact=True).select_option("ID")
    press(page, "Mask")
    expect(page.locator("#released")).to_have_text("Roof ID-1.txt")
    assert download(page, "Download this file").suggested_filename == "Roof ID-1.txt"
    press(page, "Invoice 2025-03-12.txt")
    expect(page.locator("#released")).to_have_text("Invoice DATE-1.txt")
    page.get_by_label("DATE 1").uncheck()
    expect(page.locator("#released")).to_have_text("Invoice 2025-03-12.txt")
    assert download(page, "Download this file").suggested_filename == "Invoice 2025-03-12.txt"


def test_a_name_in_lower_case_can_be_reviewed(page, file):
    choose(page, file("rufus-varnick.txt", "Odo Varnick paid."))
    expect(page.locator("#name .text")).to_have_text("rufus-varnick")
    page.locator("#phrase").fill("Rufus Varnick")
    press(page, "Add")
    says(page, "Masked")
    assert download(page, "Download this file").suggested_filename == "PER-2.txt"


@pytest.mark.parametrize("n_before", [0, 60])
def test_a_doubt_and_its_sentence_can_be_seen_on_a_phone(page, n_before):
    page.set_viewport_size({"width": 390, "height": 700})
    paste(page, "Nothing happened that day.\n" * n_before + "Then we asked Quorix to pay.")
    press(page, "Check next")
    expect(page.get_by_role("dialog")).to_contain_text("1 mention")
    expect(page.locator("#editor-sentence")).to_have_text("Then we asked Quorix to pay.")
    word, box = (page.locator(one).bounding_box() for one in ("mark.doubt", "#editor"))
    assert 0 < word["y"] < word["y"] + word["height"] < box["y"]


def test_a_note_stands_beside_its_mark(page):
    paste(page, "It was a long day. " * 30 + "Odo Varnick left.")
    mark = page.locator("mark")
    mark.locator("span").hover(position={"x": 4, "y": 4})
    place = "mark => ['left', 'top'].map((side) => getComputedStyle(mark, '::before')[side])"
    left, top = (float(one.removesuffix("px")) for one in mark.evaluate(place))
    line = mark.evaluate("mark => mark.getClientRects()[0].toJSON()")
    assert abs(left - line["x"]) < 300 and 0 < line["y"] - top < 80


def test_a_double_click_adds_one_text(page):
    page.locator("#text").fill(REPLY)
    page.get_by_role("button", name="Find names").dblclick()
    expect(page.locator("#sheet")).to_have_text(REPLY)
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    assert page.locator("#files button").all_text_contents() == ["text 1.txt"]


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_decision_waits_while_the_server_is_down(page, tmp_path, is_stored):
    def server(port):
        return (
            reviewing(tmp_path / "case", port=port) if is_stored else serving(key=None, port=port)
        )

    with server(0) as client:
        page.goto(f"{client.base_url}/#sesame")
        expect(page.locator("#text")).to_be_visible()
        paste(page, "Odo Varnick and Ilsa Brenmark left Paris.")
        page.locator("mark", has_text="Odo").click()
        press(page, "Keep visible")
        says(page, "Kept “Odo")
    page.locator("mark", has_text="Paris").click()
    press(page, "Keep visible")
    expect(page.locator("#offline")).to_be_visible()
    assert masked(page) == ["Ilsa Brenmark"]
    with server(client.base_url.port):
        says(page, "Kept “Paris")
        expect(page.get_by_role("alert")).to_have_count(0)
        text = download(page, "Download masked files").path().read_text()
    assert text == "Odo Varnick and [PER-1] left Paris."


def test_labels_are_told_apart_by_colour_line_and_tag(page):
    paste(page, "Quorix, 1 May 1977")
    expect(page.locator("mark")).to_have_count(2)
    looks = """marks => marks.map((mark) => [getComputedStyle(mark).backgroundColor,
        getComputedStyle(mark).borderBottomStyle, getComputedStyle(mark, "::after").content])"""
    firm, date = page.locator("mark").evaluate_all(looks)
    assert all(one != other for one, other in zip(firm, date, strict=True))


def test_a_stored_case_is_worked_through_and_outlasts_a_reload(page, file, tmp_path):
    file("in/a.txt", LETTER), file("in/b.txt", "Hope Winter left.")
    with reviewing(tmp_path / "case", tmp_path / "in") as client:
        page.goto(str(client.base_url))
        expect(page.get_by_role("alert")).to_contain_text("lacks the case's token")
        page.goto(f"{client.base_url}/#sesame")
        expect(page.locator("#left")).to_have_text("1 doubt to check. 2 files to read.")
        page.get_by_text("Add a label of your own").click()
        page.get_by_label("Its name").fill("supplier")
        press(page, "Add the label")
        says(page, "Added the label SUPPLIER")
        press(page, "Check next")
        page.get_by_label("Label", exact=True).select_option("SUPPLIER")
        page.get_by_text("Give a reason").click()
        page.get_by_label("Reason").fill("s.43 makes it exempt")
        page.keyboard.press("Enter")
        says(page, "as SUPPLIER")
        press(page, "Checked")
        page.locator("mark", has_text="Hope Winter").click()
        page.get_by_text("Give a reason").click()
        page.get_by_label("Same as").fill("Ilsa")
        expect(page.locator("#others option")).to_have_count(1)
        page.get_by_label("Same as").fill("Ilsa Brenmark (PER-1)")
        press(page, "Join")
        says(page, "Joined")
        expect(page.locator("mark")).to_have_attribute("data-label", "PER-1")
        page.keyboard.press("c")
        expect(page.locator("#left")).to_contain_text("Nothing is left")
        page.reload()
        expect(page.locator("#left")).to_contain_text("Nothing is left")
        assert "s.43 makes it exempt" in download(page, "Download log").path().read_text()
        page.get_by_label("Search the case").fill("left")
        page.locator("#names .hit").click()
        expect(page.locator("#mask-selection")).to_be_visible()
        assert page.evaluate("getSelection().toString()") == "left"
        page.get_by_label("Policy").select_option("direct")
        says(page, "policy direct")


def test_a_table_is_one_and_a_column_is_masked_whole(page, file):
    choose(page, file("a.csv", "Ward,Surname\nElm,Yarrow\nOak,Okoro\n"))
    assert page.locator("#sheet tbody tr").all_text_contents() == ["ElmYarrow", "OakOkoro"]
    page.get_by_label("The column Ward").select_option("LOC")
    page.get_by_label("The column Surname").select_option("keep")
    says(page, "Kept the column")
    assert masked(page) == ["Elm", "Oak"]


def test_a_reload_that_would_lose_work_is_warned_of(page):
    leaving = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert not page.evaluate(leaving)
    paste(page, REPLY)
    says(page, "Added")
    assert page.evaluate(leaving)
    download(page, "Save corrections")
    says(page, "Downloaded")
    assert not page.evaluate(leaving)
