"""Word scores to entities. Nothing here runs a model, so one reading can be decided many ways."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from widener.context.decoding import TagSet
from widener.context.mentions import DOUBT, REACH, mention_vote
from widener.context.pieces import Floats, Ints
from widener.context.words import WordScores
from widener.document import Document, Entity, Sentence, trim
from widener.options import Reading
from widener.tags import WordSpan

_STRETCH_WORDS = 20_000  # that are decided at once, which bounds the memory for it
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}]\P{L}*|.\ufe0f?\u20e3")


def decide(
    scores: WordScores, tagset: TagSet, reading: Reading, threshold: float | None = None
) -> Document:
    """The document with the entities that its words' scores give.

    A word that is likelier than `threshold` to be in an entity is in one, and any other label
    that is so likely for an entity is in `nested`.
    """
    entities: list[Entity] = []
    rivals: list[Entity] = []
    decoded = []
    for own, near, words in _stretches(scores):
        evidence = probabilities = _with_mentions(near.probabilities, near, tagset, reading)[words]
        if near.majority is not None:
            evidence = _with_mentions(near.majority, near, tagset, reading)[words]
        decoded.append(tags := _decode(evidence, own, tagset, reading))
        found = list(_entities(tags, probabilities, own, tagset))
        if threshold is not None:
            found += _doubtful(tagset.outside[tags], threshold, own, tagset, reading)
            found.sort(key=lambda entity: entity.start)
            rivals += _rivals(found, probabilities, threshold, own.spans, tagset)
        entities += found
    # Only argmax can give tags that say more than the entities do: illegal ones.
    keeps_tags = reading.decode == "argmax" and threshold is None
    return replace(
        scores.document,
        entities=tuple(entities),
        sentences=_sentences(scores, np.concatenate(decoded) if keeps_tags else None, tagset),
        nested=tuple(rivals),
        partial=False,
    )


def _stretches(scores: WordScores) -> Iterator[tuple[WordScores, WordScores, slice]]:
    """Runs of sentences, each with all in the mention vote's reach, and its words among those."""
    starts = scores.sentence_starts
    if len(scores.spans) <= _STRETCH_WORDS:
        yield scores, scores, slice(None)
        return
    edges = np.searchsorted(starts, range(0, starts[-1], _STRETCH_WORDS)).tolist()
    reach = 2 * REACH  # a mention's weight depends in turn on those within its own reach
    for first, stop in pairwise(sorted({*edges, len(starts) - 1})):
        low = max(int(np.searchsorted(starts, starts[first] - reach, "right")) - 1, 0)
        high = min(int(np.searchsorted(starts, starts[stop] + reach)), len(starts) - 1)
        words = slice(starts[first] - starts[low], starts[stop] - starts[low])
        yield scores.part(first, stop), scores.part(low, high), words


def _doubtful(
    free: NDArray[np.bool_], threshold: float, scores: WordScores, tagset: TagSet, reading: Reading
) -> Iterator[Entity]:
    """Entities of their own, so that a sure one beside them keeps its span and its score."""
    inside = scores.probabilities[:, ~tagset.outside].sum(axis=1)
    added = free & (inside > threshold)
    if added.any():
        allowed = added[:, None] != tagset.outside
        tags = _decode((scores.probabilities + 1e-9) * allowed, scores, tagset, reading)
        yield from _entities(tags, np.broadcast_to(inside[:, None], allowed.shape), scores, tagset)


def _rivals(
    entities: Sequence[Entity], probabilities: Floats, threshold: float, spans: Ints, tagset: TagSet
) -> Iterator[Entity]:
    """Each entity again under its other likely labels, since a user may mask just one of them."""
    ends = spans[:, 1].copy()  # contiguous, or every search would copy it
    for entity in entities:
        first, last = ends.searchsorted([entity.start + 1, entity.end]).tolist()
        shares = np.bincount(tagset.label_of, probabilities[first : last + 1].mean(axis=0))
        for label, share in zip(tagset.labels[1:], shares[1:].tolist(), strict=True):
            if share > threshold and label != entity.label:
                yield Entity(entity.start, entity.end, label, entity.text, round(share, 4))


def _with_mentions(
    evidence: Floats, scores: WordScores, tagset: TagSet, reading: Reading
) -> Floats:
    if not reading.mention_vote:
        return evidence
    (found,) = (evidence @ tagset.outside < 1 - DOUBT).nonzero()
    if len(found) < 2:
        return evidence
    return mention_vote(
        evidence, found, scores.words(found), scores.sentence_starts, tagset, reading.mention_vote
    )


def _decode(evidence: Floats, scores: WordScores, tagset: TagSet, reading: Reading) -> Ints:
    tags: Ints = (
        tagset.viterbi(evidence, scores.sentence_starts)
        if reading.decode == "viterbi"
        else evidence.argmax(axis=1)
    )
    if not scores.document.text.isascii():
        (found,) = tagset.label_of[tags].nonzero()
        is_emoji = [bool(_EMOJI.fullmatch(word)) for word in scores.words(found)]
        if any(is_emoji) and tagset.outside.any():
            tags[found[is_emoji]] = tagset.outside.argmax()
    return tags


def _entities(tags: Ints, sureness: Floats, scores: WordScores, tagset: TagSet) -> Iterator[Entity]:
    """`sureness` is each word's part in the score, for each tag."""
    text, spans = scores.document.text, scores.spans
    runs = tagset.runs(tags, scores.sentence_starts)
    for (first, stop, label), (votes, agreement) in zip(
        runs, _agreement(runs, scores, tagset), strict=True
    ):
        start, end = trim(text, spans.item(first, 0), spans.item(stop - 1, 1))
        if start < end:  # split input may have words that are all space
            own = [sureness.item(i, tags.item(i)) for i in range(first, stop)]
            score = round(sum(own) / len(own), 4)
            yield Entity(start, end, label, text[start:end], score, votes, agreement)


def _agreement(
    runs: Sequence[WordSpan], scores: WordScores, tagset: TagSet
) -> list[tuple[int | None, float | None]]:
    """For each entity that several windows read: their number, and the share that gave it."""
    if not runs or scores.choices.shape[1] == 1:
        return [(None, None)] * len(runs)
    n_votes = (scores.choices >= 0).sum(axis=1).tolist()
    agreed = Counter(
        run for tags in scores.choices.T for run in tagset.runs(tags, scores.sentence_starts)
    )
    votes = (min(n_votes[first:stop]) for first, stop, _ in runs)
    return [
        (n, round(agreed[run] / n, 4)) if n > 1 else (None, None)
        for run, n in zip(runs, votes, strict=True)
    ]


def _sentences(
    scores: WordScores, tags: Ints | None, tagset: TagSet
) -> tuple[Sentence, ...] | None:
    """The sentences that the document came with, if any, with these tags in place of theirs."""
    if not scores.document.sentences:
        return scores.document.sentences
    names = None if tags is None else [tagset.tags[tag] for tag in tags.tolist()]
    return tuple(
        Sentence(sentence.words, None if names is None else tuple(names[a:b]), sentence.lines)
        for sentence, (a, b) in zip(
            scores.document.sentences, pairwise(scores.sentence_starts.tolist()), strict=True
        )
    )
