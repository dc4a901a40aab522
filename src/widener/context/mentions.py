"""The mention vote: a name's other mentions in the document help to choose its label."""

from collections.abc import Sequence

import numpy as np

from widener.context.decoding import TagSet
from widener.context.pieces import Floats, Ints
from widener.segment import plain

REACH = 1000  # words to either side: further off, the same name may be someone else's
_CLEAR_WORDS = 3  # of a clear mention's sentence are in no entity
_CLEAR_PROBABILITY = 0.8  # of the label of a clear mention's least sure word
_BARE, _UNSURE = 0.25, 0.1  # the weights of a name that stands alone, and of a mere guess


def _clarity(labels: Floats, found: Ints, sentence_starts: Ints) -> Floats:
    """The weight of each word's mention: 1 where it stands in a sentence and the model is sure."""
    edges = np.searchsorted(found, sentence_starts)
    n_found = np.diff(edges)
    n_plain = np.diff(sentence_starts) - n_found
    shown = np.repeat(np.clip(n_plain / _CLEAR_WORDS, _BARE, 1), n_found)
    opens = np.diff(found, prepend=-2) > 1
    opens[edges[:-1][n_found > 0]] = True
    least = np.minimum.reduceat(labels.max(axis=1), np.flatnonzero(opens))[opens.cumsum() - 1]
    return np.asarray(np.minimum(shown, np.interp(least, [0.5, _CLEAR_PROBABILITY], [_UNSURE, 1])))


def mention_vote(
    probabilities: Floats,
    found: Ints,
    words: Sequence[str],
    sentence_starts: Ints,
    tagset: TagSet,
    weight: float,
) -> Floats:
    """Mix the label probabilities of the `words` at `found` with those of their other mentions."""
    numbers: dict[str, int] = {}
    kinds = [numbers.setdefault(plain(word).casefold(), len(numbers)) for word in words]
    if not weight or len(numbers) == len(words):
        return probabilities
    # One axis on which the mentions of a word lie together, out of reach of any other word.
    places = np.array(kinds) * (len(probabilities) + REACH + 1) + found
    order = places.argsort()
    tags = probabilities[found].astype(float) + 1e-30
    labels = tags @ np.eye(len(tagset.labels))[tagset.label_of]  # [n_found, n_labels]
    own = _clarity(labels, found, sentence_starts)[:, None] * labels
    places, found, tags, labels, own = (one[order] for one in (places, found, tags, labels, own))

    totals = np.vstack([np.zeros(labels.shape[1]), own.cumsum(axis=0)])
    low = np.searchsorted(places, places - REACH)
    high = np.searchsorted(places, places + REACH, "right")
    n_others = (high - low - 1)[:, None]
    others = np.maximum(totals[high] - totals[low] - own, 0) / np.maximum(n_others, 1)
    # A word counts at least as much as any one other that is as clear, or two would swap.
    share = np.minimum(weight, n_others / (n_others + 1))
    mixed = (1 - share) * own + share * others
    mixed /= mixed.sum(axis=1, keepdims=True)

    result = probabilities.copy()
    # Scaling all of a label's tags alike keeps the word's own split between B and I.
    result[found] = tags / labels[:, tagset.label_of] * mixed[:, tagset.label_of]
    return result
