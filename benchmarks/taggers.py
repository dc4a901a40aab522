"""widener's models and its peers, each as a function from raw texts to spans."""

from collections.abc import Callable, Sequence

import widener

Spans = list[tuple[int, int, str]]
Tag = Callable[[Sequence[str]], list[Spans]]
_SPACY = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}


def tagger(name: str, **options: object) -> Tag:
    """On one core. `name` is a model of spaCy's, or anything that `-m` takes."""
    if name.startswith("en_core_web"):
        return _spacy(name)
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
