"""A tagger's F1 on held-out data, and the reading that is best there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from widener.context.decoding import TagSet
from widener.context.pieces import Vocabulary
from widener.engine import Engine
from widener.errors import warn
from widener.labels import TREE
from widener.models.running.encoder import Encoder
from widener.options import Reading
from widener.scoring.pairing import Pair, pair_up
from widener.scoring.scores import Scores, count
from widener.segment import Segmenter
from widener.training.tag.corpora import OUTSIDE, UNKNOWN, TrainingCorpus, choices, labels_in

MENTION_WEIGHTS = (0.0, 0.3, 0.5, 0.8)  # the first wins a tie
_VOTES = (1, 2, 3)
_AS_GOOD = 0.001  # F1 that is not worth another pass
_FITTED, _TELLING_MENTIONS = 0.5, 10  # recall, of all labels and of each with so many mentions


@dataclass(frozen=True)
class Judge:
    corpora: Sequence[TrainingCorpus]
    vocabulary: Vocabulary
    tags: Sequence[str]
    segmenter: Segmenter

    def f1(self, encoder: Encoder, reading: Reading) -> float:
        return self.scores(encoder, reading).f1

    def scores(self, encoder: Encoder, reading: Reading) -> Scores:
        """A label that a corpus does not annotate is not scored there."""
        tagset = TagSet(self.tags)
        engine = Engine(self.vocabulary, tagset, encoder, reading, self.segmenter)
        return count(
            _in_its_labels(pair, scored)
            for corpus in self.corpora
            for scored in [{*(corpus.labels or ()), *labels_in(corpus.documents)}]
            for pair in pair_up(list(corpus.documents), list(engine.tag_many(corpus.documents)))
        )

    def best_reading(self, encoder: Encoder, reading: Reading) -> tuple[Reading, float]:
        """The fewest votes that are as good as any, with their best mention vote."""
        tried = []
        for votes in _VOTES if reading.method == "packed" else [reading.votes]:
            readings = [replace(reading, votes=votes, mention_vote=w) for w in MENTION_WEIGHTS]
            tried.append(max(((r, self.f1(encoder, r)) for r in readings), key=lambda c: c[1]))
        best = max(f1 for _, f1 in tried)
        return next(choice for choice in tried if choice[1] >= best - _AS_GOOD)


def warn_unless_fitted(scores: Scores) -> None:
    """`scores` are on the training data. Only recall tells, as a corpus may leave words open."""
    sure = {x: one for x, one in scores.labels.items() if {UNKNOWN, OUTSIDE}.isdisjoint(choices(x))}
    found, gold = sum(x.correct for x in sure.values()), sum(x.gold for x in sure.values())
    weak = [
        f"{one.correct:,} of {one.gold:,} {choices(label)[0]}"
        for label, one in sure.items()
        if one.gold >= _TELLING_MENTIONS and one.recall < _FITTED
    ]
    if found < _FITTED * gold:
        weak = [f"{found:,} of {gold:,} entities"]
    if weak:
        warn(
            f"the model has not fitted its own training data: it finds {', '.join(weak)} there. "
            "Raise --epochs or --learning-rate, and check that the data marks every mention."
        )


def _in_its_labels(pair: Pair, scored: Collection[str]) -> Pair:
    """The predictions as the corpus would label them. Any of a span's choices is right."""
    gold = {(one.start, one.end): one.label for one in pair.gold.entities or ()}
    predicted = []
    for entity in pair.predicted:
        if label := TREE.among(entity.label, scored):
            right = gold.get((entity.start, entity.end), label)
            predicted.append(replace(entity, label=right if label in choices(right) else label))
    return replace(pair, predicted=tuple(predicted))
