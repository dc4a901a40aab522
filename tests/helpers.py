import json
import sys

WIDENER = [sys.executable, "-m", "widener"]


def found(*documents):
    """Entities as (text, label), once their offsets are seen to hold that text."""
    for document in documents:
        assert all(document.text[e.start : e.end] == e.text for e in document.entities)
    return [(e.text, e.label) for document in documents for e in document.entities]


def words(*documents):
    return [document.words(sentence) for document in documents for sentence in document.sentences]


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]
