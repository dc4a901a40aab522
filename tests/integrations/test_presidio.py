import json

import pytest
import spacy
import yaml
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


TEXT = "Ilsa Brenmark saw Tern, K-12 and odo@quorix.example today."


@pytest.fixture
def unusual(tiny):
    rules = {"patterns": ["EMAIL"], "terms": {"VESSEL": ["Tern"]}, "expressions": {"ID": r"K-\d+"}}
    return WidenerRecognizer(
        Tagger(tiny("bert"), precision="fp32", window=16, mention_vote=0, **rules),
        language="fi",
        names={"VESSEL": "SHIP"},
        name="ships",
        supported_entities=["SHIP", "ID", "EMAIL_ADDRESS", "PERSON"],
        context=["harbour"],
        version="2",
        score_thresholds={"PERSON": 0.3},
    )


def behaviour(recognizer):
    settings = "name", "version", "context", "supported_language", "score_thresholds"
    results = [(r.entity_type, r.start, r.end, r.score) for r in recognizer.analyze(TEXT, None)]
    assert {"SHIP", "ID", "EMAIL_ADDRESS"} <= {result[0] for result in results}
    return results, recognizer._tagger.options, [getattr(recognizer, key) for key in settings]


def test_a_dictionary_keeps_every_setting(unusual):
    copy = WidenerRecognizer.from_dict(json.loads(json.dumps(unusual.to_dict())))
    assert behaviour(copy) == behaviour(unusual)
    assert copy.to_dict() == unusual.to_dict()


def test_the_yaml_registry_keeps_every_setting(unusual, file):
    entry = unusual.to_dict() | {"type": "predefined", "class_name": "WidenerRecognizer"}
    registry = {"supported_languages": ["fi"], "global_regex_flags": 26, "recognizers": [entry]}
    provider = RecognizerRegistryProvider(file("recognizers.yaml", yaml.safe_dump(registry)))
    (copy,) = provider.create_recognizer_registry().get_recognizers("fi", ["SHIP"])
    assert behaviour(copy) == behaviour(unusual)
