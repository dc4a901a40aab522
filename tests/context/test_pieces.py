import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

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


def test_no_space_is_spelt_before_a_character_of_an_unspaced_script():
    known = ["<s>", "</s>", "<unk>", "▁", "北", "京", "▁京", "。", "▁Odo", "▁大"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in known], 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))

    def spelt(**more):
        ids = Vocabulary(tokenizer, **more).pieces([["Odo", "北", "京", "大", "。"]]).ids
        return " ".join(known[i] for i in ids)

    assert spelt(unspaced=True) == "▁Odo 北 京 ▁大 。"  # 大 is known only after a space
    assert spelt() == "▁Odo ▁ 北 ▁京 ▁大 ▁ 。"
