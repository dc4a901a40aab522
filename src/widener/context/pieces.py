"""Words to pieces, and planned windows to model inputs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from widener.context.capitals import recased, shape
from widener.context.windows import Window
from widener.document import Span
from widener.segment import plain

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]

SHAPE_SHIFT = 32
_CACHED_WORDS = 50_000
_WORD_START = "\u2581"  # how SentencePiece spells the space before a word
# A character of Chinese or Japanese, or one of their punctuation marks.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fb\u30fc\uff01-\uff65]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def stretches(n_pieces: int, room: int, overlap: int) -> tuple[Ints, Ints]:
    """Where stretches of `room` start, and the borders that give a piece to the nearest centre."""
    if not overlap or n_pieces <= room:
        starts = np.arange(0, max(n_pieces, 1), room)
        return starts, starts[1:]
    starts = np.append(np.arange(0, n_pieces - room, room - overlap), n_pieces - room)
    return starts, (starts[:-1] + starts[1:] + room) // 2


class Part(NamedTuple):
    """A sentence, or a stretch of one that is too long for a window."""

    start: int  # pieces
    stop: int
    first_word: int  # the words that this part decides
    stop_word: int


@dataclass(frozen=True)
class Pieces:
    """The pieces of a run of sentences."""

    ids: Ints  # [n_pieces]
    word_starts: Ints  # [n_words + 1], into ids
    sentence_starts: Ints  # [n_sentences + 1], into words

    def parts(self, size: int, *, overlap: bool = True) -> list[Part]:
        """The sentences, those too long for a window of `size` in several parts."""
        room = size - 2
        parts = []
        edges = zip(
            self.sentence_starts.tolist(),
            self.word_starts[self.sentence_starts].tolist(),
            strict=True,
        )
        for (first, start), (last, stop) in pairwise(edges):
            if stop - start <= room:
                parts.append(Part(start, stop, first, last))
                continue
            starts, borders = stretches(stop - start, room, room // 2 if overlap else 0)
            starts, borders = starts + start, borders + start
            words = [first, *np.searchsorted(self.word_starts, borders).tolist(), last]
            for at, (a, b) in zip(starts.tolist(), pairwise(words), strict=True):
                if a < b:
                    parts.append(Part(at, min(at + room, stop), a, b))
        return parts


class Vocabulary:
    """A model's tokenizer, with what its files say of special tokens and spaces."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        *,
        recase: bool = False,
        shapes: bool = False,
        unspaced: bool = False,
    ) -> None:
        """`shapes` gives an uncased model each word's case, in the high bits of its pieces.

        With `unspaced`, no space is spelt before a character of a script that is written without.
        """
        self.recase, self.shapes, self.unspaced = recase, shapes, unspaced
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self.tokenizer = tokenizer
        probe = tokenizer.encode("a")
        inner = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening: list[int] = probe.ids[: inner[0]]
        self.closing: list[int] = probe.ids[inner[-1] + 1 :]
        # Byte-level vocabularies spell a word one way after a space and another way without.
        self._space = "" if self._encode("a a") == self._encode("a") * 2 else " "
        self._stand_in = self._encode(self._space + "\U0010fffd\u2bd1")[-1:] or self._encode("?")
        added = tokenizer.get_added_tokens_decoder()
        self._special = {i for i, token in added.items() if token.special} - set(self._stand_in)
        self._cache: dict[str, list[int]] = {}

    @property
    def is_cased(self) -> bool:
        return self._encode("A") != self._encode("a")

    @property
    def spells_spaces(self) -> bool:
        return self.tokenizer.token_to_id(_WORD_START) is not None

    def pieces(self, sentences: Sequence[Sequence[str]]) -> Pieces:
        if len(self._cache) > _CACHED_WORDS:
            self._cache = {}
        known = self._cache
        if self.recase:
            sentences = [recased(sentence, self._known) for sentence in sentences]
        words = [
            known.get(word) or known.setdefault(word, self._word(word))
            for word in chain.from_iterable(sentences)
        ]
        ids = np.fromiter(chain.from_iterable(words), np.int64)
        return Pieces(ids, _starts(map(len, words)), _starts(map(len, sentences)))

    def text(self, text: str) -> tuple[Ints, list[Span]]:
        """The pieces of running text, as the model's own tokenizer cuts it, and their spans."""
        encoding = self.tokenizer.encode(_SURROGATE.sub("\ufffd", text), add_special_tokens=False)
        ids = [self._stand_in[0] if i in self._special else i for i in encoding.ids]
        return np.array(ids, np.int64), encoding.offsets

    def layout(
        self, window: Window, parts: Sequence[Part], pieces: Pieces
    ) -> tuple[Ints, list[int]]:
        """A window's piece ids, and where each of its slots starts."""
        separator = self.closing[:1]
        ids = list(self.opening)
        offsets = []
        for slot in window:
            offsets.append(len(ids))
            start = parts[slot.sentence].start
            ids += pieces.ids[start + slot.start : start + slot.stop].tolist()
            ids += separator
        return np.array(ids + self.closing[1:], np.int64), offsets

    def _known(self, word: str) -> list[int]:
        return self._cache.get(word) or self._cache.setdefault(word, self._word(word))

    def _word(self, word: str) -> list[int]:
        word = plain(word)
        ids = self._encode(self._space + word)
        if self.unspaced and ids and _UNSPACED.fullmatch(word):
            bare = "".join(self.tokenizer.id_to_token(i) or "" for i in ids).lstrip(_WORD_START)
            ids = ids if (own := self.tokenizer.token_to_id(bare)) is None else [own]
        if not self._special.isdisjoint(ids):  # Unigram finds "<s>" among its ordinary pieces
            ids = [i for character in word for i in self._encode(character)]
        ids = ids or self._stand_in  # a word that yields no piece keeps its place
        return [i | shape(word) << SHAPE_SHIFT for i in ids] if self.shapes else ids

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids


def _starts(lengths: Iterable[int]) -> Ints:
    return np.fromiter(chain([0], lengths), np.int64).cumsum()
