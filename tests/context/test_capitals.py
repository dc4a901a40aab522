import pytest

from widener.context.capitals import recased, shape

COMMONEST_FIRST = ["The", "US", "Of", "NATO", "Us", "THE", "OF", "Odo"]


def encode(word):
    return [COMMONEST_FIRST.index(word)] if word in COMMONEST_FIRST else [99] * len(word)


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("THE US , NATO", "The US , NATO"),
        ("signed by ODO O'BRIEN", "signed by Odo O'Brien"),
        ("QUORIX'S claim", "Quorix's claim"),
        ("the KLA said", "the KLA said"),
        ("nothing to do", "nothing to do"),
    ],
)
def test_capitals_are_read_capitalised_but_for_acronyms(given, read):
    assert " ".join(recased(given.split(), encode)) == read


def test_shapes():
    assert [shape(word) for word in ("odo", "12", "Odo", "A", "ODO", "iPod")] == [0, 0, 1, 1, 2, 3]
