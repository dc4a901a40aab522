"""Word scores to entities. Nothing here runs a model, so one reading can be decided many ways."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from widener.context.decoding import TagSet
from widener.context.mentions import mention_vote
from widener.context.pieces import Floats, Ints
from widener.context.words import WordScores
from widener.document import Document, Entity, Sentence, trim
from widener.options import Reading

_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}]\P{L}*|.\ufe0f?\u20e3")


def decide(
    scores: WordScores, tagset: TagSet, reading: Reading, threshold: float | None = None
) -> Document:
    """The document with the entities that its words' scores give.

    A word that is likelier than `threshold` to be in an entity is in one.
    """
    document = scores.document
    if not len(scores.spans):
        return replace(document, entities=(), nested=(), partial=False)
    evidence = probabilities = _with_mentions(scores.probabilities, scores, tagset, reading)
    if scores.majority is not None:
        evidence = _with_mentions(scores.majority, scores, tagset, reading)
    tags = _decode(evidence, scores, tagset, reading)
    entities = list(_entities(tags, probabilities[np.arange(len(tags)), tags], scores, tagset))
    # Only argmax can give tags that say more than the entities do: illegal ones.
    keeps_tags = reading.decode == "argmax" and threshold is None
    if threshold is not None:
        entities += _doubtful(tagset.outside[tags], threshold, scores, tagset, reading)
        entities.sort(key=lambda entity: entity.start)
    return replace(
        document,
        entities=tuple(entities),
        sentences=_sentences(scores, tags if keeps_tags else None, tagset),
        nested=(),
        partial=False,
    )


def _doubtful(
    free: NDArray[np.bool_], threshold: float, scores: WordScores, tagset: TagSet, reading: Reading
) -> Iterator[Entity]:
    """Entities of their own, so that a sure one beside them keeps its span and its score."""
    inside = scores.probabilities[:, ~tagset.outside].sum(axis=1)
    added = free & (inside > threshold)
    if added.any():
        allowed = added[:, None] != tagset.outside
        tags = _decode((scores.probabilities + 1e-9) * allowed, scores, tagset, reading)
        yield from _entities(tags, inside, scores, tagset)


def _with_mentions(
    evidence: Floats, scores: WordScores, tagset: TagSet, reading: Reading
) -> Floats:
    if not reading.mention_vote:
        return evidence
    (found,) = tagset.label_of[evidence.argmax(axis=1)].nonzero()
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
    text, spans, labels = scores.document.text, scores.spans, tagset.label_of[tags]
    (found,) = labels.nonzero()
    if not len(found):
        return
    joined = tagset.joined(tags, scores.sentence_starts)
    firsts, stops = found[~joined[found]], found[~joined[found + 1]] + 1
    for first, stop, (votes, agreement) in zip(
        firsts.tolist(),
        stops.tolist(),
        _agreement(firsts, stops, labels, scores, tagset),
        strict=True,
    ):
        start, end = trim(text, spans.item(first, 0), spans.item(stop - 1, 1))
        if start < end:  # split input may have words that are all space
            score = round(sum(sureness[first:stop].tolist()) / (stop - first), 4)
            label = tagset.labels[labels.item(first)]
            yield Entity(start, end, label, text[start:end], score, votes, agreement)


def _agreement(
    firsts: Ints, stops: Ints, labels: Ints, scores: WordScores, tagset: TagSet
) -> list[tuple[int | None, float | None]]:
    """For each entity that several windows read: their number, and the share that gave it."""
    if scores.choices.shape[1] == 1:
        return [(None, None)] * len(firsts)
    n_votes, n_agreed = np.zeros((2, len(firsts)), int)
    for tags in scores.choices.T:
        joined = tagset.joined(tags, scores.sentence_starts)
        # Counts up to each word, so that an entity's words are checked by a subtraction.
        n_joined, n_read = np.append(0, joined.cumsum()), np.append(0, (tags >= 0).cumsum())
        voted = n_read[stops] - n_read[firsts] == stops - firsts
        whole = n_joined[stops] - n_joined[firsts + 1] == stops - firsts - 1
        same = whole & ~joined[firsts] & ~joined[stops]
        n_votes += voted
        n_agreed += voted & same & (tagset.label_of[tags[firsts]] == labels[firsts])
    return [
        (n, round(agreed / n, 4)) if n > 1 else (None, None)
        for n, agreed in zip(n_votes.tolist(), n_agreed.tolist(), strict=True)
    ]


def _sentences(
    scores: WordScores, tags: Ints | None, tagset: TagSet
) -> tuple[Sentence, ...] | None:
    """The sentences that the document came with, if any, with these tags in place of theirs."""
    if scores.document.sentences is None:
        return None
    names = None if tags is None else [tagset.tags[tag] for tag in tags.tolist()]
    return tuple(
        Sentence(sentence.words, None if names is None else tuple(names[a:b]), sentence.lines)
        for sentence, (a, b) in zip(
            scores.document.sentences, pairwise(scores.sentence_starts.tolist()), strict=True
        )
    )
