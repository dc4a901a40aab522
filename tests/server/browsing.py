"""What a person does on the review page."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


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


def select(page, word, within="#sheet"):
    script = """([word, within]) => {
        const node = [...document.querySelectorAll(`${within} .text`)]
            .flatMap((text) => [...text.childNodes])
            .find((node) => node.data?.includes(word));
        const at = node.data.indexOf(word);
        getSelection().setBaseAndExtent(node, at, node, at + word.length);
    }"""
    page.evaluate(script, [word, within])
