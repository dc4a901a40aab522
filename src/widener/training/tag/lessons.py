"""Corpora and a teacher's readings, turned into the texts that a tagger is trained on."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from widener.align import Aligned, align
from widener.context.pieces import Floats, Ints
from widener.document import Document, Entity
from widener.errors import quote, warn
from widener.segment import Segmenter
from widener.tags import split_tag, tag_spans
from widener.training.tag.corpora import TrainingCorpus
from widener.training.tag.examples import Share
from widener.training.tag.targets import Line, Targets, Text

# For documents that are split into words: each one's probabilities, [n_words, n_tags].
Teach = Callable[[Sequence[Document]], Sequence[Floats]]


def narrowed(teach: Teach, every: Targets, own: Targets) -> Teach:
    """Its readings, which are in `every` tag, without the tags that the student lacks."""
    columns = [every.index[split_tag(tag)] for tag in own.tags]
    return teach if every is own else lambda texts: [rows[:, columns] for rows in teach(texts)]


def aligned_corpus(
    documents: Sequence[Document], segmenter: Segmenter
) -> list[tuple[Document, Aligned]]:
    corpus = [(document, align(document, segmenter)) for document in documents]
    _show(
        "spans that start or end inside a word, which is cut there",
        [(d, e) for d, a in corpus for e in a.off_boundary],
    )
    _show(
        "spans left out, as they overlap another or cover no word",
        [(d, e) for d, a in corpus for e in (*a.lost, *d.nested)],
    )
    return corpus


def share_of(
    corpus: TrainingCorpus,
    targets: Targets,
    unknown: set[str],
    segmenter: Segmenter,
    teach: Teach | None = None,
    taught: frozenset[str] = frozenset(),
) -> Share:
    """`unknown` are the labels that the corpus leaves open; `teach` fills in those `taught`."""
    units = [
        (replace(document, sentences=tuple(aligned.sentences[own])), aligned.spans[own])
        for document, aligned in aligned_corpus(list(corpus.documents), segmenter)
        for own in (
            [slice(i, i + 1) for i in range(len(aligned.sentences))]
            if corpus.unrelated
            else [slice(None)]
        )
        if aligned.sentences
    ]
    filled, left = unknown & taught, unknown - taught
    readings = teach([document for document, _ in units]) if teach and filled else None
    open_row, any_row = targets.outside_or(left), targets.outside_or(targets.labels)
    texts: list[Text] = []
    for i, (document, spans) in enumerate(units):
        sentences = document.sentences or ()
        lengths = [len(sentence.words) for sentence in sentences]
        rest = best = np.full(sum(lengths), any_row if document.partial else open_row)
        if readings is not None and not document.partial:
            rest, best = _filled(readings[i], targets, filled, open_row)
        text = []
        for sentence, own, stop in zip(sentences, spans, np.cumsum(lengths).tolist(), strict=True):
            words = slice(stop - len(sentence.words), stop)
            line = targets.line(document.words(sentence), own, rest[words])
            text.append(line if best is rest else _with_names(line, best[words], targets))
        texts.append(text)
    return Share(texts, corpus.weight, corpus.keep_empty)


def _filled(
    probabilities: Floats, targets: Targets, labels: set[str], open_row: int
) -> tuple[Ints, Ints]:
    """Each word's row, and its likeliest tag. What the teacher gave to other labels goes to O."""
    rows = probabilities * targets.allowing(labels)
    rows[:, targets.outside] += np.maximum(1 - rows.sum(axis=1), 0)
    best, indices = rows.argmax(axis=1), targets.add(rows)
    if open_row != targets.outside:  # the teacher's O says nothing of labels that it lacks
        indices[best == targets.outside] = open_row
    return indices, best


def _with_names(line: Line, best: Ints, targets: Targets) -> Line:
    """The teacher's names count as names, for augmentation."""
    annotated = line.targets < len(targets.tags)
    tags = [targets.tags[tag] for tag in np.where(annotated, targets.outside, best).tolist()]
    return line._replace(names=sorted([*line.names, *tag_spans(tags)]))


def _show(what: str, spans: list[tuple[Document, Entity]]) -> None:
    shown = [f"{_in_context(d.text, e)} ({d.place})" for d, e in spans[:3]]
    if spans:
        warn(f"{what}: {len(spans)}, such as {'; '.join(shown)}.")


def _in_context(text: str, entity: Entity) -> str:
    before, after = (
        text[max(entity.start - 12, 0) : entity.start],
        text[entity.end : entity.end + 12],
    )
    return quote(f"{before}[{entity.text}]{after}")
