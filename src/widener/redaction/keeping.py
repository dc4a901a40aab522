"""The names that a user wants left in the text."""

from collections.abc import Collection, Sequence

from widener.document import Document
from widener.labels import PERSON
from widener.names.phrases import Phrases, squeeze, words_of
from widener.redaction.masks import Mask
from widener.redaction.numbering import naming


class Keeping:
    def __init__(self, names: Collection[str]) -> None:
        self._names = {squeeze(name): name for name in names}
        self._phrases = Phrases(words for name in names if len(words := words_of(name)) > 1)
        self._groups: dict[int, list[str]] = {}
        self._met: set[str] = set()

    @property
    def documents(self) -> list[Document]:
        """To be grouped with the run's, so that each name is known in its other spellings."""
        return [naming(name, PERSON) for name in self._names.values()]

    def grouped(self, groups: Sequence[int]) -> None:
        for group, name in zip(groups, self._names, strict=True):
            self._groups.setdefault(group, []).append(name)

    def spares(self, masks: Sequence[Mask], text: str) -> list[bool]:
        hits = (hit for hit in self._phrases.find(text) if hit.whole)
        written = {at: hit for hit in hits for at in range(hit.start, hit.end)}
        spared = []
        for mask in masks:
            spelling, around = squeeze(mask.text), written.get(mask.start)
            names = {spelling} & self._names.keys() | {*self._groups.get(mask.name, ())}
            if around and mask.end <= around.end:
                names.add(around.phrase)
            self._met |= names
            spared.append(bool(names))
        return spared

    @property
    def never_met(self) -> list[str]:
        return [name for spelling, name in self._names.items() if spelling not in self._met]
