"""Tagging against the Hugging Face pipeline, on the same weights and text."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import widener
from benchmarks.common import MODEL, WIDENER, english, heading, n_words, process, row, seconds
from widener.models.finding.lookup import find_checkpoint

ROUNDS = 2  # interleaved; each contender's best counts


def throughput(folder: Path) -> None:
    from transformers import pipeline

    documents = english("testb")[::6]
    texts = [document.text for document in documents]  # a sentence to a line
    sentences = [line for text in texts for line in text.splitlines()]
    peer = pipeline("ner", str(folder), aggregation_strategy="first", device="cpu")
    int8, fp32 = (widener.Tagger(MODEL, lines="sentence", precision=p) for p in ("int8", "fp32"))
    by_length = sorted(sentences, key=len)  # which spares the peer most of its padding
    batched = {
        f"pipeline, sorted batches of {n}": partial(peer, by_length, batch_size=n)
        for n in (8, 16, 32, 64)
    }
    contenders = {
        "widener": lambda: list(int8.tag_many(texts)),
        "widener, each sentence a document": lambda: list(int8.tag_many(sentences)),
        "widener, fp32": lambda: list(fp32.tag_many(texts)),
        "pipeline, sentence by sentence": lambda: [peer(sentence) for sentence in sentences],
        **batched,
    }
    rounds = [{name: seconds(work) for name, work in contenders.items()} for _ in range(ROUNDS)]
    rates = {name: n_words(documents) / min(one[name] for one in rounds) for name in contenders}
    for name, rate in rates.items():
        row(f"{name}: words/s", f"{rate:,.0f}")
    row(
        "against the pipeline's best batch size",
        f"{rates['widener'] / max(rates[n] for n in batched):.1f}x",
    )
    row(
        "against sentence by sentence",
        f"{rates['widener'] / rates['pipeline, sentence by sentence']:.1f}x",
    )


def start_up(folder: Path, scratch: Path) -> None:
    sentence = "Ilsa Brenmark joined Quorix."
    (scratch / "one.txt").write_text(sentence)
    script = (
        f"from transformers import pipeline; print(pipeline('ner', {str(folder)!r})({sentence!r}))"
    )
    ours, theirs = [*WIDENER, "tag", scratch / "one.txt"], [sys.executable, "-c", script]
    ours, theirs = (min(process(*command)[0] for _ in range(3)) for command in (ours, theirs))
    row("one sentence, whole process", f"{ours:.2f} s against {theirs:.2f} s: {ours / theirs:.2f}")
    row("--help", f"{process(*WIDENER, '--help')[0]:.2f} s")
    elapsed, peak = process(
        *WIDENER, "tag", scratch / "one.txt", WIDENER_CACHE=str(scratch / "cache")
    )
    row("first use, building the graph", f"{elapsed:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    heading("onnxruntime", "transformers", "torch")
    model = find_checkpoint(MODEL, "tag").folder
    with tempfile.TemporaryDirectory() as temporary:
        start_up(model, Path(temporary))
    throughput(model)
