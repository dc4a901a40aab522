"""widener's models and its peers, each as a function from raw texts to spans."""

from collections.abc import Callable, Sequence

import widener
from benchmarks.common import MODEL
from widener.models.finding import find_checkpoint

Spans = list[tuple[int, int, str]]
Tag = Callable[[Sequence[str]], list[Spans]]
_SPACY = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}


def tagger(name: str, **options: object) -> Tag:
    """On one core. `name` is a model of spaCy's, "pipeline", or anything that `-m` takes."""
    if name.startswith("en_core_web"):
        return _spacy(name)
    if name == "pipeline":
        return _pipeline()
    ours = widener.Tagger(name, **{"threads": 1} | options)
    return lambda texts: [
        [(e.start, e.end, e.label) for e in document.entities] for document in ours.tag_many(texts)
    ]


def _spacy(name: str) -> Tag:
    import spacy

    nlp = spacy.load(name, enable=["ner"])
    return lambda texts: [
        [(e.start_char, e.end_char, _SPACY.get(e.label_, e.label_)) for e in doc.ents]
        for doc in nlp.pipe(texts)
    ]


def _pipeline() -> Tag:
    """The Hugging Face pipeline at its best: single sentences, in batches sorted by length."""
    import torch
    from transformers import pipeline

    from widener.segment import Segmenter

    torch.set_num_threads(1)
    folder = str(find_checkpoint(MODEL, "tag").folder)
    peer = pipeline("ner", folder, aggregation_strategy="first", device="cpu")

    def tag(texts: Sequence[str]) -> list[Spans]:
        places = [
            (i, s.start, s.end) for i, text in enumerate(texts) for s in Segmenter().split(text)
        ]
        places.sort(key=lambda place: place[2] - place[1])
        found = peer([texts[i][a:b] for i, a, b in places], batch_size=16)
        spans: list[Spans] = [[] for _ in texts]
        for (i, at, _), own in zip(places, found, strict=True):
            spans[i] += [(at + e["start"], at + e["end"], e["entity_group"]) for e in own]
        return spans

    return tag
