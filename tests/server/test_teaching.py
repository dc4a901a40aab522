"""From a label of one's own, by way of examples, to a model that has it."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import press, says, select
from tests.server.reviewer import Review
from tests.server.servers import Knowing, reviewing
from widener import Tagger
from widener.case import store
from widener.case.review.asked import Asked
from widener.tagger import TagOptions

PARAGRAPHS = [
    "Nothing happened on that day.",
    "The Tern left at dawn.",
    "The Petrel came in late.",
    "Odo Varnick sold the Heron.",
]


@pytest.fixture
def review(tmp_path, monkeypatch):
    ships = ("Tern", "SHIP", 0.95), ("Heron", "SHIP", 0.55), ("Petrel", "SHIP", 0.2)
    monkeypatch.setattr(Knowing, "names", (*Knowing.names, *ships))
    with reviewing(tmp_path / "my.case") as client:
        yield Review(client, a_txt="\n\n".join(PARAGRAPHS))


def accepting(review):
    while place := review.ask("uncertain"):
        yield "\n\n".join(PARAGRAPHS)[place[1] : place[2]]
        review.take("example", place=place)


def tally(review):
    return review.ask("view")["examples"]


def test_the_least_certain_passages_come_first_and_each_comes_once(review):
    review.take("label", label="ship")
    assert list(accepting(review)) == [PARAGRAPHS[i] for i in (3, 2, 1, 0)]
    assert tally(review) == {"passages": 4, "labels": {"SHIP": 3}}
    review.take("undo")
    assert list(accepting(review)) == PARAGRAPHS[:1]


def test_a_new_label_is_sought_where_it_is_marked_and_in_passages_that_were_accepted(review):
    review.take("label", label="hour")
    review.take("mask", phrase="dawn", label="HOUR")
    assert list(accepting(review)) == [PARAGRAPHS[i] for i in (1, 0, 2, 3)]
    review.take("label", label="ship")
    assert len(list(accepting(review))) == 4
    assert tally(review) == {"passages": 4, "labels": {"HOUR": 1, "SHIP": 3}}


def test_a_later_decision_corrects_an_example(review):
    review.take("label", label="ship")
    list(accepting(review))
    review.decide("removed", "Petrel")
    review.decide("kept", "Tern")
    assert tally(review)["labels"] == {"SHIP": 2}
    review.take("mask", phrase="dawn", label="SHIP")
    assert tally(review)["labels"] == {"SHIP": 3}


def test_a_passage_is_not_accepted_while_its_finds_are_hidden(review):
    review.take("label", label="ship", parent="PRODUCT")
    step = {"kind": "example", "place": review.ask("uncertain")}
    assert "Tick SHIP" in review.post("step", step=step).text


def test_training_needs_examples_and_a_free_folder(review, file):
    review.take("label", label="ship")
    assert "no example yet" in review.post("train").text
    list(accepting(review))
    notes = file("my.case.model/notes.txt", "mine")
    assert "is in the way" in review.post("train").text
    assert list(notes.parent.iterdir()) == [notes]


def test_a_temporary_case_does_not_train(client):
    assert "needs a stored case" in Review(client).post("train").text


def test_from_a_new_label_to_a_model_that_finds_it(page, file, tiny, tmp_path):
    file("in/a.txt", "we saw Tern here today\n\nthe word is good and bad")
    file("in/b.txt", "we saw Halvard here today")
    case, base = tmp_path / "my.case", tiny("bert", labels=("O",), spread=0.1)
    with reviewing(case, tmp_path / "in", tagger=TagOptions(base, threads=1)) as client:
        page.goto(f"{client.base_url}/#sesame")
        expect(page.locator("#teaching")).to_be_hidden()
        page.get_by_text("Add a label of your own").click()
        page.get_by_label("Its name").fill("ship")
        press(page, "Add the label")
        says(page, "Added the label SHIP")
        press(page, "Least certain passage")
        expect(page.locator("#passage")).to_have_text("Mark every SHIP in “we saw Tern here today”")
        select(page, "Tern")
        press(page, "Mask the selection")
        press(page, "Mask")
        says(page, "as SHIP")
        for following in ("the word is", "Halvard"):
            page.keyboard.press("a")
            expect(page.locator("#passage")).to_contain_text(following)
        expect(page.locator("#n-examples")).to_have_text("2 passages accepted, with 1 SHIP.")
        press(page, "Checked")
        says(page, "as checked")
        press(page, "Train")
        says(page, "Trained my.case.model")
        expect(page.locator("#passage")).to_contain_text("Halvard")
        expect(page.locator("#n-checked")).to_have_text("0 of 2 files checked")
    with store.opened(case) as stored:
        assert stored.one("SELECT text FROM finds WHERE label = 'SHIP' AND score > 0.5") == "Tern"
        assert Tagger.of(Asked.stored(stored).tagger).labels == ("SHIP",)
