"""The span of a document, of any length, that answers a question."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from widener.context.pieces import Floats, Ints, Vocabulary, stretches
from widener.context.voting import softmax
from widener.document import Span, check_length, trim
from widener.engine import Progress
from widener.errors import InputError, quote
from widener.formats.records.squad import Question
from widener.models.model import Model
from widener.models.running.encoder import Encoder, Input
from widener.options import DEFAULT_ANSWER_MODEL, Precision
from widener.tasks.template import Template

USUAL_WINDOW = 384  # what BERT was fine-tuned on SQuAD with
_LONGEST_ANSWER = 30  # pieces
_REQUEST_WINDOWS = 32


@dataclass(frozen=True)
class Answer:
    """The span of a text that answers a question.

    Args:
        start, end: Its offsets in the text.
        text: What it says.
        score: The model's probability for it.
    """

    start: int
    end: int
    text: str
    score: float


@dataclass(frozen=True)
class Passage:
    """A text in overlapping stretches, each after the question."""

    windows: list[Input]
    spans: list[Span]  # of the text's pieces
    starts: Ints  # the first piece of each stretch
    borders: Ints
    offset: int  # where a stretch begins in its window
    length: int  # of each stretch


class Passages:
    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        self._vocabulary, self._size, self._template = vocabulary, size, Template(vocabulary, 2)

    def __call__(self, item: Question) -> Passage:
        check_length(item.text)
        question, _ = self._vocabulary.text(item.question)
        room = self._size - self._template.n_special - len(question)
        if not len(question) or room < self._size // 4:
            raise InputError(
                f"The question {quote(item.question)} has {len(question)} pieces, for a window of "
                f"{self._size}. It must have some, and leave a quarter of the window for the text."
            )
        ids, spans = self._vocabulary.text(item.text)
        starts, borders = stretches(len(ids), room, room // 3)
        windows = [self._template.fill(question, ids[start : start + room]) for start in starts]
        length = min(room, len(ids))
        return Passage(
            windows,
            spans,
            starts,
            borders,
            len(windows[0].ids) - self._template.n_closing - length,
            length,
        )


def answer_with(
    encoder: Encoder,
    passages: Passages,
    items: Iterable[Question],
    progress: Progress | None = None,
) -> Iterator[Answer | None]:
    def requests() -> Iterator[tuple[tuple[Question, Passage], list[Input]]]:
        for item in items:
            passage = passages(item)
            for i in range(0, len(passage.windows), _REQUEST_WINDOWS):
                yield (item, passage), passage.windows[i : i + _REQUEST_WINDOWS]

    gathered: list[Floats] = []
    for (item, passage), logits in encoder.stream(requests()):
        gathered += logits
        if progress:
            progress(len(item.text) * len(logits) / len(passage.windows))
        if len(gathered) == len(passage.windows):
            yield _best(item.text, passage, gathered)
            gathered = []


def _best(text: str, passage: Passage, logits: list[Floats]) -> Answer | None:
    if not passage.spans or not text.strip():
        return None
    # Each piece is judged by the window where it is most central, and then the text as one.
    edges = [0, *passage.borders.tolist(), len(passage.spans)]
    shifts = (passage.offset - passage.starts).tolist()
    own = [rows[edges[i] + shifts[i] : edges[i + 1] + shifts[i]] for i, rows in enumerate(logits)]
    opens, closes = softmax(np.concatenate(own).T.astype(np.float64))  # each [n_pieces]
    ahead = sliding_window_view(np.pad(closes, (0, _LONGEST_ANSWER - 1)), _LONGEST_ANSWER)
    first = int((opens * ahead.max(axis=1)).argmax())
    last = first + int(ahead[first].argmax())
    start, end = trim(text, passage.spans[first][0], passage.spans[last][1])
    return Answer(start, end, text[start:end], round(float(opens[first] * closes[last]), 4))


class Answerer:
    """Runs an extractive question-answering model. Only a blank text has no answer.

    Args:
        model: A hub name or a folder.
        window: Pieces in a window. By default it is the length that the model was trained on.
        precision, device, threads: As for `Tagger`.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_ANSWER_MODEL,
        *,
        window: int | None = None,
        precision: Precision | None = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        found = Model.find(model, "answer")
        self._passages = Passages(
            found.vocabulary, found.trained_window(window, USUAL_WINDOW, "qa")
        )
        self._encoder = found.encoder("answer", precision, device, threads)

    def answer(self, text: str, question: str) -> Answer | None:
        """The likeliest answer.

        Args:
            text: The text to search, of any length.
            question: What to ask of it.
        """
        (answer,) = self.answer_many([Question(text, question)])
        return answer

    def answer_many(
        self, questions: Iterable[Question], *, progress: Progress | None = None
    ) -> Iterator[Answer | None]:
        """Answer lazily and in order.

        Args:
            questions: Each question with its text.
            progress: Called with the number of characters that are newly done.
        """
        return answer_with(self._encoder, self._passages, questions, progress)
