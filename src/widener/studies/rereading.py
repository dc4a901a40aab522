"""Scores several readings of the same documents, running each window once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from widener.document import Document
from widener.engine import Engine
from widener.errors import InputError, warn
from widener.models.running.remembering import RememberingEncoder
from widener.options import Reading
from widener.scoring.pairing import Pair, pair_up
from widener.scoring.scores import Scores, count, labels_of, require_annotated
from widener.tagger import Tagger, TagOptions

Name = TypeVar("Name")
Progress = Callable[[float, float], None]  # done, of how much

_DOCUMENTS_AT_ONCE = 16  # whose logits are held


class Result(NamedTuple):
    scores: Scores
    pieces: int  # that the reading would process by itself


def probe_engine(options: TagOptions, gold: Sequence[Document]) -> Engine:
    """An engine to study windows with, once `gold` is known to be fit for scoring it."""
    require_annotated(gold, "gold")
    place = gold[0].source if gold and gold[0].source else "the gold corpus"
    if not labels_of(gold):
        raise InputError(f"{place}: there are no entities to score. Check the file.")
    # The mention vote is context of another kind, and would blur what windows give.
    tagger = Tagger.of(replace(options, mention_vote=0))
    if labels_of(gold).keys().isdisjoint(tagger.labels):
        warn(f"{place} and {tagger.model_name} share no label.")
    return tagger.engine


def reread(
    engine: Engine,
    gold: Sequence[Document],
    readings: Mapping[Name, Reading],
    progress: Progress | None = None,
) -> dict[Name, Result]:
    found = repredict(engine, gold, readings, progress)
    return {name: Result(count(pairs), pieces) for name, (pairs, pieces) in found.items()}


def repredict(
    engine: Engine,
    gold: Sequence[Document],
    readings: Mapping[Name, Reading],
    progress: Progress | None = None,
) -> dict[Name, tuple[list[Pair], int]]:
    """Each reading's predictions beside the gold, and its pieces."""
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
    return {name: (pair_up(gold, predicted[name]), pieces[name]) for name in readings}
