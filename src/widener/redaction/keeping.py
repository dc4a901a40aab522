"""The people and phrases that a user wants left in the text."""

from collections.abc import Collection, Iterator, Sequence

from widener.document import Document
from widener.documents.passages import Passage
from widener.labels import PERSON
from widener.names.phrases import Phrases, squeeze, words_of
from widener.redaction.belongings import OWN, belongings, is_own_column
from widener.redaction.masks import Mask
from widener.redaction.stand_ins.numbering import naming


class Keeping:
    def __init__(self, names: Collection[str]) -> None:
        self._names = {squeeze(name): name for name in names}
        self._phrases = Phrases.of(name for name in names if len(words_of(name)) > 1)
        self._groups: dict[int, list[str]] = {}
        self._met: set[str] = set()

    @property
    def documents(self) -> list[Document]:
        """To be grouped with the run's, so that each name is known in its other spellings."""
        return [naming(name, PERSON) for name in self._names.values()]

    def grouped(self, groups: Sequence[int]) -> None:
        for group, name in zip(groups, self._names, strict=True):
            self._groups.setdefault(group, []).append(name)

    def in_row(
        self, row: Sequence[tuple[Passage, Sequence[Mask]]]
    ) -> Iterator[tuple[Passage, Mask]]:
        """What stays of a table's row, or of one passage: kept names, and those people's values."""
        spared = [self._spares(masks, passage.text) for passage, masks in row]
        people = [
            stays and mask.text == passage.text.strip()
            for (passage, masks), own in zip(row, spared, strict=True)
            for mask, stays in zip(masks, own, strict=True)
            if mask.person and (not stays or mask.text == passage.text.strip())
        ]
        is_theirs = bool(people) and all(people)  # a cell names them, and none names anyone else
        for (passage, masks), own in zip(row, spared, strict=True):
            staying = {i for i, stays in enumerate(own) if stays}
            for i in [i for i in staying if masks[i].person]:
                staying.update(belongings(masks, i, passage.text))
            if is_theirs and passage.column and is_own_column(passage.column.heading):
                staying.update(i for i, mask in enumerate(masks) if mask.label in OWN)
            yield from ((passage, masks[i]) for i in staying)

    def _spares(self, masks: Sequence[Mask], text: str) -> list[bool]:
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
