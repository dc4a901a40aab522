"""The names put back into a text that holds their stand-ins."""

import os
import re
from collections.abc import Iterator, Sequence

import regex

from widener.documents.edits import Edit, apply
from widener.errors import quote, warn
from widener.labels import ORGANISATION, PERSON, PLACE
from widener.redaction.stand_ins.key import Key
from widener.redaction.stand_ins.originals import digest_of, undoing

_SHORTEST = 4  # characters. An initial or a house number may be anything in a changed text.


def restore(text: str, key: str | os.PathLike[str]) -> str:
    """The text with the names back in place of the stand-ins that the key knows.

    A text that is as it was masked comes back to the letter. In any other, each name has its
    fullest spelling.

    Args:
        text: A text with numbered stand-ins.
        key: The path of the key that `redact_files` wrote.
    """
    restorer = Restorer(Key.load(key))
    restored = restorer.restore(text)
    restorer.report()
    return restored


class Restorer:
    def __init__(self, key: Key) -> None:
        self._names = {(entry.label.upper(), entry.number): entry.name for entry in key}
        self._texts = key.texts
        spellings = key.invented.spellings if key.invented else {}
        self._spellings = {new: old for new, old in spellings.items() if len(new) >= _SHORTEST}
        self._invented = regex.compile(r"(?<!\w)\L<all>(?!\w)", all=self._spellings)
        self._unknown: dict[str, None] = {}
        labels = "|".join(
            map(re.escape, {entry.label for entry in key} | {PERSON, ORGANISATION, PLACE})
        )
        # Translators and language models change a stand-in's case, dash and brackets.
        self._pattern = re.compile(
            rf"\\?[\[\u3010\uff3b] ?(?i:({labels}))(?:\\?[-_ \u2010-\u2015] ?| - )(\d{{1,9}}) ?"
            rf"\\?[\]\u3011\uff3d]|(?<![^\W_])({labels})[-\u2010\u2011](\d{{1,9}})(?![^\W_]|-\d)"
        )

    def restore(self, text: str) -> str:
        return apply(text, *self.edits([text]))

    def edits(self, texts: Sequence[str]) -> list[list[Edit]]:
        """For each of a file's texts."""
        if whole := self._texts.get(digest_of(texts)):
            exact = undoing(texts, whole)
        else:
            exact = [self._exact(text) for text in texts]
        return [
            sorted([*own, *self._fullest(text, own)])
            for text, own in zip(texts, exact, strict=True)
        ]

    def _exact(self, text: str) -> list[Edit]:
        spans = self._texts and self._texts.get(digest_of([text]))
        return undoing([text], spans)[0] if spans else []

    def _fullest(self, text: str, done: Sequence[Edit]) -> Iterator[Edit]:
        rest = _blanked(text, done)
        numbered = list(self._numbered(rest))
        yield from numbered
        for found in self._invented.finditer(_blanked(rest, numbered)) if self._spellings else ():
            yield *found.span(), self._spellings[found[0]]

    def _numbered(self, text: str) -> Iterator[Edit]:
        for found in self._pattern.finditer(text):
            label, number = filter(None, found.groups())
            if name := self._names.get((label.upper(), int(number))):
                yield *found.span(), name
            else:
                self._unknown[found[0]] = None

    def report(self) -> None:
        if self._unknown:
            warn(f"the key has no name for {quote(list(self._unknown), 200)}, so they stay.")


def _blanked(text: str, edits: Sequence[Edit]) -> str:
    return apply(text, ((start, end, "\0" * (end - start)) for start, end, _ in edits))
