"""`classify` and `answer`, and `evaluate` for their models."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from widener.cli.console import with_bar
from widener.cli.options import InputOptions, Inputs, RuntimeOptions
from widener.errors import InputError, UsageError
from widener.files.atomic import check_output, text_output
from widener.files.json_values import to_json
from widener.formats.corpus import Corpus
from widener.formats.records.jsonl import FORMAT
from widener.formats.records.labelled import LabelledText, labelled_texts
from widener.formats.records.squad import Question, questions
from widener.options import DEFAULT_ANSWER_MODEL

if TYPE_CHECKING:
    from widener.tasks.classify import Classification

Output = Annotated[Path | None, Option("--output", "-o", help="The JSON Lines file to write.")]


@dataclass
class LabelOptions:
    pair_field: Annotated[
        str | None, Option(help="For classifiers: the second text's name or number.")
    ] = None
    label_field: Annotated[
        str | None, Option(help="For classifiers: the label's name or number.")
    ] = None

    def read(self, corpus: Corpus) -> Iterator[LabelledText]:
        return labelled_texts(corpus, self.pair_field, self.label_field)


def classify(
    inputs: Inputs,
    *,
    model: Annotated[str, Option("--model", "-m", help="A hub name or folder.")],
    output: Output = None,
    runtime: RuntimeOptions,
    source: InputOptions,
    fields: LabelOptions,
) -> None:
    """Give each text, or pair of texts, a class or a number."""
    from widener.tasks.classify import Classifier

    corpus = source.corpus(inputs)
    _check(output, corpus)
    classifier = Classifier(model, **runtime.runtime)
    items, again = tee(fields.read(corpus))
    results = with_bar(classifier.classify_many, items, corpus, prints=not output)
    _write(output, (_record(item, result) for result, item in zip(results, again, strict=True)))


def _record(item: LabelledText, result: "Classification") -> dict[str, Any]:
    record = {
        "id": item.id,
        "text": item.text,
        "pair": item.pair,
        **asdict(result),
        "gold": item.label,
        "meta": item.meta,
    }
    return {key: value for key, value in record.items() if value not in (None, {})}


def answer(
    inputs: Annotated[list[str], Argument(metavar="DOCUMENT...", help="Files, folders, or -.")],
    *,
    question: Annotated[list[str], Option("--question", "-q", help="May be given more than once.")],
    model: Annotated[
        str, Option("--model", "-m", help="A hub name or folder.")
    ] = DEFAULT_ANSWER_MODEL,
    output: Output = None,
    runtime: RuntimeOptions,
    source: InputOptions,
) -> None:
    """Find the span of each document that answers a question."""
    from widener.tasks.answer import Answerer

    corpus = source.corpus(inputs)
    _check(output, corpus)
    answerer = Answerer(model, **runtime.runtime)
    items, again = tee((Question(d.text, one, id=d.id), d.meta) for d in corpus for one in question)
    answers = with_bar(answerer.answer_many, (item for item, _ in items), corpus, prints=not output)
    records = (
        {"id": item.id, "question": item.question, "answer": found and asdict(found)}
        | ({"meta": meta} if meta else {})
        for found, (item, meta) in zip(answers, again, strict=True)
    )
    _write(output, records)


def _check(output: Path | None, corpus: Corpus) -> None:
    check_output(output, corpus.files)
    if output and output.suffix in (".csv", ".tsv", ".parquet", ".html"):
        raise UsageError(
            f"{output}: this command writes JSON Lines. Give the file a name in .jsonl."
        )


def _write(output: Path | None, records: Iterable[dict[str, Any]]) -> None:
    with text_output(output) as file:
        file.writelines(to_json({"format": FORMAT} | record) + "\n" for record in records)


def task_measures(
    task: str,
    model: str,
    runtime: RuntimeOptions,
    corpus: Corpus,
    fields: LabelOptions,
    renames: Mapping[str, str],
) -> dict[str, float]:
    from widener.tasks import measures
    from widener.tasks.answer import Answerer
    from widener.tasks.classify import Classifier

    items: list[Any] = list(questions(corpus) if task == "answer" else fields.read(corpus))
    if not items:
        raise InputError("There is nothing to score. Check the files.")
    if task == "answer":
        answers = with_bar(Answerer(model, **runtime.runtime).answer_many, items, corpus)
        return measures.answer_measures(items, list(answers)) | {"examples": len(items)}
    measures.require_measures()
    classifier = Classifier(model, **runtime.runtime)
    results = with_bar(classifier.classify_many, items, corpus)
    if len(classifier.labels) == 1:
        return measures.number_measures(measures.gold_numbers(items), list(results)) | {
            "examples": len(items)
        }
    gold = measures.in_models_terms(measures.gold_labels(items), classifier.labels, renames)
    return measures.class_measures(gold, list(results), classifier.labels) | {
        "examples": len(items)
    }
