"""What stood under each stand-in of a masked text, so that it can be restored to the letter.

White space is not counted, in a digest or in a place: editors change line ends and wrap lines.
"""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from widener.documents.edits import Edit, apply
from widener.documents.passages import storable

# Where a stand-in starts and ends in the masked text, and what it replaced. That is None if texts
# that are the same once they are masked differ there.
Original = tuple[int, int, str | None]

_RUN = re.compile(r"\S+")


class Originals:
    """Those of one or more texts that follow each other."""

    def __init__(self) -> None:
        self.spans: list[Original] = []
        self._digest, self._length = hashlib.sha256(), 0

    def add(self, text: str, edits: Sequence[Edit] = ()) -> None:
        at, place = 0, self._length
        for start, end, stand_in in edits:
            place += len(_dense(text[at:start]))
            self.spans.append((place, place := place + len(_dense(stand_in)), text[start:end]))
            at = end
        masked = _dense(apply(text, edits))
        self._digest.update(storable(masked).encode())
        self._length += len(masked)

    @property
    def digest(self) -> str:
        return self._digest.hexdigest()[:24]


def digest_of(texts: Iterable[str]) -> str:
    originals = Originals()
    for text in texts:
        originals.add(text)
    return originals.digest


def agreed(one: Sequence[Original], other: Sequence[Original]) -> list[Original]:
    """Of two texts with one digest. It is the same whichever comes first, and however often."""
    first, second = ({(start, end): text for start, end, text in own} for own in (one, other))
    return [(*at, text if second.get(at) == text else None) for at, text in first.items()]


def undoing(texts: Sequence[str], spans: Iterable[Original]) -> list[list[Edit]]:
    """The edits that give each of the masked texts its originals back."""
    runs = [(i, *run.span()) for i, text in enumerate(texts) for run in _RUN.finditer(text)]
    starts = [0, *accumulate(end - start for _, start, end in runs)]

    def place(at: int) -> tuple[int, int]:
        run = bisect_right(starts, at) - 1
        return runs[run][0], runs[run][1] + at - starts[run]

    edits: list[list[Edit]] = [[] for _ in texts]
    for start, end, original in spans:
        if original is not None and 0 <= start < end <= starts[-1]:
            (i, first), (j, last) = place(start), place(end - 1)
            edits[i] += [(first, last + 1, original)] * (i == j)
    return edits


def _dense(text: str) -> str:
    return "".join(text.split())
