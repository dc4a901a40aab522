"""Presidio: a recognizer for `AnalyzerEngine` that reads the whole text."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from presidio_analyzer import AnalysisExplanation, EntityRecognizer, RecognizerResult

from widener.errors import check_choice
from widener.options import values
from widener.tagger import Tagger, TagOptions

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

    `tagger` is a tagger, or the keywords to make one. The keywords from `name` on are Presidio's.
    """

    def __init__(
        self,
        tagger: Tagger | Mapping[str, Any] | None = None,
        *,
        language: str = "en",
        names: Mapping[str, str] | None = None,
        name: str | None = None,
        supported_language: str | None = None,
        supported_entities: Sequence[str] | None = None,
        supported_entity: str | None = None,
        context: list[str] | None = None,
        version: str = "0.0.1",
        country_code: str | None = None,
        score_thresholds: Mapping[str, float] | None = None,
    ) -> None:
        language = supported_language or language
        if not isinstance(tagger, Tagger):
            tagger = Tagger(**{"language": language, **(tagger or {})})
        self._tagger, self._own_names = tagger, dict(names or {})
        patterns = {k: v for k, v in _PATTERN_NAMES.items() if k in self._tagger.rules.patterns}
        renamed = {**_NAMES, **patterns, **self._own_names}
        self._names = {label: renamed.get(label, label) for label in self._tagger.labels}
        known = sorted(set(self._names.values()))
        wanted = list(supported_entities or ([supported_entity] if supported_entity else known))
        for entity in wanted:
            check_choice("supported_entities", entity, known)
        # Only what is set, as older releases of Presidio lack these.
        newer = {"country_code": country_code, "score_thresholds": score_thresholds}
        newer = {key: value for key, value in newer.items() if value}
        super().__init__(wanted, name, language, version, context, **newer)

    def to_dict(self) -> dict[str, Any]:
        """All that `from_dict` needs to make it again, fit for JSON and YAML."""
        usual, own = (
            values(TagOptions().portable(), TagOptions),
            values(self._tagger.options, TagOptions),
        )
        options = {key: value for key, value in own.items() if value != usual[key]}
        settings = {
            "tagger": options | {"language": self._tagger.language},
            "names": self._own_names,
            "context": self.context,
            "score_thresholds": getattr(self, "score_thresholds", None),
        }
        every = super().to_dict() | {key: value for key, value in settings.items() if value}
        return dict(json.loads(json.dumps(every, default=str)))  # a model's folder is a Path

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


def _keep_yaml_settings() -> None:
    """Presidio's YAML registry drops, in silence, the keys that it has no schema for."""
    try:
        from presidio_analyzer.input_validation import yaml_recognizer_models as schemas

        by_class = schemas.CONFIG_MODEL_MAP
    except (ImportError, AttributeError):  # a release with no schemas for each class
        return

    class Settings(schemas.PredefinedRecognizerConfig):  # type: ignore[misc]
        model_config = {"extra": "allow"}  # noqa: RUF012 (pydantic's own setting)

    by_class[WidenerRecognizer.__name__] = Settings


_keep_yaml_settings()
