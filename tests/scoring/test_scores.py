import json
import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import BILOU, IOB2, IOBES, Entities
from seqscore.scoring import score_label_sequences

from widener import Document, Entity, InputError, WidenerWarning, read, score
from widener.scoring.bootstrap import comparison, interval
from widener.scoring.mistakes import mistakes
from widener.scoring.pairing import pair_up

pytestmark = pytest.mark.filterwarnings("ignore::widener.WidenerWarning")


def corpus(*sentences):
    tags = [sentence.split() if isinstance(sentence, str) else sentence for sentence in sentences]
    return [Document.from_words([["w"] * len(row) for row in tags], tags)]


def tag_pairs(prefixes):
    tags = st.sampled_from(
        ["O", *(f"{prefix}-{label}" for prefix in prefixes for label in ("PER", "LOC"))]
    )
    sentences = st.lists(
        st.lists(st.tuples(tags, tags), min_size=1, max_size=8), min_size=1, max_size=5
    )
    return sentences.map(
        lambda rows: [[[pair[side] for pair in row] for row in rows] for side in (0, 1)]
    )


def counts(scores):
    return scores.gold, scores.predicted, scores.correct


@given(tag_pairs("BI") | tag_pairs("BIES"))
def test_counts_equal_seqevals_for_each_label(sides):
    gold, predicted = (set(get_entities(side)) for side in sides)
    scores = score(*(corpus(*side) for side in sides))
    assert counts(scores) == (len(gold), len(predicted), len(gold & predicted))
    for label, one in scores.labels.items():
        assert counts(one) == tuple(
            sum(e[0] == label for e in side) for side in (gold, predicted, gold & predicted)
        )


@pytest.mark.parametrize(("strict", "repair"), [(False, "conlleval"), (True, "discard")])
@given(sides=tag_pairs("BI"))
def test_measures_equal_seqscores(strict, repair, sides):
    gold, predicted = ([*side, ["B-PER", "O"] * 50] for side in sides)  # plainly IOB2
    expected, _ = score_label_sequences(predicted, gold, "BIO", repair=repair)
    scores = score(corpus(*gold), corpus(*predicted), strict=strict)
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx(
        (expected.precision, expected.recall, expected.f1)
    )


@pytest.mark.parametrize(
    ("scheme", "theirs", "prefixes"),
    [("iob2", IOB2, "BI"), ("bioes", IOBES, "BIES"), ("bilou", BILOU, "BILU")],
)
@given(data=st.data())
def test_strict_keeps_what_seqevals_strict_mode_keeps(scheme, theirs, prefixes, data):
    predicted, _ = data.draw(tag_pairs(prefixes))
    gold = [["O"] * len(row) for row in predicted]
    kept = score(corpus(*gold), corpus(*predicted), strict=True, scheme=scheme).predicted
    assert kept == sum(map(len, Entities(predicted, theirs).entities))


def test_strict_judges_iob1_gold_as_iob1_and_faulty_iob2_as_faulty():
    assert score(corpus("I-PER B-PER"), corpus("B-PER B-PER"), strict=True).f1 == 1
    assert score(corpus("B-PER I-PER"), corpus("I-PER I-PER"), strict=True).f1 == 0
    assert score(corpus("B-PER I-PER"), corpus("I-PER I-PER")).f1 == 1


def test_document_markers_and_spacing_do_not_matter():
    gold = [Document.from_words([[name, ","]], [["B-PER", "O"]]) for name in ("Odo", "Ilsa")]
    raw = Document(
        "  Odo,\r\n\r\nIlsa,", entities=(Entity(2, 5, "PER", "Odo"), Entity(10, 15, "PER", "Ilsa,"))
    )
    assert counts(score(gold, [raw])) == counts(score([raw], gold)) == (2, 2, 1)
    across = replace(raw, entities=(Entity(2, 14, "PER", raw.text[2:14]),))
    assert counts(score(gold, [across])) == (2, 1, 0)


def test_differing_words_are_refused_at_the_first_difference(file):
    gold = file("gold", "a O\nb O\nc B-PER\n")
    with pytest.raises(InputError, match=r"'b' \(.*gold, line 2\).*'x' \(.*other, line 3\)"):
        score(read(gold), read(file("other", "a O\n\nx O\ny B-PER\n")))
    with pytest.raises(InputError, match="prediction has ended"):
        score(read(gold), read(file("short", "a O\nb O\n")))


def test_unannotated_is_not_the_same_as_having_none():
    assert counts(score(corpus("B-PER"), [Document("w", entities=())])) == (1, 0, 0)
    with pytest.raises(InputError, match="no annotations"):
        score(corpus("B-PER"), [Document("w")])


def test_differing_label_sets():
    gold, predicted = corpus("B-PERSON O"), corpus("B-PER B-MISC")
    with pytest.warns(WidenerWarning, match="share no label"):
        score(gold, predicted)
    assert score(gold, predicted, label_map={"PERSON": "PER"}, ignore=["MISC"]).f1 == 1


