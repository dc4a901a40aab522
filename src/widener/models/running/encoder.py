"""What the rest of widener asks of a model, whichever runtime runs it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from widener.context.pieces import SHAPE_SHIFT, Floats, Ints

Task = Literal["tag", "classify", "answer"]
Key = TypeVar("Key")


class Input(NamedTuple):
    """One window."""

    ids: Ints
    types: Ints | None = None  # segment ids, for a pair of texts
    wanted: Ints | None = None  # if given, the logits of other pieces may be left at zero


def joined(windows: Sequence[Input]) -> tuple[Ints, Ints]:
    """The windows' ids and token types, end to end. A word's shape is its pieces' type."""
    ids = np.concatenate([window.ids for window in windows])
    types = ids >> SHAPE_SHIFT
    if any(window.types is not None for window in windows):
        types = np.concatenate(
            [np.zeros_like(w.ids) if w.types is None else w.types for w in windows]
        )
    return ids & (1 << SHAPE_SHIFT) - 1, types


class Encoder(Protocol):
    def stream(
        self, requests: Iterable[tuple[Key, Sequence[Input]]]
    ) -> Iterator[tuple[Key, list[Floats]]]:
        """Each request's logits, lazily and in order.

        A window's are [n_pieces, n_outputs], or [1, n_outputs] from a classifier.
        """
        ...


def length_batches(inputs: Sequence[Input], n_pieces: int) -> Iterator[list[int]]:
    """Indices of windows of like length that, padded, stay within `n_pieces`."""
    batch: list[int] = []
    for i in sorted(range(len(inputs)), key=lambda i: len(inputs[i].ids)):
        if batch and (len(batch) + 1) * len(inputs[i].ids) > n_pieces:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def until_error(items: Iterable[Key], errors: list[Exception]) -> Iterator[Key]:
    """Hold back a failure in reading ahead, so that the work before it is still delivered."""
    try:
        yield from items
    except Exception as error:
        errors.append(error)
