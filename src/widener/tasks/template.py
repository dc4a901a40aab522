"""How a model wants one text, or two, laid out in a window."""

from itertools import groupby

import numpy as np

from widener.context.pieces import Ints, Vocabulary
from widener.models.running.encoder import Input


class Template:
    """Special tokens and segment ids, learnt from what the tokenizer makes of a probe."""

    def __init__(self, vocabulary: Vocabulary, n_texts: int) -> None:
        probe = vocabulary.tokenizer.encode("a", "a" if n_texts == 2 else None)
        self._runs: list[tuple[int | None, list[int], list[int]]] = []  # which text; ids; types
        at = 0
        for text, run in groupby(probe.sequence_ids):
            here = slice(at, at := at + len(list(run)))
            self._runs.append((text, probe.ids[here], probe.type_ids[here]))
        self.n_special = sum(len(ids) for text, ids, _ in self._runs if text is None)
        self.n_closing = len(vocabulary.closing)

    def fill(self, *texts: Ints, special: int | None = None) -> Input:
        """`special` stands in for the special tokens, if given."""
        ids = [
            texts[text] if text is not None else own if special is None else [special] * len(own)
            for text, own, _ in self._runs
        ]
        types = [
            own if text is None else np.full(len(texts[text]), own[0])
            for text, _, own in self._runs
        ]
        return Input(np.concatenate(ids, dtype=np.int64), np.concatenate(types, dtype=np.int64))
