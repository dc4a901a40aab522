import json
import random

import numpy as np
import pytest

from tests.helpers import parsed
from tests.tiny import NAMES, Lexicon, wordpiece
from tests.training.test_train import QUICK_FLAGS
from widener import Answer, InputError, Question, read_questions
from widener.context.pieces import Vocabulary
from widener.tasks.answer import Passages, answer_with
from widener.tasks.measures import answer_measures


class Pointer(Lexicon):
    def logits(self, ids):
        return super().logits(ids)[:, 1:3]


def ask(text, question="Ilsa Brenmark ?"):
    (answer,) = answer_with(
        Pointer(), Passages(Vocabulary(wordpiece()), 16), [Question(text, question)]
    )
    return answer


def test_an_answer_is_found_whole_wherever_it_lies_and_never_in_the_question():
    for before in [*range(40), 1000]:
        text = "😀 " * before + "Ilsa\r\nBrenmark" + " word" * 20
        answer = ask(text)
        assert (answer.start, answer.text) == (2 * before, "Ilsa\r\nBrenmark")
        assert text[answer.start : answer.end] == answer.text


def test_a_blank_text_has_no_answer_and_a_long_question_is_not_cut():
    assert ask(" ") is None
    with pytest.raises(InputError, match="20 pieces"):
        ask("word", "word " * 20)


def test_squads_measures():
    question = Question("The red, old ship", "?", ((0, 7), (9, 17)))
    answers = [Answer(0, 0, text, 1) for text in ("RED!", "a ship")]
    assert answer_measures([question] * 2, answers) == pytest.approx(
        {"f1": np.mean([1, 2 / 3]), "exact_match": 0.5}
    )


def squad(n, shift=0):
    draw, paragraphs = random.Random(n), []
    for i in range(n):
        before, name = "the word " * draw.randrange(20), draw.choice(NAMES)
        answers = [{"text": name, "answer_start": len(before) + shift}]
        qas = [{"id": f"q{i}", "question": "person ?", "answers": answers}]
        paragraphs.append({"context": before + name + " was here" * draw.randrange(20), "qas": qas})
    return json.dumps({"version": "1.1", "data": [{"paragraphs": paragraphs}]})


def test_an_answer_that_is_not_where_the_file_says_is_refused(file):
    with pytest.raises(InputError, match="question q0"):
        list(read_questions(file("a.json", squad(1, shift=1))))


def test_train_evaluate_and_answer(base, cli, file, tmp_path):
    model = tmp_path / "m"
    assert (
        cli(
            "train",
            file("a.json", squad(200)),
            "--task",
            "qa",
            "--base",
            base,
            "-o",
            model,
            *QUICK_FLAGS,
        ).status
        == 0
    )
    assert (
        json.loads(cli("evaluate", file("b.json", squad(30)), "-m", model, "--json").out)[
            "exact_match"
        ]
        == 1
    )
    path = file("a.txt", "the word " * 500 + "Odo was here")
    (record,) = parsed(cli("answer", path, "--question", "person ?", "-m", model).out)
    assert (record["id"], record["question"]) == (str(path), "person ?")
    assert (record["answer"]["start"], record["answer"]["end"], record["answer"]["text"]) == (
        4500,
        4503,
        "Odo",
    )
