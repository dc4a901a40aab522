"""A document's words, and what a model made of each. Arrays keep a long document small."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from widener.context.pieces import Floats, Ints
from widener.document import Document


@dataclass(frozen=True, slots=True)
class WordScores:
    """What reading a document gives."""

    document: Document
    spans: Ints  # [n_words, 2], in the text
    sentence_starts: Ints  # [n_sentences + 1], into words
    probabilities: Floats  # [n_words, n_tags]: the weighted mean of the votes
    choices: NDArray[np.int16]  # [n_words, most votes]: each vote's tag, then -1
    majority: Floats | None = None  # as `probabilities`, where the method counts votes instead

    def words(self, chosen: Ints | slice = slice(None)) -> list[str]:
        text = self.document.text
        return [text[start:end] for start, end in self.spans[chosen].tolist()]

    def part(self, first: int, stop: int) -> "WordScores":
        """The scores of sentences `first` to `stop`."""
        if (first, stop) == (0, len(self.sentence_starts) - 1):
            return self
        starts = self.sentence_starts[first : stop + 1]
        own = slice(starts[0], starts[-1])
        return WordScores(
            self.document,
            self.spans[own],
            starts - starts[0],
            self.probabilities[own],
            self.choices[own],
            None if self.majority is None else self.majority[own],
        )
