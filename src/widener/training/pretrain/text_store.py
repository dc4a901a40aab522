"""Unlabelled text as pieces on disk, so that a corpus need not fit in memory."""

import hashlib
import json
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from widener.context.pieces import Ints, Vocabulary
from widener.document import Document
from widener.segment import Segmenter

WORD_START, SENTENCE_START = 1, 2  # a piece's mark; 0 is inside a word


class Spool:
    """The words of each document. Input is read once, but a new vocabulary needs it twice."""

    def __init__(self, path: Path, documents: Iterable[Document], segmenter: Segmenter) -> None:
        self.path, self.n_documents = path, 0
        digest = hashlib.sha256()
        with path.open("wb") as file:
            for document in documents:
                if sentences := [document.words(one) for one in segmenter.sentences(document)]:
                    line = json.dumps(sentences).encode() + b"\n"
                    file.write(line)
                    digest.update(line)
                    self.n_documents += 1
        self.fingerprint = digest.hexdigest()[:16]

    def __iter__(self) -> Iterator[list[list[str]]]:
        with self.path.open("rb") as file:
            yield from map(json.loads, file)


class TextStore:
    """Segments: runs of a document's sentences, each of at most `room` pieces."""

    def __init__(self, spool: Spool, vocabulary: Vocabulary, room: int) -> None:
        path = spool.path.with_suffix(".pieces")
        edges, documents = array("q", [0]), array("q")
        with path.open("wb") as file:
            for number, sentences in enumerate(spool):
                pieces, before = vocabulary.pieces(sentences), edges[-1]
                sentence_starts = pieces.word_starts[pieces.sentence_starts]
                marks = np.zeros(len(pieces.ids), np.int32)
                marks[pieces.word_starts[:-1]] = WORD_START
                marks[sentence_starts[:-1]] = SENTENCE_START
                file.write(np.stack([pieces.ids.astype(np.int32), marks], 1).data)
                at = 0
                while at < len(marks):
                    end = int(
                        sentence_starts[np.searchsorted(sentence_starts, at + room, "right") - 1]
                    )
                    at = end if end > at else at + room  # a long sentence goes on in the next
                    edges.append(before + at)
                    documents.append(number)
        self._rows = np.memmap(path, np.int32, "r").reshape(-1, 2)
        self.edges: Ints = np.array(edges)  # [n_segments + 1]
        self.documents: Ints = np.array(documents)  # [n_segments]

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, segment: int) -> Ints:
        """[n_pieces, 2]: each piece's id and mark."""
        return np.array(self._rows[self.edges[segment] : self.edges[segment + 1]], np.int64)
