"""Scores in the layout of conlleval.pl, for scripts that parse it."""

from collections.abc import Sequence
from dataclasses import replace

from widener.align import align
from widener.document import Document
from widener.scoring.pairing import Pair
from widener.scoring.scores import Scores, count
from widener.segment import Segmenter
from widener.tags import span_tags, split_tag


def conlleval_report(pairs: Sequence[Pair], as_written: Sequence[Sequence[Document]] = ()) -> str:
    """`as_written` holds the gold and predicted documents, if their own tags give the accuracy."""
    sides = [
        [tag for d in side for s in d.sentences or () for tag in s.tags or ()]
        for side in as_written
    ]
    if not sides or not 0 < len(sides[0]) == len(sides[1]):
        sides = [[], []]
        for pair in pairs:
            for tags, entities in zip(sides, (pair.gold.entities, pair.predicted), strict=True):
                tags += _tags(pair.gold, replace(pair.gold, entities=entities))
    n_words, scores = len(sides[0]), count(pairs)
    n_right = sum(split_tag(a) == split_tag(b) for a, b in zip(*sides, strict=True))
    lines = [
        f"processed {n_words} tokens with {scores.gold} phrases; "
        f"found: {scores.predicted} phrases; correct: {scores.correct}.",
        f"accuracy: {100 * n_right / max(n_words, 1):6.2f}%; {_measures(scores)}",
        *(
            f"{label:>17}: {_measures(one)}  {one.predicted}"
            for label, one in scores.labels.items()
        ),
    ]
    return "\n".join(lines)


def _tags(gold: Document, document: Document) -> list[str]:
    """An IOB2 tag for each of gold's words: that of its first character."""
    aligned = align(document, Segmenter())
    by_start = {
        start: tag
        for sentence, spans in zip(aligned.sentences, aligned.spans, strict=True)
        for (start, _), tag in zip(
            sentence.words, span_tags(spans, len(sentence.words)), strict=True
        )
    }
    return [
        by_start.get(start, "O")
        for sentence in Segmenter().sentences(gold)
        for start, _ in sentence.words
    ]


def _measures(scores: Scores) -> str:
    return (
        f"precision: {100 * scores.precision:6.2f}%; recall: {100 * scores.recall:6.2f}%; FB1: "
        f"{100 * scores.f1:6.2f}"
    )
