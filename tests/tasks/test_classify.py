import json
import random
from dataclasses import replace

import numpy as np
import pytest

from tests.helpers import jsonl, parsed
from tests.tiny import FAMILIES, tokenizer_for, wordpiece
from tests.training.test_train import QUICK, QUICK_FLAGS
from widener import (
    Classification,
    Classifier,
    InputError,
    LabelledText,
    WidenerWarning,
    read_labelled,
    train_classifier,
)
from widener.context.pieces import Vocabulary
from widener.tasks.classify import TextWindows
from widener.tasks.measures import class_measures, number_measures


def reviews(n):
    draw = random.Random(n)
    return [
        (" ".join(draw.sample(["the", "word", "was", mood], 4)), mood)
        for mood in draw.choices(["good", "bad"], k=n)
    ]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("texts", [("Odo is here",), ("Odo is here", "we saw")])
def test_a_short_input_is_what_the_tokenizer_gives(family, texts):
    (window,) = TextWindows(Vocabulary(tokenizer_for(family)), 64)(LabelledText(*texts))
    expected = tokenizer_for(family).encode(*texts)
    assert (window.ids.tolist(), window.types.tolist()) == (expected.ids, expected.type_ids)


@pytest.mark.parametrize("lengths", [(26,), (26, 2), (2, 26), (26, 26), (0, 26), (26, 0), (0,)])
def test_nothing_is_truncated(lengths):
    texts = [
        " ".join(chr(first + i) for i in range(n))
        for first, n in zip((65, 97), lengths, strict=False)
    ]
    windows = TextWindows(Vocabulary(wordpiece()), 12)(LabelledText(*texts))
    assert max(len(window.ids) for window in windows) <= 12
    assert {wordpiece().id_to_token(i) for window in windows for i in window.ids if i > 4} == set(
        " ".join(texts).split()
    )


def test_train_evaluate_and_classify(base, cli, file, tmp_path):
    data = file("a.tsv", "".join(f"{text}\t{mood}\n" for text, mood in reviews(300)))
    columns = ["--text-field", 1, "--label-field", 2]
    command = ["train", data, "--task", "classify", "--base", base, "-o", tmp_path / "m"]
    assert cli(*command, *columns, *QUICK_FLAGS, "--window", 8).status == 0
    scores = json.loads(cli("evaluate", data, "-m", tmp_path / "m", *columns, "--json").out)
    assert scores == {"accuracy": 1, "f1": 1, "matthews": 1, "examples": 300}
    long = "the word was bad " * 14 + "the word was good " * 100
    texts = file("b.jsonl", jsonl({"id": 1, "text": long, "day": 2}))
    (record,) = parsed(cli("classify", texts, "-m", tmp_path / "m").out)
    assert (record["id"], record["label"], record["meta"]) == (1, "good", {"day": 2})
    assert record["votes"] > 70
    assert record["scores"]["bad"] == pytest.approx(14 / 114, abs=0.04)  # every window has a vote


def test_a_row_of_totals_is_not_learnt_in_silence(base, file, tmp_path):
    rows = [("text", "label"), *reviews(30), ("Total", "30")]
    texts = read_labelled(file("a.csv", "".join(f"{text},{label}\n" for text, label in rows)))
    with pytest.warns(WidenerWarning, match="only one text has: 1, such as '30' .*line 32"):
        train_classifier(texts, base=base, output=tmp_path / "m", options=replace(QUICK, epochs=1))


def test_regression_on_pairs_keeps_the_users_scale(base, tmp_path):
    items = [
        LabelledText("a b", text, "900" if mood == "good" else "100") for text, mood in reviews(300)
    ]
    train_classifier(
        items, base=base, output=tmp_path, regress=True, options=replace(QUICK, epochs=5)
    )
    results = Classifier(tmp_path).classify_many(
        [("a b", "the word was good"), ("a b", "the word was bad")]
    )
    assert [result.score for result in results] == pytest.approx([900, 100], abs=80)


def test_measures():
    results = [Classification(label, 1) for label in "1101"]
    assert class_measures(list("1100"), results, "01") == pytest.approx(
        {"accuracy": 0.75, "f1": 0.8, "matthews": 3**-0.5}
    )
    found = number_measures([1, 2, 3], [Classification(None, score) for score in (1, 2, 9)])
    assert found == pytest.approx(
        {"spearman": 1, "pearson": np.corrcoef([1, 2, 3], [1, 2, 9])[0, 1]}
    )


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("a.txt", '\ufeffQuality\t#1 ID\t#1 String\t#2 String\r\n1\t7\t"Hi, he said\tYes"\r\n', {}),
        (
            "a.csv",
            '"""Hi, he said","Yes""",1\n',
            {"text_field": 1, "pair_field": 2, "label_field": 3},
        ),
        (
            "a.csv",
            'x;y;z\n"""Hi, he said";"Yes""";1\n',
            {"text_field": "x", "pair_field": "y", "label_field": "z"},
        ),
        ("a.jsonl", jsonl({"premise": '"Hi, he said', "hypothesis": 'Yes"', "label": 1}), {}),
    ],
)
def test_reading(file, name, content, fields):
    assert [
        (one.text, one.pair, one.label) for one in read_labelled(file(name, content), **fields)
    ] == [('"Hi, he said', 'Yes"', "1")]


def test_a_header_is_neither_guessed_at_nor_taken_for_data(file):
    path = file("a.tsv", "review\tstars\nfine film\t1\npoor film\t0\n")
    with pytest.raises(InputError, match="text_field 1"):
        list(read_labelled(path))
    with pytest.warns(WidenerWarning, match="header"):
        assert [one.label for one in read_labelled(path, text_field=1, label_field=2)] == ["1", "0"]


@pytest.mark.parametrize(
    ("name", "fields", "n_rows"),
    [
        ("sst2/dev.tsv", {"text_field": 1, "label_field": 2}, 872),
        ("mrpc/train.txt", {}, 4076),
        ("stsb/train.csv", {"text_field": 1, "pair_field": 2, "label_field": 3}, 5749),
    ],
)
def test_glue_files_load_as_they_are(corpora, name, fields, n_rows):
    assert len([float(one.label) for one in read_labelled(corpora / name, **fields)]) == n_rows
