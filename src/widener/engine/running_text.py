"""Reading for a model that tags each piece of a text, as its own tokenizer cuts it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from widener.context.decoding import TagSet
from widener.context.piece_tags import closes_entities, tags_pieces, word_probabilities
from widener.context.pieces import Floats, Ints, Vocabulary, stretches
from widener.context.voting import softmax
from widener.context.words import WordScores
from widener.document import Document, check_length
from widener.models.running.encoder import Encoder, Input
from widener.segment import Segmenter

# Entities of many kinds, which end in words that a vocabulary has to cut.
_PROBE = (
    "My name is Ilsa Brenmark, and I work for Quorix in Velmora. Write to ilsa.brenmark@quorix.com "
    "or call 555-0142. On 3/14/2019 Dr. Varnick gave me amoxicillin for bronchiolitis."
)


@dataclass(frozen=True)
class RunningText:
    vocabulary: Vocabulary
    tagset: TagSet
    encoder: Encoder
    window: int
    segmenter: Segmenter

    def suits_model(self) -> bool:
        if not closes_entities(self.tagset):
            return False
        words, _ = self._words(Document(_PROBE))
        return tags_pieces(*self._piece_scores(_PROBE, lambda _: None), words, self.tagset)

    def read(self, document: Document, progress: Callable[[float], None]) -> WordScores:
        check_length(document.text, document.place)
        words, starts = self._words(document)
        pieces = self._piece_scores(document.text, progress)
        probabilities = word_probabilities(*pieces, words, starts, self.tagset)
        choices = probabilities.argmax(axis=1).astype(np.int16)[:, None]
        return WordScores(document, words, starts, probabilities, choices)

    def _words(self, document: Document) -> tuple[Ints, Ints]:
        """The words' spans, and where each sentence starts among them."""
        spans = [np.array(one.words, np.int64).ravel() for one in self.segmenter.each(document)]
        starts = np.cumsum([0, *(len(edges) // 2 for edges in spans)])
        return np.concatenate([np.zeros(0, np.int64), *spans]).reshape(-1, 2), starts

    def _piece_scores(self, text: str, progress: Callable[[float], None]) -> tuple[Floats, Ints]:
        """The probabilities and spans of the pieces that the model's own tokenizer gives."""
        ids, spans = self.vocabulary.text(text)
        opening, closing = self.vocabulary.opening, self.vocabulary.closing
        room = self.window - 2
        starts, borders = stretches(len(ids), room, room // 4)
        edges = [0, *borders, len(ids)]
        requests = (
            (i, [Input(np.array([*opening, *ids[at : at + room], *closing], np.int64))])
            for i, at in enumerate(starts if len(ids) else ())
        )
        probabilities = np.zeros((len(ids), len(self.tagset.tags)), np.float32)
        for i, (logits,) in self.encoder.stream(requests):
            own = np.arange(edges[i], edges[i + 1])
            probabilities[own] = softmax(logits[own - starts[i] + len(opening)])
            progress(len(text) * len(own) / len(ids))
        return probabilities, np.array(spans, np.int64).reshape(-1, 2)
