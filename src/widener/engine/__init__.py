"""Reading: documents to pieces, pieces to windows, and windows' votes to word scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from widener.context.decoding import TagSet
from widener.context.entities import decide
from widener.context.pieces import Ints, Pieces, Vocabulary
from widener.context.voting import Tally
from widener.context.windows import Window, distinct_windows
from widener.context.words import WordScores
from widener.document import Document, Sentence, check_length
from widener.engine.running_text import RunningText
from widener.errors import warn
from widener.models.running.encoder import Encoder, Input
from widener.options import Reading
from widener.segment import Segmenter

if TYPE_CHECKING:
    from widener.models.model import Model

Progress = Callable[[float], None]  # told how many more characters are done; may raise, to stop

_REQUEST_PIECES = 2048  # between two reports of progress: a second or two of a core
_STRETCH_WORDS = 4096  # that are held as Python objects at once
_PROBE = "Maria Lopez of Siemens flew from New York to Berlin , where she met Chen on Monday ."


class _Job(NamedTuple):
    """Documents that may see each other: one, unless windows wrap by corpus."""

    documents: list[Document]
    ends: list[int]  # of each document, in sentences
    spans: Ints
    sentence_starts: Ints
    tally: Tally

    def scores(self) -> Iterator[WordScores]:
        probabilities, majority = self.tally.close()
        arrays = self.spans, self.sentence_starts, probabilities, self.tally.choices, majority
        for document, first, stop in zip(self.documents, [0, *self.ends], self.ends, strict=False):
            yield WordScores(document, *arrays).part(first, stop)


class _Request(NamedTuple):
    job: _Job
    windows: list[tuple[Window, list[int], int]]  # each with its slots' offsets and its repeats
    n_characters: float  # its share of the job
    is_last: bool


@dataclass(frozen=True)
class Engine:
    vocabulary: Vocabulary
    tagset: TagSet
    encoder: Encoder
    reading: Reading
    segmenter: Segmenter = field(default_factory=Segmenter)
    by_pieces: bool = False  # the model tags each piece of running text, and not words

    @classmethod
    def of(
        cls, model: "Model", encoder: Encoder, reading: Reading, segmenter: Segmenter | None = None
    ) -> "Engine":
        """The engine for a stored model."""
        labels = model.checkpoint.labels
        engine = cls(model.vocabulary, TagSet(labels), encoder, reading, segmenter or Segmenter())
        # What widener trained is never IOB1.
        if model.settings.reading is None and engine.writes_iob1():
            return replace(engine, tagset=TagSet(labels, iob1=True))
        if model.settings.reading is None and engine._running_text().suits_model():
            if reading.method != "single":
                warn(f"{model.checkpoint.name} reads running text, so --method has no effect.")
            return replace(engine, by_pieces=True)
        return engine

    def writes_iob1(self) -> bool:
        """Asked of a fixed text, with some of the model's own words in case it knows no English."""
        if not self.tagset.may_be_iob1:
            return False
        tokenizer = self.vocabulary.tokenizer
        size = tokenizer.get_vocab_size(with_added_tokens=False)
        own = (tokenizer.decode([i]).strip() for i in range(0, size, size // 200 + 1))
        names = [[word] for word in own if word.isalpha() and not word.islower()][:8]
        alone = replace(self, reading=Reading(window=self.reading.window))
        (scores,) = alone.read([Document.from_words([_PROBE.split(), *names])])
        return self.tagset.opens_with_i(scores.probabilities, scores.sentence_starts)

    def tag_many(
        self,
        documents: Iterable[Document],
        progress: Progress | None = None,
        threshold: float | None = None,
    ) -> Iterator[Document]:
        for scores in self.read(documents, progress):
            yield decide(scores, self.tagset, self.reading, threshold)

    def read(
        self, documents: Iterable[Document], progress: Progress | None = None
    ) -> Iterator[WordScores]:
        """Each document's word scores, lazily and in order."""
        progress = progress or (lambda _: None)
        if self.by_pieces:
            yield from (self._running_text().read(document, progress) for document in documents)
            return
        groups = [list(documents)] if self.reading.wrap == "corpus" else ([d] for d in documents)
        requests = chain.from_iterable(self._requests(group, progress) for group in groups if group)
        for request, logits in self.encoder.stream(requests):
            for (window, offsets, repeats), rows in zip(request.windows, logits, strict=True):
                request.job.tally.add(window, offsets, rows, repeats)
            progress(request.n_characters)
            if request.is_last:
                yield from request.job.scores()

    def _running_text(self) -> RunningText:
        window = self.reading.window
        return RunningText(self.vocabulary, self.tagset, self.encoder, window, self.segmenter)

    def _requests(
        self, documents: list[Document], progress: Progress
    ) -> Iterator[tuple[_Request, list[Input]]]:
        ends, spans, pieces = self._split(documents, progress)
        parts = pieces.parts(self.reading.window)
        tally = Tally(pieces, parts, len(self.tagset.tags), self.reading)
        job = _Job(documents, ends, spans, pieces.sentence_starts, tally)
        n_windows, windows = distinct_windows([p.stop - p.start for p in parts], self.reading)
        size = sum(len(document.text) for document in documents)
        placed: list[tuple[Window, list[int], int]] = []
        inputs: list[Input] = []
        n_pieces = 0
        for window, repeats in windows:
            if n_pieces >= _REQUEST_PIECES:
                yield _Request(job, placed, size * len(placed) / n_windows, False), inputs
                placed, inputs, n_pieces = [], [], 0
            ids, offsets = self.vocabulary.layout(window, parts, pieces)
            placed.append((window, offsets, repeats))
            inputs.append(Input(ids, wanted=tally.wanted(window, offsets)))
            n_pieces += len(ids)
        yield (
            _Request(job, placed, size * len(placed) / n_windows if placed else size, True),
            inputs,
        )

    def _split(
        self, documents: list[Document], progress: Progress
    ) -> tuple[list[int], Ints, Pieces]:
        """Where each document ends, in sentences; the words' spans; and their pieces."""
        ends: list[int] = []
        spans: list[Ints] = []
        pieces: list[Pieces] = []
        n_sentences = 0
        for document in documents:
            check_length(document.text, document.place)
            for stretch in _stretches(self.segmenter.each(document)):
                if pieces:
                    progress(0)
                edges = [edge for sentence in stretch for word in sentence.words for edge in word]
                spans.append(np.array(edges, np.int64).reshape(-1, 2))
                pieces.append(self.vocabulary.pieces([document.words(one) for one in stretch]))
                n_sentences += len(stretch)
            ends.append(n_sentences)
        if len(pieces) == 1:
            return ends, spans[0], pieces[0]
        return ends, np.concatenate([np.zeros((0, 2), np.int64), *spans]), _joined(pieces)


def _stretches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    stretch, n_words = [], 0
    for sentence in sentences:
        stretch.append(sentence)
        n_words += len(sentence.words)
        if n_words >= _STRETCH_WORDS:
            yield stretch
            stretch, n_words = [], 0
    if stretch:
        yield stretch


def _joined(stretches: Sequence[Pieces]) -> Pieces:
    def starts(own: Iterable[Ints]) -> Ints:
        return np.concatenate([[0], *map(np.diff, own)]).cumsum()

    return Pieces(
        np.concatenate([np.zeros(0, np.int64), *(one.ids for one in stretches)]),
        starts(one.word_starts for one in stretches),
        starts(one.sentence_starts for one in stretches),
    )
