import pytest

from tests.tiny import FAMILIES, tokenizer_for
from widener.context.pieces import Vocabulary
from widener.context.windows import Slot


@pytest.mark.parametrize("family", FAMILIES)
def test_a_window_is_what_the_tokenizer_gives_for_the_sentence(family):
    vocabulary = Vocabulary(tokenizer_for(family))
    pieces = vocabulary.pieces([["Ilsa", "saw", "Quorixes"]])
    ids, _ = vocabulary.layout((Slot(0, 0, len(pieces.ids)),), pieces.parts(64), pieces)
    space = " " if family == "roberta" else ""
    assert ids.tolist() == tokenizer_for(family).encode(f"{space}Ilsa saw Quorixes").ids


@pytest.mark.parametrize("family", FAMILIES)
def test_special_tokens_typed_by_a_user_are_text(family):
    vocabulary = Vocabulary(tokenizer_for(family))
    ids = vocabulary.pieces([["[SEP]", "[CLS]", "<s>", "</s>", "a</s>"]]).ids.tolist()
    assert set(ids).isdisjoint(vocabulary.opening + vocabulary.closing)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_word_that_yields_no_piece_keeps_its_place(family):
    starts = Vocabulary(tokenizer_for(family)).pieces([["a", "\u200b", "\ufe0f", "b"]]).word_starts
    assert len(set(starts.tolist())) == 5


def test_each_word_of_a_long_sentence_takes_the_part_where_it_is_most_central():
    parts = Vocabulary(tokenizer_for("bert")).pieces([["a"] * 16]).parts(10)
    assert parts == [(0, 8, 0, 6), (4, 12, 6, 10), (8, 16, 10, 16)]
