"""Hugging Face style rows: a list of words and a list of tags. Each row is a document."""

from collections.abc import Mapping, Sequence
from typing import Any

from widener.document import Document
from widener.errors import quote
from widener.formats.records.record import Record

_WORD_FIELDS = ("tokens", "words")
_TAG_FIELDS = ("ner_tags", "ner", "tags", "labels")


def _field(fields: dict[str, Any], asked: object, names: Sequence[str]) -> str | None:
    for name in [str(asked)] if asked else names:
        if isinstance(value := fields.get(name), list) and not (
            value and isinstance(value[0], dict | list)
        ):
            return name
    return None


def is_token_row(record: Record) -> bool:
    fields, options = record.fields, record.source.options
    has_text = (options.text_field or "text") in fields
    tagged = _field(fields, options.tag_column, _TAG_FIELDS) and not options.text_field
    return bool(_field(fields, options.word_column, _WORD_FIELDS) and (tagged or not has_text))


def from_token_row(record: Record, stored_names: Mapping[str, Sequence[str]]) -> Document:
    fields, options = record.fields, record.source.options
    words = fields.pop(_field(fields, options.word_column, _WORD_FIELDS) or "")
    if not all(isinstance(word, str) and word for word in words):
        raise record.error("a word is empty or not text. Correct it.")
    name = _field(fields, options.tag_column, _TAG_FIELDS)
    if name is None:
        if options.tag_column:
            raise record.error(
                f"no list of tags in a field {quote(options.tag_column)}. Check --tag-column."
            )
        return record.finish(Document.from_words([words]))
    tags, names = fields.pop(name), options.tag_names or stored_names.get(name)
    if len(tags) != len(words):
        raise record.error(f"{len(words)} words have {len(tags)} tags. Give each word one.")
    return record.finish(
        Document.from_words([words], [[_named(record, tag, names) for tag in tags]])
    )


def _named(record: Record, tag: Any, names: Sequence[str] | None) -> str:
    if isinstance(tag, str) and tag.strip() and not tag.isdigit():
        return tag.strip()
    if not names:
        raise record.error(
            f"the tag {quote(tag)} has no name. List the names in order: --tag-names O,B-PER,..."
        )
    if not str(tag).isdigit() or int(tag) >= len(names):
        raise record.error(
            f"the tag {quote(tag)} is not one of the {len(names)} named. Check --tag-names."
        )
    return names[int(tag)]
