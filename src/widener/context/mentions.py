"""The mention vote: a name's other mentions in the document help to choose its label."""

from collections.abc import Sequence

import numpy as np

from widener.context.decoding import TagSet
from widener.context.pieces import Floats, Ints
from widener.segment import plain

REACH = 1000  # words to either side: further off, the same name may be someone else's
_CLEAR = 3  # words of its sentence that are in no entity make a mention clear
_BARE = 0.1  # the clarity of a mention with none, as in a letterhead or a list


def clarity(found: Ints, sentence_starts: Ints) -> Floats:
    """For the entities' words: how far, up to 1, each one's own sentence shows what it names."""
    n_found = np.diff(np.searchsorted(found, sentence_starts))
    n_plain = np.diff(sentence_starts) - n_found
    return np.repeat(np.clip(n_plain / _CLEAR, _BARE, 1), n_found)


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
    places, found, clear = places[order], found[order], clarity(found, sentence_starts)[order, None]

    tags = probabilities[found].astype(float) + 1e-30
    labels = tags @ np.eye(len(tagset.labels))[tagset.label_of]  # [n_found, n_labels]
    own = clear * labels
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
