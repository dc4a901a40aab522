"""The mention vote: a name's other mentions in the document help to choose its label."""

from collections.abc import Sequence

import numpy as np

from widener.context.decoding import TagSet
from widener.context.pieces import Floats
from widener.segment import plain

REACH = 1000  # words to either side: further off, the same name may be someone else's


def mention_vote(
    probabilities: Floats, words: Sequence[str], tagset: TagSet, weight: float
) -> Floats:
    """Mix each entity word's label probabilities with the mean of its other mentions."""
    found = np.flatnonzero(tagset.label_of[probabilities.argmax(axis=1)])
    if not weight or len(found) < 2:
        return probabilities
    # One axis on which the mentions of a word lie together, out of reach of any other word.
    numbers: dict[str, int] = {}
    kinds = [numbers.setdefault(plain(words[i]).casefold(), len(numbers)) for i in found.tolist()]
    places = np.array(kinds) * (len(words) + REACH + 1) + found
    order = places.argsort()
    places, found = places[order], found[order]

    tags = probabilities[found] + 1e-30
    labels = tags @ np.eye(len(tagset.labels))[tagset.label_of]  # [n_found, n_labels]
    totals = np.vstack([np.zeros(labels.shape[1]), labels.cumsum(axis=0)])
    low, high = (
        np.searchsorted(places, places - REACH),
        np.searchsorted(places, places + REACH, "right"),
    )
    n_others = (high - low - 1)[:, None]
    others = np.maximum(totals[high] - totals[low] - labels, 0) / np.maximum(n_others, 1)
    # A word counts at least as much as any one other mention, or two that differ would swap.
    share = np.minimum(weight, n_others / (n_others + 1))
    mixed = (1 - share) * labels + share * others

    result = probabilities.copy()
    # Scaling all of a label's tags alike keeps the word's own split between B and I.
    result[found] = tags / labels[:, tagset.label_of] * mixed[:, tagset.label_of]
    return result
