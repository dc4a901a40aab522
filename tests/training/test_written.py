"""The written training text of `english-detailed`, and its copies with other values."""

import re

from benchmarks.masking.gold import Gold, Item, figures
from benchmarks.masking.markup import marked, written
from recipes.detailed.corpora import WRITTEN
from recipes.detailed.swapping import copies
from widener.labels import LABELS


def test_the_written_text_is_marked_with_the_trees_labels():
    documents = [one for file in WRITTEN.rglob("*.txt") for one in written(file)]
    assert {entity.label for one in documents for entity in one.entities} == set(LABELS)
    assert [one.id for one in documents if re.search(r"\[\[|\|[A-Z]+\]", one.text)] == []


def test_a_copy_has_other_values_in_the_same_places():
    text = "[[Odo Varnick|PER]], no. [[K-20417|ID]], left on [[3 May|DATE]]. [[Varnick|PER]] paid."
    found = list(copies([marked(text, "note")], 20))
    for copy in found:
        assert all(copy.text[e.start : e.end] == e.text for e in copy.entities)
        name, code, date, surname = (entity.text for entity in copy.entities)
        assert copy.text == f"{name}, no. {code}, left on {date}. {surname} paid."
    assert len({copy.text for copy in found}) == 20


def test_an_identifier_counts_only_if_all_of_every_mention_is_masked():
    text = "Mr Odo Varnick met Ofcom. Varnick left."
    person = Item("direct", "PER", [(0, 14), (26, 33)])
    gold = [Gold(text, [[person, Item("kept", "AUTHORITY", [(19, 24)])]])]
    assert figures(gold, [[(3, 14), (26, 33)]]) == {"direct": 100, "kept": 100, "precision": 100}
    assert figures(gold, [[(7, 14), (15, 24), (26, 33)]]) == {
        "direct": 0,
        "kept": 0,
        "precision": 50,
    }
