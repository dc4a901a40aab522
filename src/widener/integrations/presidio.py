"""Presidio: a recognizer for `AnalyzerEngine` that reads the whole text."""

from collections.abc import Mapping
from typing import Any

from presidio_analyzer import AnalysisExplanation, EntityRecognizer, RecognizerResult

from widener.tagger import Tagger

__all__ = ["WidenerRecognizer"]

_NAMES = {"PER": "PERSON", "LOC": "LOCATION", "ORG": "ORGANIZATION"}


class WidenerRecognizer(EntityRecognizer):  # type: ignore[misc]
    """PER, LOC and ORG take Presidio's names. Other labels pass on, unless `names` has them."""

    def __init__(
        self,
        tagger: Tagger | None = None,
        *,
        language: str = "en",
        names: Mapping[str, str] | None = None,
    ) -> None:
        self._tagger = tagger or Tagger(language=language)
        renamed = {**_NAMES, **(names or {})}
        self._names = {label: renamed.get(label, label) for label in self._tagger.labels}
        super().__init__(sorted(set(self._names.values())), supported_language=language)

    def load(self) -> None:
        """Presidio calls this; the model is loaded already."""

    def analyze(
        self, text: str, entities: list[str] | None, nlp_artifacts: Any = None
    ) -> list[Any]:
        return [
            RecognizerResult(
                name,
                entity.start,
                entity.end,
                entity.score,
                AnalysisExplanation(self.name, entity.score),
            )
            for entity in self._tagger.tag(text).entities or ()
            if (name := self._names[entity.label]) in (entities or [name])
        ]
