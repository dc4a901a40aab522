"""A tagger's F1 on held-out data, and the reading that is best there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from widener.context.decoding import TagSet
from widener.context.pieces import Vocabulary
from widener.engine import Engine
from widener.models.encoder import Encoder
from widener.options import Reading
from widener.scoring.pairing import pair_up
from widener.scoring.scores import count, labels_of
from widener.segment import Segmenter
from widener.training.tag.corpora import TrainingCorpus, documents_of

MENTION_WEIGHTS = (0.0, 0.3, 0.5, 0.8)  # the first wins a tie
_VOTES = (1, 2, 3)
_AS_GOOD = 0.001  # F1 that is not worth another pass


@dataclass(frozen=True)
class Judge:
    corpora: Sequence[TrainingCorpus]
    vocabulary: Vocabulary
    tags: Sequence[str]
    segmenter: Segmenter

    def f1(self, encoder: Encoder, reading: Reading) -> float:
        """A label that a corpus does not annotate is not scored there."""
        tagset = TagSet(self.tags)
        engine = Engine(self.vocabulary, tagset, encoder, reading, self.segmenter)
        found = [
            replace(one, entities=tuple(e for e in one.entities or () if e.label in scored))
            for corpus in self.corpora
            for scored in [{*(corpus.labels or ()), *labels_of(corpus.documents)}]
            for one in engine.tag_many(corpus.documents)
        ]
        return count(pair_up(documents_of(self.corpora), found)).f1

    def best_reading(self, encoder: Encoder, reading: Reading) -> tuple[Reading, float]:
        """The fewest votes that are as good as any, with their best mention vote."""
        choices = []
        for votes in _VOTES if reading.method == "packed" else [reading.votes]:
            readings = [replace(reading, votes=votes, mention_vote=w) for w in MENTION_WEIGHTS]
            choices.append(max(((r, self.f1(encoder, r)) for r in readings), key=lambda c: c[1]))
        best = max(f1 for _, f1 in choices)
        return next(choice for choice in choices if choice[1] >= best - _AS_GOOD)
