import re

from widener import Document, Entity, redact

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
