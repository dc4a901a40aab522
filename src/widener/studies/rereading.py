"""Scores several readings of the same documents, running each window once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from widener.document import Document
from widener.engine import Engine
from widener.models.remembering import RememberingEncoder
from widener.options import Reading
from widener.scoring.pairing import pair_up
from widener.scoring.scores import Scores, count

Name = TypeVar("Name")
Progress = Callable[[float, float], None]  # done, of how much

_DOCUMENTS_AT_ONCE = 16  # whose logits are held


class Result(NamedTuple):
    scores: Scores
    pieces: int  # that the reading would process by itself


def reread(
    engine: Engine,
    gold: Sequence[Document],
    readings: Mapping[Name, Reading],
    progress: Progress | None = None,
) -> dict[Name, Result]:
    together = any(reading.wrap == "corpus" for reading in readings.values())
    size = len(gold) if together else _DOCUMENTS_AT_ONCE
    predicted: dict[Name, list[Document]] = {name: [] for name in readings}
    pieces = dict.fromkeys(readings, 0)
    done, total = 0.0, len(readings) * sum(len(document.text) for document in gold)

    def advance(n_characters: float) -> None:
        nonlocal done
        done += n_characters
        if progress:
            progress(done, total)

    for first in range(0, len(gold), size):
        encoder = RememberingEncoder(engine.encoder)
        for name, reading in readings.items():
            before = encoder.n_pieces
            shared = replace(engine, encoder=encoder, reading=reading)
            predicted[name] += shared.tag_many(gold[first : first + size], advance)
            pieces[name] += encoder.n_pieces - before
    return {name: Result(count(pair_up(gold, predicted[name])), pieces[name]) for name in readings}
