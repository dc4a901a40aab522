"""Presidio: a recognizer for `AnalyzerEngine` that reads the whole text."""

from collections.abc import Mapping, Sequence
from typing import Any

from presidio_analyzer import AnalysisExplanation, EntityRecognizer, RecognizerResult

from widener.errors import check_choice
from widener.tagger import Tagger

__all__ = ["WidenerRecognizer"]

_NAMES = {"PER": "PERSON", "LOC": "LOCATION", "ORG": "ORGANIZATION"}
_PATTERN_NAMES = {
    "EMAIL": "EMAIL_ADDRESS",
    "PHONE": "PHONE_NUMBER",
    "IBAN": "IBAN_CODE",
    "CARD": "CREDIT_CARD",
    "IP": "IP_ADDRESS",
    "DATE": "DATE_TIME",
    "BIRTH": "DATE_TIME",
}


class WidenerRecognizer(EntityRecognizer):  # type: ignore[misc]
    """Labels take Presidio's names where it has one. Others pass on, unless `names` has them.

    The keywords from `name` on are those that Presidio's YAML registry passes.
    """

    def __init__(
        self,
        tagger: Tagger | None = None,
        *,
        language: str = "en",
        names: Mapping[str, str] | None = None,
        name: str | None = None,
        supported_language: str | None = None,
        supported_entities: Sequence[str] | None = None,
        supported_entity: str | None = None,
        context: list[str] | None = None,
    ) -> None:
        language = supported_language or language
        self._tagger = tagger or Tagger(language=language)
        patterns = {k: v for k, v in _PATTERN_NAMES.items() if k in self._tagger.rules.patterns}
        renamed = {**_NAMES, **patterns, **(names or {})}
        self._names = {label: renamed.get(label, label) for label in self._tagger.labels}
        known = sorted(set(self._names.values()))
        wanted = list(supported_entities or ([supported_entity] if supported_entity else known))
        for entity in wanted:
            check_choice("supported_entities", entity, known)
        super().__init__(wanted, name=name, supported_language=language, context=context)

    def load(self) -> None:
        """Presidio calls this; the model is loaded already."""

    def analyze(
        self, text: str, entities: list[str] | None, nlp_artifacts: Any = None
    ) -> list[Any]:
        wanted = set(entities or self.supported_entities) & set(self.supported_entities)
        results = []
        for entity in self._tagger.tag(text).entities or ():
            if (name := self._names[entity.label]) in wanted:
                score = 1.0 if entity.score is None else entity.score  # a rule's find has none
                explanation = AnalysisExplanation(self.name, score)
                results.append(RecognizerResult(name, entity.start, entity.end, score, explanation))
        return results
