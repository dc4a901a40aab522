"""The measures of GLUE and of SQuAD 1.1, from 0 to 1. The first of each is the headline."""

import math
import re
import string
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from widener.errors import InputError, quote, require, warn
from widener.formats.records.labelled import LabelledText
from widener.formats.records.squad import Question
from widener.tasks.answer import Answer
from widener.tasks.classify import Classification

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def require_measures() -> None:
    for module in ("sklearn", "scipy"):
        require(module, "measures", "Scoring a classifier")


def gold_labels(items: Sequence[LabelledText]) -> list[str]:
    for item in items:
        if item.label is None:
            raise InputError(
                f"{item.place}: there is no label. Add one, or name its column with --label-field."
            )
    return [item.label or "" for item in items]


def gold_numbers(items: Sequence[LabelledText]) -> list[float]:
    numbers = []
    for item, label in zip(items, gold_labels(items), strict=True):
        try:
            numbers.append(float(label))
        except ValueError:
            numbers.append(math.nan)
        if not math.isfinite(numbers[-1]):
            raise InputError(
                f"{item.place}: {quote(label)} is not a number. "
                "Write it as 3.5, or check --label-field."
            )
    return numbers


def in_models_terms(
    gold: Sequence[str], labels: Sequence[str], renames: Mapping[str, str]
) -> list[str]:
    gold = [renames.get(label, label) for label in gold]
    numbered = {str(i): label for i, label in enumerate(labels)}
    if set(gold).isdisjoint(labels) and set(gold) <= numbered.keys():
        pairs = ",".join(f"{number}={label}" for number, label in numbered.items())
        warn(f"the labels are taken to number the model's outputs, as if by --map {pairs}.")
        return [numbered[label] for label in gold]
    if unknown := set(gold) - set(labels):
        warn(
            f"the model ({', '.join(labels)}) never gives {quote(sorted(unknown))}. "
            "Rename with --map FROM=TO."
        )
    return gold


def class_measures(
    gold: Sequence[str], results: Sequence[Classification], labels: Sequence[str]
) -> dict[str, float]:
    """F1 is that of the second of two classes, as in GLUE, and else the mean over classes."""
    from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef

    found = [result.label for result in results]
    counted = [labels[1]] if len(labels) == 2 else None
    with warnings.catch_warnings(action="ignore"):  # about a sample that has one class only
        return {
            "accuracy": float(accuracy_score(gold, found)),
            "f1": float(f1_score(gold, found, labels=counted, average="macro", zero_division=0)),
            "matthews": float(matthews_corrcoef(gold, found)),
        }


def number_measures(gold: Sequence[float], results: Sequence[Classification]) -> dict[str, float]:
    from scipy.stats import pearsonr, spearmanr

    found = [result.score for result in results]
    if min(len(set(gold)), len(set(found))) < 2:  # a constant correlates with nothing
        return {"spearman": 0.0, "pearson": 0.0}
    return {
        "spearman": float(spearmanr(gold, found)[0]),
        "pearson": float(pearsonr(gold, found)[0]),
    }


def answer_measures(
    questions: Sequence[Question], answers: Sequence[Answer | None]
) -> dict[str, float]:
    f1s, matches = [], []
    for question, answer in zip(questions, answers, strict=True):
        found = _words(answer.text if answer else "")
        wanted = [_words(question.text[start:end]) for start, end in question.answers]
        matches.append(found in wanted)
        shared = [(Counter(found) & Counter(one)).total() for one in wanted]
        f1s.append(
            max(2 * n / (len(found) + len(one) or 1) for n, one in zip(shared, wanted, strict=True))
        )
    return {"f1": fmean(f1s), "exact_match": fmean(matches)}


def _words(answer: str) -> list[str]:
    """SQuAD takes no notice of case, punctuation or articles."""
    return re.sub(r"\b(?:a|an|the)\b", " ", answer.lower().translate(_NO_PUNCTUATION)).split()
