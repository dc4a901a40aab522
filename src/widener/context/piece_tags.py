"""Models that tag each piece of running text, so that an entity's E- is on a word's last piece."""

import numpy as np

from widener.context.decoding import TagSet
from widener.context.pieces import Floats, Ints
from widener.tags import split_tag


def closes_entities(tagset: TagSet) -> bool:
    """Whether the tags are BIOES or BILOU. In other schemes a word's first piece says it all."""
    return all(_has_role(tagset, role).any() for role in "BIES")


def tags_pieces(probabilities: Floats, pieces: Ints, words: Ints, tagset: TagSet) -> bool:
    """Whether entities end at the last piece of a long word, and not at its first.

    A model that tags words has learnt nothing for later pieces, so it may say anything there.
    """
    first, last = _ends(pieces, words)
    heads, tails = probabilities[first[first < last]], probabilities[last[first < last]]
    late = (heads @ _has_role(tagset, "BI")) @ (tails @ _has_role(tagset, "E"))
    early = (heads @ _has_role(tagset, "ES")).sum()
    return bool(late > 0.5 + 2 * early)


def word_probabilities(
    probabilities: Floats, pieces: Ints, words: Ints, sentence_starts: Ints, tagset: TagSet
) -> Floats:
    """[n_pieces, n_tags] to [n_words, n_tags]. `pieces` and `words` are spans of one text."""
    first, last = _ends(pieces, words)
    of_label = np.eye(len(tagset.labels))[tagset.label_of]  # [n_tags, n_labels]
    # One more piece, in no entity, for the last words if the tokenizer dropped them.
    rows = np.vstack([probabilities, tagset.outside / max(tagset.outside.sum(), 1)])
    labels = rows @ of_label

    # Pieces count as far as they are in an entity, so one that fills part of a word is not lost.
    weights = labels[:, 1:].sum(axis=1, keepdims=True) + 1e-6
    sums = np.vstack([np.zeros(len(tagset.labels)), (labels * weights).cumsum(axis=0)])
    shares = sums[last + 1] - sums[first]
    shares /= shares.sum(axis=1, keepdims=True) + 1e-30

    joined = np.zeros((len(words) + 1, len(tagset.labels)))  # to the word before, by label
    before, after = last[:-1], first[1:]
    joined[1:-1] = np.where(
        (before == after)[:, None],
        labels[after],
        np.minimum(
            (rows[before] * _has_role(tagset, "BI")) @ of_label,
            (rows[after] * _has_role(tagset, "IE")) @ of_label,
        ),
    )
    joined[sentence_starts] = 0
    back, on = (np.minimum(side / (shares + 1e-30), 1) for side in (joined[:-1], joined[1:]))
    # A score is a mean over pieces, so doubt about one edge counts for less in a longer word.
    n_pieces = (last - first + 1)[:, None]
    back, on = (side.round() + (side - side.round()) / n_pieces for side in (back, on))
    result = (
        shares[:, tagset.label_of]
        * _chosen(back, _has_role(tagset, "IE"), tagset)
        * _chosen(on, _has_role(tagset, "BI"), tagset)
    )
    outside = tagset.outside
    result[:, outside] = shares[:, :1] / max(outside.sum(), 1)
    return np.asarray(result, np.float32)


def _chosen(joined: Floats, joins: Ints, tagset: TagSet) -> Floats:
    """For each tag, how likely a word's side is to be as the tag has it: joined, or not."""
    likely = joined[:, tagset.label_of]
    return np.where(joins, likely, 1 - likely)


def _ends(pieces: Ints, words: Ints) -> tuple[Ints, Ints]:
    """Each word's first and last piece. Two words may share one."""
    first = pieces[:, 1].searchsorted(words[:, 0], "right")
    return first, np.maximum(pieces[:, 0].searchsorted(words[:, 1]) - 1, first)


def _has_role(tagset: TagSet, roles: str) -> Ints:
    return np.array([split_tag(tag)[0] in roles for tag in tagset.tags], np.int64)
