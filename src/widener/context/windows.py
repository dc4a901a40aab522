"""Window planning: pure functions from sentence lengths, in pieces, to windows.

A window is an opening token, then sentences, each followed by a separator.
A sentence stands in a window at most once.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from widener.options import Reading


class Slot(NamedTuple):
    """Pieces `start` to `stop` of a sentence. Only a whole sentence ever votes."""

    sentence: int
    start: int
    stop: int
    votes: bool = True


Window = tuple[Slot, ...]


def plan(lengths: Sequence[int], reading: Reading) -> Iterator[Window]:
    """The windows for a reading. Every sentence must fit a window by itself."""
    size, fill = reading.window, reading.wrap == "corpus"
    match reading.method:
        case "single":
            return single_windows(lengths)
        case "first":
            return following_windows(lengths, size, fill=fill, all_vote=False)
        case "cmv" | "cmv-sum":
            return following_windows(lengths, size, fill=fill)
        case "position":
            return position_windows(lengths, size, reading.position)
        case "packed":
            return packed_windows(lengths, size, reading.votes, fill=fill)


def distinct_windows(
    lengths: Sequence[int], reading: Reading
) -> tuple[int, Iterable[tuple[Window, int]]]:
    """The number of a plan's different windows, and each with the times that the plan holds it."""
    if reading.method == "packed" and len(lengths) > 1:
        counted = Counter(plan(lengths, reading))
        return len(counted), counted.items()
    return len(lengths), zip(plan(lengths, reading), repeat(1))  # a window for each sentence


def single_windows(lengths: Sequence[int]) -> Iterator[Window]:
    return ((Slot(i, 0, length),) for i, length in enumerate(lengths))


def following_windows(
    lengths: Sequence[int], size: int, *, fill: bool = False, all_vote: bool = True
) -> Iterator[Window]:
    """One window per sentence: it, then those that follow, wrapping round."""
    n = len(lengths)
    for i, length in enumerate(lengths):
        rest = _take(lengths, range(i + 1, i + n), size - 2 - length, fill, all_vote)
        yield (Slot(i, 0, length), *rest)


def position_windows(lengths: Sequence[int], size: int, position: int) -> Iterator[Window]:
    """One window per sentence, which starts at piece `position`, or earlier if it must."""
    n = len(lengths)
    for i, length in enumerate(lengths):
        room = min(position, size - 1 - length) - 1
        left: list[Slot] = []
        while room > 0 and len(left) < n - 1:
            j = (i - 1 - len(left)) % n
            taken = min(lengths[j], room - 1)
            left.append(Slot(j, lengths[j] - taken, lengths[j], False))
            room -= taken + 1
        room = size - 2 - length - _cost(left)
        right = _take(lengths, range(i + 1, i + n - len(left)), room, True, False)
        yield (*reversed(left), Slot(i, 0, length), *right)


def packed_windows(
    lengths: Sequence[int], size: int, votes: int, *, fill: bool = False
) -> Iterator[Window]:
    """`votes` passes, their starts spread over the sentences of the first window.

    Passes that meet at a cut stay in step. Forcing them apart triples the cost of a long
    document, and gained nothing on Spanish dev.
    """
    n_first = len(_take(lengths, range(len(lengths)), size - 1))
    votes = min(votes, n_first)  # more would only repeat passes
    passes = [
        tuple(one_pass(lengths, n_first * i // votes, repeat(size), fill)) for i in range(votes)
    ]
    return chain.from_iterable({frozenset(windows): windows for windows in passes}.values())


def one_pass(
    lengths: Sequence[int], start: int, sizes: Iterator[int], fill: bool = False
) -> Iterator[Window]:
    """Every sentence once, from `start` round to it again. A window takes at least one."""
    n = len(lengths)
    i = start
    while i < start + n:
        room = max(next(sizes) - 1, lengths[i % n] + 1)
        slots = _take(lengths, range(i, start + n), room)
        following = range(i + len(slots), i + n) if fill else ()
        yield (*slots, *_take(lengths, following, room - _cost(slots), True, False))
        i += len(slots)


def _take(
    lengths: Sequence[int], order: Iterable[int], room: int, fill: bool = False, votes: bool = True
) -> list[Slot]:
    """Whole sentences while they fit; then, to fill up, the start of the next."""
    slots = []
    for i in order:
        i %= len(lengths)
        if lengths[i] >= room:
            if fill and room > 1:
                slots.append(Slot(i, 0, room - 1, False))
            break
        slots.append(Slot(i, 0, lengths[i], votes))
        room -= lengths[i] + 1
    return slots


def _cost(slots: Iterable[Slot]) -> int:
    return sum(slot.stop - slot.start + 1 for slot in slots)
