"""How the recipes of the small models choose the text that a teacher reads."""

from recipes import unlabelled as recipe
from widener import Document


def test_the_passages_with_the_rarest_names_fill_the_budget():
    rare, common = "Odo Varnick left Velmora today", "The Bank said the bank closed"
    passages = ["nothing is named in here", common, " ", rare]
    assert recipe.richest(passages, 15) == [rare, common]
    assert recipe.richest(passages, 10) == [rare]


def test_a_copy_of_held_out_text_is_left_out(monkeypatch):
    held_out = Document("Ilsa Brenmark told the board of Quorix that she would leave in May.")
    copy, other = 'ILSA BRENMARK told the board of "Quorix" that she agreed.', "Ilsa Brenmark left."
    monkeypatch.setenv("NLTK_DATA", "unused")
    monkeypatch.setattr(recipe, "panel", lambda half: {"news": [held_out] * (half == "test")})
    monkeypatch.setattr(recipe, "english", lambda part: [])
    monkeypatch.setattr(recipe, "_sources", lambda nltk: [(100, [copy, other, other])])
    assert list(recipe.general()) == [other]


def test_business_text_is_cut_into_passages_whole_and_as_typed():
    text = (
        "From: Ilsa Brenmark\nTo: Odo Varnick\n\n"
        + "Quorix Ltd. will pay in May of next year. " * 30
    )
    passages = [one for one in recipe._as_typed([text]) if one]
    assert passages[0].startswith("From: Ilsa Brenmark\nTo: Odo Varnick\n\n")
    assert [one.endswith("year.") for one in passages] == [True] * 4
    assert " ".join(passages).split() == text.split()
