import spacy
from presidio_analyzer import AnalyzerEngine, RecognizerRegistry
from presidio_analyzer.nlp_engine import SpacyNlpEngine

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
