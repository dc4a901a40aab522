"""widener's models and its peers, each as a function from raw texts to spans."""

from collections.abc import Callable, Sequence

import widener
from benchmarks.common import MODEL
from widener.labels import TREE
from widener.models.finding.lookup import find_checkpoint

Spans = list[tuple[int, int, str]]
Tag = Callable[[Sequence[str]], list[Spans]]
_SPACY = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}


def tagger(name: str, **options: object) -> Tag:
    """On one core. `name` is "pipeline", a model of spaCy's, or anything that `-m` takes."""
    if name == "pipeline":
        return _pipeline()
    if name.startswith("en_core_web"):
        return _spacy(name)
    ours = widener.Tagger(name, **{"threads": 1} | options)
    return lambda texts: [
        [(e.start, e.end, TREE.lineage(e.label)[-1]) for e in document.entities]
        for document in ours.tag_many(texts)
    ]


def _pipeline() -> Tag:
    """Hugging Face's, on whole texts: `stride` keeps it from cutting them off."""
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    folder = str(find_checkpoint(MODEL, "tag").folder)
    peer = pipeline("ner", folder, aggregation_strategy="first", stride=32, device="cpu")
    return lambda texts: [
        [(e["start"], e["end"], e["entity_group"]) for e in peer(text)] for text in texts
    ]


def _spacy(name: str) -> Tag:
    import spacy

    nlp = spacy.load(name, enable=["ner"])
    return lambda texts: [
        [(e.start_char, e.end_char, _SPACY.get(e.label_, e.label_)) for e in doc.ents]
        for doc in nlp.pipe(texts)
    ]
