"""The rules that run beside the model."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import regex

from widener.document import Document, Entity
from widener.errors import InputError, UsageError, check_choice, quote
from widener.rules.overlaps import settle
from widener.rules.patterns import PATTERN_LABELS, find_patterns
from widener.rules.term_files import read_terms
from widener.rules.terms import TermFinder

Terms = Mapping[str, str | Path | Iterable[str]]
Expressions = Mapping[str, str | Iterable[str]]

# A user's expression can take exponential time. Sound ones are hundreds of times faster than this.
_SECONDS, _SECONDS_PER_CHARACTER = 5.0, 1e-4


class Rules:
    """Finds entities without a model: by built-in patterns, lists of terms and regular expressions.

    Args:
        patterns: True for all the built-in patterns, or the labels of those that are wanted.
        terms: For each label, a list of terms or the path of a file of them.
        expressions: For each label, one regular expression or several.
    """

    def __init__(
        self,
        patterns: bool | Collection[str] = False,
        terms: Terms | None = None,
        expressions: Expressions | None = None,
    ) -> None:
        if isinstance(patterns, bool):
            patterns = PATTERN_LABELS if patterns else ()
        self.patterns = _several(patterns)
        for label in self.patterns:
            check_choice("patterns", label, PATTERN_LABELS)
        self.terms = {
            label: tuple(read_terms(own) if isinstance(own, str | PathLike) else own)
            for label, own in (terms or {}).items()
        }
        self.expressions = {label: _several(own) for label, own in (expressions or {}).items()}
        self._compiled = [
            (label, _compile(one)) for label, own in self.expressions.items() for one in own
        ]

    @classmethod
    def from_options(
        cls,
        patterns: bool | Collection[str] = False,
        terms: Iterable[str] | None = None,
        expressions: Iterable[str] | None = None,
    ) -> "Rules":
        """From the values of `--terms LABEL=FILE` and `--regex LABEL=EXPRESSION`."""
        listed = {
            label: [term for path in paths for term in read_terms(path)]
            for label, paths in _by_label(terms, "--terms", "CLIENT=clients.txt").items()
        }
        return cls(patterns, listed, _by_label(expressions, "--regex", r"'CASE=C-\d+'"))

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that these rules can give."""
        return tuple(dict.fromkeys([*self.patterns, *self.expressions, *self.terms]))

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same rules, wherever their files lie."""
        content = json.dumps([self.patterns, self.expressions, self.terms])
        return hashlib.sha256(content.encode()).hexdigest()

    def find(self, text: str, languages: Collection[str] = ()) -> list[Entity]:
        """Everything that a rule finds, overlapping or not.

        Args:
            text: The text to search.
            languages: Codes such as `es`, for languages whose dates are wanted beside English ones.
        """
        sources = [
            ("term", self._term_finder.find(text) if self.terms else ()),
            ("pattern", self._expressed(text)),
            ("pattern", find_patterns(text, self.patterns, _several(languages))),
        ]
        return [
            Entity(start, end, label, text[start:end], found_by=found_by)
            for found_by, spans in sources
            for start, end, label in dict.fromkeys(spans)
        ]

    def apply(self, document: Document, languages: Collection[str] = ()) -> Document:
        """The document with these finds among its entities. The loser of an overlap goes to
        `nested`.

        Args:
            document: A document, tagged or not.
            languages: As for `find`.
        """
        if not self:
            return document
        try:
            found = self.find(document.text, languages)
        except InputError as error:
            raise InputError(f"{document.place}: {error}") from None
        given = [
            one if one.found_by or one.score is None else replace(one, found_by="model")
            for one in (*(document.entities or ()), *document.nested)
        ]
        entities, nested = settle([*found, *given])
        return replace(document, entities=entities, nested=nested)

    @cached_property
    def _term_finder(self) -> TermFinder:
        return TermFinder(self.terms)

    def _expressed(self, text: str) -> Iterator[tuple[int, int, str]]:
        limit = _SECONDS + _SECONDS_PER_CHARACTER * len(text)
        for label, pattern in self._compiled:
            group = "entity" if "entity" in pattern.groupindex else 0
            try:
                spans = [match.span(group) for match in pattern.finditer(text, timeout=limit)]
            except TimeoutError:
                raise InputError(
                    f"the expression {quote(pattern.pattern)} took over {limit:.0f} seconds. "
                    "Bound its repeats, or make them possessive (++)."
                ) from None
            yield from ((start, end, label) for start, end in spans if start < end)

    def __bool__(self) -> bool:
        return bool(self.labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Rules for {', '.join(self.labels) or 'nothing'}>"

    def __reduce__(self) -> tuple[Any, ...]:  # the automaton cannot be pickled
        return Rules, (self.patterns, self.terms, self.expressions)


def _several(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _compile(expression: str) -> regex.Pattern[str]:
    try:
        return regex.compile(expression)
    except regex.error as error:
        raise UsageError(f"{quote(expression)} is not a regular expression: {error}.") from None


def _by_label(values: Iterable[str] | None, option: str, example: str) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for value in values or ():
        label, _, rest = value.partition("=")
        if not (rest and regex.fullmatch(r"\w[\w .:/-]*", label)):
            raise UsageError(f"{option} is {quote(value)}; give a label too: {option} {example}")
        grouped.setdefault(label.strip(), []).append(rest)
    return grouped
