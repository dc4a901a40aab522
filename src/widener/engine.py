"""The method end to end: sentences to windows, windows to votes, votes to entities."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

import numpy as np

from widener.context.decoding import TagSet
from widener.context.mentions import mention_vote
from widener.context.pieces import Ints, Vocabulary
from widener.context.voting import Tally
from widener.context.windows import Window, plan
from widener.document import Document, Entity, Sentence, check_length, trim
from widener.models.encoder import Encoder, Input
from widener.options import Reading
from widener.segment import Segmenter

Progress = Callable[[float], None]  # told how many more characters are done

_REQUEST_PIECES = 16384  # bounds the logits that are in flight for a long document


@dataclass(frozen=True)
class _Job:
    """Documents that may see each other: one, unless windows wrap by corpus."""

    documents: list[Document]
    sentences: list[tuple[Sentence, ...]]
    sentence_starts: Ints
    windows: Counter[Window]  # a window that two passes share is run once
    tally: Tally


_Request = tuple[_Job, list[tuple[Window, list[int]]], bool]  # windows with offsets; whether last


@dataclass(frozen=True)
class Engine:
    vocabulary: Vocabulary
    tagset: TagSet
    encoder: Encoder
    reading: Reading
    segmenter: Segmenter = field(default_factory=Segmenter)

    def tag_many(
        self, documents: Iterable[Document], progress: Progress | None = None
    ) -> Iterator[Document]:
        for (job, windows, last), logits in self.encoder.stream(self._requests(documents)):
            for (window, offsets), rows in zip(windows, logits, strict=True):
                job.tally.add(window, offsets, rows, job.windows[window])
            if progress and windows:
                progress(sum(len(d.text) for d in job.documents) * len(windows) / len(job.windows))
            if last:
                first = 0
                for document, sentences in zip(job.documents, job.sentences, strict=True):
                    starts = job.sentence_starts[first : first + len(sentences) + 1]
                    yield self._decide(document, sentences, job.tally, starts)
                    first += len(sentences)

    def _requests(self, documents: Iterable[Document]) -> Iterator[tuple[_Request, list[Input]]]:
        reading = self.reading
        for group in (
            [list(documents)] if reading.wrap == "corpus" else ([one] for one in documents)
        ):
            sentences = [self._sentences(document) for document in group]
            pieces = self.vocabulary.pieces(
                [
                    document.words(one)
                    for document, own in zip(group, sentences, strict=True)
                    for one in own
                ]
            )
            parts = pieces.parts(reading.window)
            windows = Counter(plan([part.stop - part.start for part in parts], reading))
            tally = Tally(
                pieces, parts, windows, len(self.tagset.tags), reading.vote_weights == "centre"
            )
            job = _Job(group, sentences, pieces.sentence_starts, windows, tally)
            placed: list[tuple[Window, list[int]]] = []
            inputs: list[Input] = []
            n_pieces = 0
            for window in windows:
                if n_pieces >= _REQUEST_PIECES:
                    yield (job, placed, False), inputs
                    placed, inputs, n_pieces = [], [], 0
                ids, offsets = self.vocabulary.layout(window, parts, pieces)
                placed.append((window, offsets))
                inputs.append(Input(ids))
                n_pieces += len(ids)
            yield (job, placed, True), inputs

    def _sentences(self, document: Document) -> tuple[Sentence, ...]:
        check_length(document.text, document.place)
        return self.segmenter.sentences(document)

    def _decide(
        self, document: Document, sentences: Sequence[Sentence], tally: Tally, starts: Ints
    ) -> Document:
        """The document with the entities that its words' votes give."""
        if not sentences:
            return replace(document, entities=())
        reading, tagset, text = self.reading, self.tagset, document.text
        words, starts = slice(starts[0], starts[-1]), starts - starts[0]
        spans = list(chain.from_iterable(sentence.words for sentence in sentences))
        forms = [text[start:end] for start, end in spans]

        evidence = probabilities = mention_vote(
            tally.probabilities(words), forms, tagset, reading.mention_vote
        )
        if reading.method == "cmv":
            evidence = mention_vote(tally.majority(words), forms, tagset, reading.mention_vote)
        tags = (
            tagset.viterbi(evidence, starts)
            if reading.decode == "viterbi"
            else evidence.argmax(axis=1)
        )
        scores = probabilities[np.arange(len(tags)), tags].tolist()

        labels = tagset.label_of[tags]
        choices, n_votes = tally.choices[words].astype(np.int64), tally.n_votes[words].tolist()
        # Padded with the end of the text, where no entity goes on.
        joined = np.append(tagset.joined(tags, starts), False)
        votes_joined = np.pad(tagset.joined(choices, starts), ((0, 1), (0, 0)))
        edges = np.flatnonzero(~joined)
        inside = labels[edges[:-1]] > 0
        entities = []
        for first, stop in zip(
            edges[:-1][inside].tolist(), edges[1:][inside].tolist(), strict=True
        ):
            start, end = trim(text, spans[first][0], spans[stop - 1][1])
            if start == end:  # split input may have words that are all space
                continue
            score = round(sum(scores[first:stop]) / (stop - first), 4)
            entity = Entity(start, end, tagset.labels[labels[first]], text[start:end], score)
            if (n := min(n_votes[first:stop])) > 1:
                same_span = (
                    votes_joined[first : stop + 1, :n] == joined[first : stop + 1, None]
                ).all(axis=0)
                agreed = same_span & (tagset.label_of[choices[first, :n]] == labels[first])
                entity = replace(entity, votes=n, agreement=round(float(agreed.mean()), 4))
            entities.append(entity)

        if document.sentences is None:
            return replace(document, entities=tuple(entities))
        # Only argmax can give tags that say more than the entities do: illegal ones.
        names = [tagset.tags[tag] for tag in tags.tolist()] if reading.decode == "argmax" else None
        retagged = tuple(
            replace(sentence, tags=None if names is None else tuple(names[a:b]))
            for sentence, (a, b) in zip(sentences, pairwise(starts.tolist()), strict=True)
        )
        return replace(document, entities=tuple(entities), sentences=retagged)
