"""How far a figure could be luck: bootstrap intervals, alone and for a pair of systems."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from widener.scoring.pairing import Pair
from widener.scoring.scores import key
from widener.segment import Segmenter

_RESAMPLES = 2000
_FEW_DOCUMENTS = 30  # below this, sentences are resampled


def interval(pairs: Sequence[Pair]) -> dict[str, Any]:
    """The 95% interval of F1."""
    unit, (f1s,) = _resample(pairs)
    low, high = np.percentile(f1s, [2.5, 97.5]).tolist()
    return {"low": low, "high": high, "over": unit}


def comparison(pairs: Sequence[Pair], other: Sequence[Pair]) -> dict[str, Any]:
    """The 95% interval of the lead in F1 over another system, and a two-sided p-value."""
    unit, (ours, theirs) = _resample(pairs, other)
    leads = ours - theirs
    low, high = np.percentile(leads, [2.5, 97.5]).tolist()
    n_contrary = int(min((leads <= 0).sum(), (leads >= 0).sum()))
    return {
        "low": low,
        "high": high,
        "p": min(1.0, 2 * (n_contrary + 1) / (_RESAMPLES + 1)),
        "over": unit,
    }


def _resample(*systems: Sequence[Pair]) -> tuple[str, NDArray[np.float64]]:
    """Each system's F1 on the same resamples, [n_systems, n_resamples]."""
    by_sentence = len(systems[0]) < _FEW_DOCUMENTS
    rows: list[Any] = []
    for pairs in zip(*systems, strict=True):
        gold = pairs[0].gold
        cuts = (
            [sentence.start for sentence in Segmenter().sentences(gold)][1:] if by_sentence else []
        )
        counts = np.zeros((len(cuts) + 1, len(systems), 2))  # F1's numerator and denominator
        for i, pair in enumerate(pairs):
            wanted, found = set(map(key, gold.entities or ())), set(map(key, pair.predicted))
            for span in (*wanted, *found):
                counts[bisect_right(cuts, span[0]), i] += (span in wanted and span in found, 1)
        rows.extend(counts)
    units = np.array(rows or [np.zeros((len(systems), 2))])
    random, n = np.random.default_rng(0), len(units)
    flat = units.reshape(n, -1)
    totals = np.array(
        [np.bincount(random.integers(n, size=n), minlength=n) @ flat for _ in range(_RESAMPLES)]
    )
    f1s = totals[:, 0::2] / np.maximum(totals[:, 1::2], 1)
    return "sentences" if by_sentence else "documents", f1s.T