def test_each_error_is_of_one_kind():
    gold = corpus("B-PER O B-PER I-PER O B-LOC O O B-ORG")
    predicted = corpus("B-LOC O B-PER B-PER O O O B-LOC B-ORG")
    kinds = [mistake.kind for mistake in mistakes(*pair_up(gold, predicted))]
    assert kinds == ["wrong label", "wrong boundary", "missed", "spurious"]


def test_the_interval_is_the_binomial_one_where_that_applies():
    gold, predicted = ["B-PER"] * 400, ["B-PER", "B-LOC"] * 200
    for unit, make in (
        ("sentences", lambda rows: corpus(*rows)),
        ("documents", lambda rows: [corpus(r)[0] for r in rows]),
    ):
        found = interval(pair_up(make(gold), make(predicted)))
        assert found["over"] == unit
        assert (found["low"], found["high"]) == pytest.approx((0.451, 0.549), abs=0.006)


def test_a_paired_comparison_sees_a_small_steady_lead():
    gold, rows = corpus(*["B-PER"] * 400), ["B-PER", "B-LOC"] * 200
    worse, better = (pair_up(gold, corpus(*side)) for side in (rows, ["B-PER"] * 20 + rows[20:]))
    assert interval(better)["low"] < interval(worse)["high"]
    assert comparison(better, worse)["p"] < 0.01
    assert comparison(worse, worse)["p"] == 1


def test_partial_gold_says_nothing_of_its_other_words():
    (gold,) = corpus("B-PER O B-LOC I-LOC O O")
    predicted = corpus("B-PER B-ORG B-LOC O B-LOC O")
    with pytest.warns(WidenerWarning, match="partly annotated: 1"):
        assert counts(score([replace(gold, partial=True)], predicted)) == (2, 2, 1)


def test_a_label_counts_as_its_parent_where_gold_has_only_that():
    predicted = corpus("B-AUTHORITY O B-LAW")
    assert score(corpus("B-ORG O B-MISC"), predicted).f1 == 1
    assert score(corpus("B-ORG O O"), predicted, ignore=["MISC"]).f1 == 1
    assert score(corpus("B-ORG B-AUTHORITY B-LAW"), predicted).correct == 1


def record(*spans):
    entities = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    return json.dumps({"text": "Bank of Tampere Oy paid Odo.", "entities": entities})


OUTER = [(0, 15, "ORG"), (24, 27, "PER")]
LAYERED = record(*OUTER, (8, 15, "LOC"), (0, 4, "MISC"), (8, 18, "ORG"), (24, 27, "PET"), OUTER[0])
NOTE = (
    "Gold spans left out of these figures: 4 of 6 (2 inside an entity, 1 across an entity's edge, "
    "1 with a second label for an entity)."
)


def test_gold_spans_that_are_not_scored_are_counted(file):
    gold = list(read(file("gold.jsonl", LAYERED)))
    with pytest.warns(WidenerWarning, match="4 of 6"):
        scores = score(gold, gold)
    assert (scores.f1, scores.left_out) == (1, {"nested": 2, "overlapping": 1, "second_label": 1})
    scores = score(gold, gold, label_map={"PET": "PER"}, ignore=["PER", "MISC"])
    assert (scores.gold, scores.left_out) == (1, {"nested": 1, "overlapping": 1, "ignored": 3})
    twice = [replace(gold[0], entities=gold[0].entities[:1] * 2, nested=())]
    assert score(twice, twice).left_out == {"repeated": 1}


def test_what_was_asked_to_be_left_out_is_counted_without_a_warning():
    gold = corpus("B-PER O I-PER O B-PER O B-LOC O B-PER O I-LOC")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        scores = score(gold, gold, strict=True, ignore=["LOC"])
    assert (scores.gold, scores.left_out) == (3, {"illegal": 1, "ignored": 2})


def test_every_form_of_the_report_says_what_was_left_out(cli, file, tmp_path):
    sides = "score", file("gold.jsonl", LAYERED), file("found.jsonl", record(*OUTER))
    assert cli(*sides, "-o", tmp_path / "page.html").out.splitlines()[-1] == NOTE
    assert "4 of 6" in (tmp_path / "page.html").read_text("utf-8")
    assert NOTE in cli(*sides, "--conlleval").err
    printed = json.loads(cli(*sides, "--json").out)
    assert printed["left_out"] == {"nested": 2, "overlapping": 1, "second_label": 1}
    assert printed["gold_notes"] == {"repeated spans left out": 1}


def test_evaluate_counts_the_entities_of_a_second_column(cli, file, tiny):
    rows = "Bank B-ORG O|of I-ORG O|New I-ORG B-LOC|York I-ORG I-LOC||Tern B-ORG B-LOC|paid O O"
    result = cli("evaluate", file("gold.conll", rows.replace("|", "\n")), "-m", tiny(), "--json")
    assert json.loads(result.out)["gold_notes"] == {"entities in column 3 left out": 2}
    assert "entities in column 3 left out: 2" in result.err
