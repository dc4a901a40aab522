"""Classification, question answering and pre-training. Arguments choose among the parts."""

import json
import sys
import tempfile
from pathlib import Path

import widener
from benchmarks.common import CORPORA, english, heading, row
from widener.models.finding.lookup import find_checkpoint
from widener.options import DEFAULT_ANSWER_MODEL
from widener.tasks import measures
from widener.training.checks import prepare_torch

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
GLUE = {  # training file, file to score, columns
    "sst2": ("train.tsv", "dev.tsv", {"text_field": 1, "label_field": 2}),
    "mrpc": ("train.txt", "test.txt", {}),
    "stsb": ("train.csv", "dev.csv", {"text_field": 1, "pair_field": 2, "label_field": 3}),
}


def shown(figures: dict[str, float]) -> str:
    return ", ".join(
        f"{name} {value * (1 if 'perplexity' in name else 100):.2f}"
        for name, value in figures.items()
    )


def sentiment() -> None:
    from transformers import pipeline

    items = list(widener.read_labelled(CORPORA / "sst2/dev.tsv", **GLUE["sst2"][2]))
    peer = pipeline("text-classification", str(find_checkpoint(SENTIMENT, None).folder))
    theirs = [result["label"] for result in peer([item.text for item in items], batch_size=4)]
    for precision in ("fp32", "int8"):
        classifier = widener.Classifier(SENTIMENT, precision=precision)
        ours = list(classifier.classify_many(items))
        gold = [classifier.labels[int(item.label)] for item in items]
        n_same = sum(result.label == label for result, label in zip(ours, theirs, strict=True))
        figures = shown(measures.class_measures(gold, ours, classifier.labels))
        row(f"SST-2 model, {precision}", f"{figures}; {n_same} of {len(items)} as in transformers")


def plain_reading(questions: list[widener.Question]) -> list[widener.Answer]:
    """One window for each paragraph, and its best span of up to 30 pieces."""
    import torch
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    folder = find_checkpoint(DEFAULT_ANSWER_MODEL, None).folder
    model, tokenizer = (
        AutoModelForQuestionAnswering.from_pretrained(folder),
        AutoTokenizer.from_pretrained(folder),
    )
    answers = []
    for item in questions:
        encoded = tokenizer(item.question, item.text, truncation="only_second", return_tensors="pt")
        with torch.inference_mode():
            output = model(encoded.input_ids)
        inside = torch.tensor([side == 1 for side in encoded.sequence_ids()])
        allowed = (inside[:, None] & inside).triu().tril(29)
        scores = (output.start_logits.T + output.end_logits).masked_fill(~allowed, -torch.inf)
        first, last = divmod(int(scores.argmax()), len(inside))
        start, end = encoded.token_to_chars(first).start, encoded.token_to_chars(last).end
        answers.append(widener.Answer(start, end, item.text[start:end], 0))
    return answers


def answers() -> None:
    path, answerer = CORPORA / "xquad/xquad.en.json", widener.Answerer()
    questions, in_articles = list(widener.read_questions(path)), []
    for article in json.loads(path.read_text("utf-8"))["data"]:
        text = "\n\n".join(paragraph["context"] for paragraph in article["paragraphs"])
        in_articles += [
            widener.Question(text, qa["question"])
            for one in article["paragraphs"]
            for qa in one["qas"]
        ]
    for name, asked in (("paragraphs", questions), ("whole articles", in_articles)):
        row(
            f"XQuAD, {name}",
            shown(measures.answer_measures(questions, list(answerer.answer_many(asked)))),
        )
    row("XQuAD, transformers", shown(measures.answer_measures(questions, plain_reading(questions))))


def fine_tune(name: str, folder: Path) -> None:
    """For 2 epochs with no dev set, so that the scored file chooses nothing."""
    *files, columns = GLUE[name]
    train, test = (list(widener.read_labelled(CORPORA / name / file, **columns)) for file in files)
    base, regress = "distilbert/distilbert-base-uncased", name == "stsb"
    record = widener.train_classifier(
        train, base=base, output=folder, regress=regress, options=widener.TrainOptions(epochs=2)
    )
    classifier = widener.Classifier(folder)
    results = list(classifier.classify_many(test))
    if regress:
        figures = measures.number_measures(measures.gold_numbers(test), results)
    else:
        figures = measures.class_measures(measures.gold_labels(test), results, classifier.labels)
    row(f"{name}, fine-tuned in {record['seconds']:.0f} s", shown(figures))


def pretrain(name: str, folder: Path) -> None:
    if name == "tiny":
        text, dev, choice = english("train"), english("testa"), {"size": "tiny"}
    else:
        text, dev = (
            widener.read(CORPORA / "wnut17" / f"{split}.conll") for split in ("train", "dev")
        )
        choice = {
            "base": "distilbert/distilbert-base-cased",
            "options": widener.TrainOptions(epochs=1),
        }
    record = widener.pretrain(text, dev=dev, output=folder, **choice)
    row(
        f"{name}, {record['seconds']:.0f} s",
        f"{shown(record['dev_before'])} to {shown(record['dev'])}",
    )


if __name__ == "__main__":
    prepare_torch()
    heading("onnxruntime", "torch", "transformers")
    for part in sys.argv[1:] or ["sentiment", "answers", *GLUE, "tiny", "adapt"]:
        with tempfile.TemporaryDirectory() as temporary:
            if part in ("sentiment", "answers"):
                sentiment() if part == "sentiment" else answers()
            else:
                (fine_tune if part in GLUE else pretrain)(part, Path(temporary))
