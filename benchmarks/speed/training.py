"""Training speed against `--recipe single` and the `transformers` Trainer; and peak memory."""

import json
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import widener
from benchmarks.common import WIDENER, english, heading, process, row
from widener.models.finding.lookup import find_checkpoint
from widener.training.checks import prepare_torch

BASE = "distilbert/distilbert-base-cased"


def ours(corpus: Path, base: str, *options: str) -> tuple[dict, float]:
    """The record of one epoch, and its peak memory."""
    folder = corpus.with_name("model")
    _, peak = process(
        *WIDENER,
        "train",
        corpus,
        "--base",
        base,
        "-o",
        folder,
        "--overwrite",
        "--epochs",
        1,
        *options,
    )
    return json.loads((folder / "widener.json").read_text())["training"], peak


def trainer_rate(corpus: Path, single: dict) -> float:
    """Pieces a second, padding aside, with the batch size and precision of our single recipe."""
    prepare_torch()  # the peer gains from these settings too
    import transformers

    folder = find_checkpoint(BASE, None).folder
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    examples = []
    for document in widener.read(corpus):
        for sentence in document.sentences:
            encoded = tokenizer(document.words(sentence), is_split_into_words=True)
            labels = [
                -100 if i is None else int(sentence.tags[i] != "O") for i in encoded.word_ids()
            ]
            examples.append({"input_ids": encoded.input_ids, "labels": labels})
    arguments = transformers.TrainingArguments(
        corpus.with_name("trainer"),
        per_device_train_batch_size=single["batch_size"],
        num_train_epochs=1,
        bf16=single["mixed_precision"] == "bf16",
        use_cpu=True,
        save_strategy="no",
        disable_tqdm=True,
    )
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder, num_labels=9)
    collator = transformers.DataCollatorForTokenClassification(tokenizer)
    result = transformers.Trainer(model, arguments, collator, examples).train()
    return sum(len(example["input_ids"]) for example in examples) / result.metrics["train_runtime"]


if __name__ == "__main__":
    heading("torch", "transformers", "accelerate")
    with tempfile.TemporaryDirectory() as temporary:
        corpus = Path(temporary, "train.conll")
        widener.write(english("train")[::10], corpus)
        runs = {
            recipe: ours(corpus, BASE, "--recipe", recipe, "--device", "cpu")[0]
            for recipe in ("packed", "single")
        }
        rates = {recipe: record["pieces"] / record["seconds"] for recipe, record in runs.items()}
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rates["Trainer"] = pool.submit(trainer_rate, corpus, runs["single"]).result()
        for name, rate in rates.items():
            row(f"{name}: pieces/s", f"{rate:,.0f}")
        row(
            "packed against single: time",
            f"{runs['packed']['seconds'] / runs['single']['seconds']:.2f}x",
        )
        row("packed against the Trainer: pieces/s", f"{rates['packed'] / rates['Trainer']:.2f}x")
        _, peak = ours(
            corpus,
            "google-bert/bert-base-cased",
            "--batch-pieces",
            "1024",
            "--dev",
            corpus,
            "--device",
            "cpu",
        )
        row("BERT-base: peak memory", f"{peak / 1000:.1f} GB")
