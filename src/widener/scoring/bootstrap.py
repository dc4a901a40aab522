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

Tallies = NDArray[np.int64]  # [n_units, 2]: F1's numerator and denominator


def interval(pairs: Sequence[Pair]) -> dict[str, Any]:
    """The 95% interval of F1."""
    (f1s,) = _resample(tallies(pairs))
    low, high = np.percentile(f1s, [2.5, 97.5]).tolist()
    return {"low": low, "high": high, "over": _unit(pairs)}


def comparison(pairs: Sequence[Pair], other: Sequence[Pair]) -> dict[str, Any]:
    """The 95% interval of the lead in F1 over another system, and a two-sided p-value."""
    return lead(tallies(pairs), tallies(other)) | {"over": _unit(pairs)}


def lead(own: Tallies, other: Tallies) -> dict[str, Any]:
    ours, theirs = _resample(own, other)
    leads = ours - theirs
    low, high = np.percentile(leads, [2.5, 97.5]).tolist()
    n_contrary = int(min((leads <= 0).sum(), (leads >= 0).sum()))
    return {
        "low": low,
        "high": high,
        "p": min(1.0, 2 * (n_contrary + 1) / (_RESAMPLES + 1)),
    }


def tallies(pairs: Sequence[Pair]) -> Tallies:
    """A row for each document, or for each sentence where documents are few."""
    rows: list[Any] = []
    for pair in pairs:
        sentences = Segmenter().sentences(pair.gold) if _unit(pairs) == "sentences" else ()
        cuts = [sentence.start for sentence in sentences][1:]
        counts = np.zeros((len(cuts) + 1, 2), np.int64)
        wanted, found = set(map(key, pair.gold.entities or ())), set(map(key, pair.predicted))
        for span in (*wanted, *found):
            counts[bisect_right(cuts, span[0])] += (span in wanted and span in found, 1)
        rows.extend(counts)
    return np.array(rows or [(0, 0)], np.int64)


def _unit(pairs: Sequence[Pair]) -> str:
    return "sentences" if len(pairs) < _FEW_DOCUMENTS else "documents"


def _resample(*systems: Tallies) -> NDArray[np.float64]:
    """Each system's F1 on the same resamples, [n_systems, n_resamples]."""
    flat, random = np.hstack(systems).astype(float), np.random.default_rng(0)
    n = len(flat)
    totals = np.array(
        [np.bincount(random.integers(n, size=n), minlength=n) @ flat for _ in range(_RESAMPLES)]
    )
    f1s: NDArray[np.float64] = totals[:, 0::2] / np.maximum(totals[:, 1::2], 1)
    return f1s.T
