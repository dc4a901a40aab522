from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from widener.context.windows import following_windows, packed_windows, plan, position_windows
from widener.options import Reading


def show(windows):
    """Sentence 0 is a, 1 is b and so on; those that vote are in capitals."""

    def pieces(slot):
        return ["ABCDEFGH"[slot.sentence] if slot.votes else "abcdefgh"[slot.sentence]] * (
            slot.stop - slot.start
        )

    return [
        " ".join(["[CLS]", *(p for slot in window for p in (*pieces(slot), "[SEP]"))])
        for window in windows
    ]


def test_windows_wrap_inside_their_document():
    assert show(following_windows([2, 3, 1], size=8)) == [
        "[CLS] A A [SEP] B B B [SEP]",
        "[CLS] B B B [SEP] C [SEP]",
        "[CLS] C [SEP] A A [SEP]",
    ]


def test_wrapping_by_corpus_fills_up_with_a_partial_sentence_that_has_no_vote():
    assert (
        show(following_windows([2, 3, 1], size=8, fill=True))[2]
        == "[CLS] C [SEP] A A [SEP] b [SEP]"
    )


def test_first_listens_only_to_the_opening_sentence():
    assert show(plan([1, 1], Reading("first", 9))) == [
        "[CLS] A [SEP] b [SEP]",
        "[CLS] B [SEP] a [SEP]",
    ]


def test_a_sentence_starts_at_its_position_or_is_moved_back_to_fit():
    assert show(position_windows([3, 2, 6, 3], size=10, position=4)) == [
        "[CLS] d d [SEP] A A A [SEP] b [SEP]",
        "[CLS] a a [SEP] B B [SEP] c c [SEP]",
        "[CLS] b [SEP] C C C C C C [SEP]",
        "[CLS] c c [SEP] D D D [SEP] a [SEP]",
    ]


def test_packed_passes_start_at_spread_sentences_and_wrap():
    assert show(packed_windows([1] * 5, size=9, votes=2)) == [
        "[CLS] A [SEP] B [SEP] C [SEP] D [SEP]",
        "[CLS] E [SEP]",
        "[CLS] C [SEP] D [SEP] E [SEP] A [SEP]",
        "[CLS] B [SEP]",
    ]


def test_passes_that_meet_at_a_cut_share_their_windows_from_there_on():
    windows = list(packed_windows([2] * 4 + [22] + [2] * 200, size=25, votes=3))
    assert len(set(windows)) < 0.4 * len(windows)


def test_equal_passes_are_dropped():
    assert show(packed_windows([2], size=9, votes=3)) == ["[CLS] A A [SEP]"]
    assert len(show(packed_windows([1, 1], size=9, votes=5))) == 2


@given(
    st.lists(st.integers(1, 14), max_size=12),
    st.sampled_from(["single", "first", "cmv", "position", "packed"]),
    st.sampled_from(["document", "corpus"]),
    st.integers(1, 15),
)
def test_every_plan_fits_and_gives_every_sentence_a_vote(lengths, method, wrap, number):
    windows = list(plan(lengths, Reading(method, 16, votes=number, position=number, wrap=wrap)))
    for window in windows:
        assert 1 + sum(slot.stop - slot.start + 1 for slot in window) <= 16
        assert len({slot.sentence for slot in window}) == len(window)
        assert all(
            (slot.start, slot.stop) == (0, lengths[slot.sentence]) for slot in window if slot.votes
        )
    votes = Counter(slot.sentence for window in windows for slot in window if slot.votes)
    assert sorted(votes) == list(range(len(lengths)))
    if method != "cmv":
        assert len(set(votes.values())) <= 1
