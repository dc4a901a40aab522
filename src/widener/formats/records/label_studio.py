"""Label Studio: its JSON, JSON-MIN and CSV exports, and pre-annotations to import."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import fmean
from typing import Any, TextIO

from widener.document import Document
from widener.errors import InputError, quote
from widener.files.findings import Note
from widener.files.json_values import from_json, to_json
from widener.formats.records.label_studio_regions import Region, is_span, read_regions
from widener.formats.records.label_studio_values import fields_in, shown_parts
from widener.formats.records.record import NOT_UNDERSTOOD, Record

_CANCELLED = "cancelled tasks left out"
_SEVERAL = "tasks annotated more than once, where the ground truth or else the last is used"
_BOOKKEEPING = (
    "annotator",
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "was_cancelled",
)
_UPLOAD = re.compile(
    r"(?:https?://[^/\s]+)?/data/(?:upload|local-files)/.*|(?:s3|gs|azure-blob)://.*"
)
_URL = re.compile(r"https?://\S+")
_REGIONS_IN_CELL = re.compile(r'\s*\[\{.*?"(?:start|x)"', re.DOTALL)


def is_task(fields: dict[str, Any]) -> bool:
    return isinstance(fields.get("data"), dict) and "text" not in fields


def from_task(record: Record) -> Document | None:
    task = record.fields
    record.fields = {"id": task.get("id")} | task["data"]
    # Predictions are no gold: they count only in a file to import, which has no annotations at all.
    keys = [key for key in ("annotations", "completions", "predictions") if key in task]
    given = (task[keys[0]] if keys else None) or []
    live = [one for one in given if not one.get("was_cancelled") and not one.get("skipped")]
    if given and not live:
        record.note(_CANCELLED)
        return None
    if not live:
        return _document(record, None)
    if len(live) > 1:
        record.note(_SEVERAL)
    chosen = max(reversed(live), key=lambda one: bool(one.get("ground_truth")))
    results = [result for result in chosen["result"] if "value" in result]  # a relation has none
    return _document(record, [{"score": one.get("score")} | one["value"] for one in results])


def is_minimal(fields: dict[str, Any]) -> bool:
    return "annotation_id" in fields or any(
        _is_regions(value) and is_span(value[0]) for value in fields.values()
    )


def from_minimal(record: Record) -> Document | None:
    fields = record.fields
    if fields.get("was_cancelled") not in (None, False, "", "False", "false", "FALSE"):
        record.note(_CANCELLED)
        return None
    regions: list[Region] = []
    for name, value in list(fields.items()):
        if isinstance(value, str) and name != "text" and _REGIONS_IN_CELL.match(value):
            value = from_json(value)
        if _is_regions(value) and not _is_paragraphs(value):
            regions += value
            del fields[name]
        elif name == "label" and value == "":  # CSV has the column on every row
            del fields[name]
    annotated = bool(regions) or fields.get("annotation_id") not in (None, "")
    for name in _BOOKKEEPING:
        fields.pop(name, None)
    return _document(record, regions if annotated else None)


def _is_regions(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and ("start" in first or first.keys() >= {"x", "y"})


def _is_paragraphs(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(
            isinstance(one, dict) and isinstance(one.get("text"), str) and not is_span(one)
            for one in value
        )
    )


def _document(record: Record, regions: list[Region] | None) -> Document:
    fields, asked = record.fields, record.source.options.text_field
    if asked and asked not in fields and fields_in(asked):
        return read_regions(record, _shown(record, asked), regions, None, is_html=False)
    paragraphs = None
    name = next((name for name, value in fields.items() if _is_paragraphs(value)), None)
    if name and (asked or name) == name and not isinstance(fields.get("text"), str):
        paragraphs = [one["text"] for one in fields[name]]
        fields["text" if not asked else name] = "\n\n".join(paragraphs)
    texts = [name for name, value in fields.items() if isinstance(value, str) and name != "id"]
    text = record.text(*(texts if len(texts) == 1 else ()))  # a project names its field as it likes
    unquoted = any(
        is_span(one) and str(one.get("text") or "\0") not in text for one in regions or ()
    )
    if _UPLOAD.fullmatch(text) or (unquoted and _URL.fullmatch(text)):
        raise record.error(
            f"the export lacks the text, and has only the file's address, {quote(text, 100)}. "
            "Put that file's text in its place, or import the texts into Label Studio as JSON "
            'or CSV, with valueType="text".'
        )
    return read_regions(record, text, regions, paragraphs, is_html=texts == ["html"])


def _shown(record: Record, value: str) -> str:
    """An export lacks the project's config, so the user gives the value of its <Text>."""
    try:
        text = "".join(shown_parts(value, record.fields))
    except InputError as error:
        raise record.error(f"{error} Check --text-field.") from None
    record.source.check_size(len(text), record.line or record.number)
    for name in fields_in(value) - {"id"}:  # or the text would be passed on among the other fields
        record.fields.pop(name, None)
    return text


class MinimalRows:
    """JSON-MIN and CSV have a row for each annotation, a task's together and the newest first.

    A class that was chosen looks there like any field, so a row with fields and no spans counts
    as having no entities only once another row shows that the project marks spans.
    """

    def __init__(self) -> None:
        self._task: list[tuple[tuple[str, int], Document]] = []
        self._waiting: list[Document] = []
        self._has_spans = False

    def add(self, document: Document, record: Record) -> Iterator[Document | Note]:
        if self._task and (self._task[0][1].id, self._task[0][1].text) != (
            document.id,
            document.text,
        ):
            yield from self.flush()
        number = str(record.fields.get("annotation_id"))
        age = str(record.fields.get("created_at")), int(number) if number.isdecimal() else 0
        self._task.append((age, document))
        self._has_spans |= bool(document.entities)

    def flush(self, *, end: bool = False) -> Iterator[Document | Note]:
        if self._task:
            _, newest = max(self._task, key=lambda one: one[0])
            if len(self._task) > 1:
                yield Note(_SEVERAL, newest.place)
            self._waiting.append(newest)
            self._task = []
        if self._has_spans or end or not (self._waiting and _in_doubt(self._waiting[0])):
            for document in self._waiting:
                if not self._has_spans and _in_doubt(document):
                    yield Note(NOT_UNDERSTOOD, document.place)
                    document = replace(document, entities=None)
                yield document
            self._waiting = []


def _in_doubt(document: Document) -> bool:
    return document.entities == () and any(document.meta.values())


def prediction(
    document: Document, from_name: str = "label", to_name: str = "text"
) -> dict[str, Any]:
    entities = document.spans
    result = [
        {
            "id": f"entity-{i}",
            "from_name": from_name,
            "to_name": to_name,
            "type": "labels",
            "value": {"start": e.start, "end": e.end, "text": e.text, "labels": [e.label]},
        }
        | ({} if e.score is None else {"score": e.score})
        for i, e in enumerate(entities)
    ]
    scores = [entity.score for entity in entities if entity.score is not None]
    return {"model_version": "widener", "result": result} | (
        {"score": round(fmean(scores), 4)} if scores else {}
    )


def write_label_studio(documents: Iterable[Document], file: TextIO) -> None:
    file.write("[")
    for i, document in enumerate(documents):
        task: dict[str, Any] = {"data": {**document.meta, "id": document.id, "text": document.text}}
        if document.entities is not None:
            task["predictions"] = [prediction(document)]
        file.write(("," if i else "") + "\n" + to_json(task))
    file.write("\n]\n")
