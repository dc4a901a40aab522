"""The mention vote: a name's other mentions in the document help to choose its label."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from widener.context.decoding import TagSet
from widener.context.pieces import Floats, Ints
from widener.segment import plain

Flags = NDArray[np.bool_]

REACH = 1000  # words to either side: further off, the same name may be someone else's
DOUBT = 0.2  # a word that is likelier than this to be in an entity listens to its other mentions
_SURE = 0.6  # the probability of a clear mention's label, at its least sure word
_BARE_WEIGHT = 0.15  # of a name that stands alone, against a clear mention


def _bare_and_clear(labels: Floats, found: Ints, sentence_starts: Ints) -> tuple[Flags, Flags]:
    """Which words' sentences hold only names, and which words are of a sure name in another."""
    edges = np.searchsorted(found, sentence_starts)
    n_found = np.diff(edges)
    bare = np.repeat(n_found == np.diff(sentence_starts), n_found)
    opens = np.diff(found, prepend=-2) > 1
    opens[edges[:-1][n_found > 0]] = True
    least = np.minimum.reduceat(labels, np.flatnonzero(opens)).max(axis=1)[opens.cumsum() - 1]
    return bare, ~bare & (least >= _SURE)


def mention_vote(
    probabilities: Floats,
    found: Ints,
    words: Sequence[str],
    sentence_starts: Ints,
    tagset: TagSet,
    weight: float,
) -> Floats:
    """Mix the label probabilities of the `words` at `found` with those of their other mentions.

    A word whose best tag is O has no vote, so a doubt can gain a name but never lose one.
    """
    numbers: dict[str, int] = {}
    kinds = [numbers.setdefault(plain(word).casefold(), len(numbers)) for word in words]
    if not weight or len(numbers) == len(words):
        return probabilities
    # One axis on which the mentions of a word lie together, out of reach of any other word.
    places = np.array(kinds) * (len(probabilities) + REACH + 1) + found
    order = places.argsort()
    tags = probabilities[found].astype(float) + 1e-30
    labels = tags @ np.eye(len(tagset.labels))[tagset.label_of]  # [n_found, n_labels]
    votes = ~tagset.outside[tags.argmax(axis=1)]
    if not votes.any():
        return probabilities
    bare, clear = np.zeros((2, len(found)), bool)
    bare[votes], clear[votes] = _bare_and_clear(labels[votes], found[votes], sentence_starts)
    places, found, tags, labels, votes = (a[order] for a in (places, found, tags, labels, votes))
    low = np.searchsorted(places, places - REACH)
    high = np.searchsorted(places, places + REACH, "right")

    # A letterhead or a list shows less of what a name is than a sentence does.
    n_clear = np.append(0, clear[order].cumsum())
    own = np.where(bare[order] & (n_clear[high] > n_clear[low]), _BARE_WEIGHT, 1)[:, None] * labels
    given, n_votes = own * votes[:, None], np.append(0, votes.cumsum())
    totals = np.vstack([np.zeros(labels.shape[1]), given.cumsum(axis=0)])
    n_others = (n_votes[high] - n_votes[low] - votes)[:, None]
    others = np.maximum(totals[high] - totals[low] - given, 0) / np.maximum(n_others, 1)
    # A word counts at least as much as any one other of its kind, or two would swap.
    share = np.minimum(weight, n_others / (n_others + 1))
    mixed = (1 - share) * own + share * others
    mixed /= mixed.sum(axis=1, keepdims=True)

    result = probabilities.copy()
    # Scaling all of a label's tags alike keeps the word's own split between B and I.
    result[found] = tags / labels[:, tagset.label_of] * mixed[:, tagset.label_of]
    return result
