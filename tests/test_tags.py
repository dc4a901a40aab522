import pytest
from hypothesis import given
from hypothesis import strategies as st

from widener.tags import SchemeEvidence, illegal_spans, span_tags, split_tag, tag_spans

SPANS = [(0, 2, "PER"), (2, 3, "PER"), (4, 5, "LOC")]
WRITTEN = {
    "iob1": "I-PER I-PER B-PER O I-LOC",
    "iob2": "B-PER I-PER B-PER O B-LOC",
    "bioes": "B-PER E-PER S-PER O S-LOC",
    "bilou": "B-PER L-PER U-PER O U-LOC",
}


@pytest.mark.parametrize("scheme", WRITTEN)
def test_each_scheme_is_written_read_and_recognised(scheme):
    tags = WRITTEN[scheme].split()
    assert span_tags(SPANS, 5, scheme) == tags
    assert tag_spans(tags) == SPANS
    assert SchemeEvidence([tags]).scheme == scheme


@given(
    st.lists(st.sampled_from(["O", "B-A", "I-A", "E-A", "S-A", "B-B", "I-B"])),
    st.sampled_from(list(WRITTEN)),
)
def test_any_tags_become_legal_ones_with_the_same_entities(tags, scheme):
    rewritten = span_tags(tag_spans(tags), len(tags), scheme)
    assert tag_spans(rewritten) == tag_spans(tags)
    assert illegal_spans(rewritten, scheme) == []


@pytest.mark.parametrize(
    ("tag", "parts"),
    [
        ("b-per", ("B", "PER")),
        ("B-creative-work", ("B", "creative-work")),
        ("PER", ("I", "PER")),
        ("LOC_B", ("B", "LOC")),
    ],
)
def test_tags_as_people_write_them(tag, parts):
    assert split_tag(tag) == parts
