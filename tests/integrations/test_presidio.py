import pytest
import spacy
from presidio_analyzer import AnalyzerEngine, RecognizerRegistry
from presidio_analyzer.nlp_engine import SpacyNlpEngine
from presidio_analyzer.recognizer_registry import RecognizerRegistryProvider

from widener import Tagger, UsageError
from widener.integrations.presidio import WidenerRecognizer


def test_the_engine_finds_a_name_beyond_the_512th_piece(tagger, tmp_path):
    spacy.blank("en").to_disk(tmp_path)  # so that Presidio downloads no pipeline of its own
    nlp = SpacyNlpEngine([{"lang_code": "en", "model_name": str(tmp_path)}])
    analyzer = AnalyzerEngine(RecognizerRegistry([WidenerRecognizer(tagger)]), nlp)
    text = (
        "Nothing happened that day. " * 150
        + "Then Angela Merkel left Siemens for a Dutch firm in Paris."
    )

    def analyze(**options):
        results = sorted(analyzer.analyze(text, "en", **options), key=lambda result: result.start)
        return [(text[result.start : result.end], result.entity_type) for result in results]

    assert analyze() == [
        ("Angela Merkel", "PERSON"),
        ("Siemens", "ORGANIZATION"),
        ("Dutch", "MISC"),
        ("Paris", "LOCATION"),
    ]
    assert analyze(entities=["PERSON"]) == [("Angela Merkel", "PERSON")]


def test_the_yaml_registry_builds_it(file):
    configuration = file(
        "recognizers.yaml",
        """
supported_languages: [en]
global_regex_flags: 26
recognizers:
  - name: names
    class_name: WidenerRecognizer
    type: predefined
    supported_languages: [en]
    supported_entities: [PERSON]
""",
    )
    registry = RecognizerRegistryProvider(configuration).create_recognizer_registry()
    (recognizer,) = registry.recognizers
    results = recognizer.analyze("Angela Merkel flew to Paris.", ["PERSON", "LOCATION"])
    assert (recognizer.name, [(r.entity_type, r.end) for r in results]) == (
        "names",
        [("PERSON", 13)],
    )


def test_an_entity_that_the_model_lacks_is_refused(tagger):
    with pytest.raises(UsageError, match="'VESSEL'; choose from LOCATION"):
        WidenerRecognizer(tagger, supported_entities=["VESSEL"])


def test_a_pattern_takes_presidios_name_and_a_score(tiny):
    recognizer = WidenerRecognizer(Tagger(tiny("bert"), patterns=["EMAIL"]))
    (result,) = recognizer.analyze("odo@quorix.example", ["EMAIL_ADDRESS"])
    assert (result.start, result.end, result.score) == (0, 18, 1.0)
