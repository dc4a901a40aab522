"""The review page, in a browser."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.server.servers import serving

LETTER = "😀 Ilsa Brenmark sued Odo Varnick\r\nof Quorix before Corwin Ashgrove in Velmora."
REPLY = "Judge Ashgrove, Mr Varnick has left Velmora."

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def url():
    with serving(key=None) as client:
        yield str(client.base_url)


@pytest.fixture
def page(page, url):
    page.goto(url)
    return page


def says(page, text):
    expect(page.get_by_role("status").first).to_contain_text(text)
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paste(page, text):
    if not page.locator("#text").is_visible():
        page.get_by_text("Add documents").click()
    page.locator("#text").fill(text)
    press(page, "Find names")


def choose(page, *paths):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose files")
    chooser.value.set_files(paths)
    says(page, "Added")


def download(page, button):
    with page.expect_download() as started:
        press(page, button)
    return started.value


def masked(page):
    return page.locator("mark.masked").all_text_contents()


def select(page, word):
    script = """word => {
        const node = [...document.querySelector("#sheet .text").childNodes]
            .find((node) => node.data?.includes(word));
        const at = node.data.indexOf(word);
        getSelection().setBaseAndExtent(node, at, node, at + word.length);
    }"""
    page.evaluate(script, word)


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
    assert page.locator("#files button").all_text_contents() == ["a.txt"]
    assert "before Corwin Ashgrove" in download(page, "Download masked files").path().read_text()


def test_filters_outlast_another_text(page):
    paste(page, "Odo Varnick left Paris.")
    page.get_by_label("LOC 1").uncheck()
    says(page, "Changed")
    page.locator("#least").fill("1")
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
    bad, empty = page.get_by_role("alert").locator("li").all_text_contents()
    assert bad.startswith("bad.txt") and "under “Choose files”" in bad
    assert empty.startswith("empty.txt has no text")
    expect(page.locator("#text")).to_be_visible()
    expect(page.locator("#text")).to_have_value("typed")


def test_empty_text_gets_a_message(page):
    paste(page, REPLY)
    says(page, "Added")
    paste(page, " ")
    says(page, "There is no text")


def test_a_change_that_the_server_never_saw_is_not_shown(page):
    paste(page, "Odo Varnick left Paris.")
    says(page, "Added")
    page.context.set_offline(True)
    page.get_by_label("LOC 1").click()
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.get_by_label("LOC 1")).to_be_checked()
    page.locator("mark", has_text="Paris").click()
    with page.expect_event("requestfailed"):
        press(page, "Keep visible")
    expect(page.locator("mark.masked")).to_have_text(["Odo Varnick", "Paris"])


def test_decisions_show_before_the_server_answers_and_are_undone_singly(page):
    paste(page, "Ilsa Brenmark, Odo Varnick and Corwin Ashgrove left Paris.")
    says(page, "Added")
    held = []
    page.route("**/outcome", lambda route: held.append(route), times=1)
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
