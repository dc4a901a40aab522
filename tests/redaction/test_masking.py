import re
import warnings

import pytest

from tests.redaction.listed import marked
from widener import Document, Entity, WidenerWarning, redact

TEXT = (
    "Ilsa\r\n"
    "Brenmark met Odo Varnick and Tea Varnick at Quorix.\tBRENMARK and Varnick left Quorix. "
)
PATTERN = r"Ilsa\s+Brenmark|(?:Odo |Tea )?Varnick|BRENMARK|(Quorix)"
DOCUMENT = Document(
    TEXT,
    entities=tuple(
        Entity(*m.span(), "ORG" if m[1] else "PER", m[0]) for m in re.finditer(PATTERN, TEXT)
    ),
)


def test_only_the_chosen_labels_are_touched():
    assert redact(DOCUMENT, ["ORG"]) == TEXT.replace("Quorix", "[ORG]")


def test_a_name_keeps_its_number_and_a_shared_surname_gets_its_own():
    expected = "[PER-1] met [PER-2] and [PER-3] at [ORG-1].\t[PER-1] and [PER-4] left [ORG-1]. "
    assert redact(DOCUMENT, numbered=True) == expected


def test_overlapping_spans_are_all_masked():
    text = "Dr Ilsa Brenmark of Leeds Bank paid."
    spans = [(0, 7, "TITLE"), (20, 30, "ORG"), (3, 16, "PER"), (20, 25, "LOC")]
    entities = tuple(Entity(a, b, label, text[a:b]) for a, b, label in spans)
    document = Document(text, entities=entities[:2], nested=entities[2:])
    assert redact(document) == "[TITLE][PER] of [ORG] paid."
    assert redact(document, ["PER", "LOC"]) == "Dr [PER] of [LOC] Bank paid."


def test_numbering_never_changes_a_label():
    document = marked("{Jordan} flew to {Jordan|LOC}.")
    assert redact(document, numbered=True) == "[PER-1] flew to [LOC-1]."


def test_one_document_is_masked_by_its_own_entities_alone():
    text = "{Odo Varnick} wrote. Varnick is at o@example.org."
    assert redact(marked(text)) == "[PER] wrote. Varnick is at o@example.org."


def test_a_label_that_the_tagger_could_never_give_warns():
    document = marked("{Odo} left.", labels=("PER", "SHIP"))
    with pytest.warns(WidenerWarning, match="nothing has the label PERSON. Choose from PER, SHIP"):
        assert redact(document, ["PERSON"]) == "Odo left."
    with warnings.catch_warnings(action="error"):
        assert redact(document, ["SHIP"]) == "Odo left."
