"""Label Studio: its JSON and JSON-MIN exports, and pre-annotations to import."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any, TextIO

from widener.document import Document, Entity
from widener.files.json_values import to_json
from widener.formats.records.record import Record

_CANCELLED = "cancelled tasks left out"
_BOOKKEEPING = (
    "annotator",
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "was_cancelled",
)


def is_task(fields: dict[str, Any]) -> bool:
    return isinstance(fields.get("data"), dict) and "text" not in fields


def from_task(record: Record) -> Document | None:
    task = record.fields
    record.fields = {"id": task.get("id")} | task["data"]
    # Predictions are no gold: they count only in a file to import, which has no annotations at all.
    given = (
        next(
            (task[key] for key in ("annotations", "completions", "predictions") if key in task),
            None,
        )
        or []
    )
    live = [one for one in given if not one.get("was_cancelled") and not one.get("skipped")]
    if given and not live:
        record.note(_CANCELLED)
        return None
    text = _text(record)
    if not live:
        return record.document(text, None)
    if len(live) > 1:
        record.note(
            "tasks annotated more than once, where the ground truth or else the last is used"
        )
    chosen = max(reversed(live), key=lambda one: bool(one.get("ground_truth")))
    regions = [result for result in chosen["result"] if "start" in result.get("value", {})]
    return record.document(
        text, [s for r in regions for s in _spans(record, r["value"], r.get("score"))]
    )


def is_minimal(fields: dict[str, Any]) -> bool:
    return "annotation_id" in fields or any(map(_is_regions, fields.values()))


def from_minimal(record: Record) -> Document | None:
    fields = record.fields
    if fields.get("was_cancelled"):
        record.note(_CANCELLED)
        return None
    lists = [fields.pop(name) for name in list(fields) if _is_regions(fields[name])]
    annotated = bool(lists) or fields.get("annotation_id") not in (None, "")
    for name in _BOOKKEEPING:
        fields.pop(name, None)
    spans = [span for regions in lists for region in regions for span in _spans(record, region)]
    return record.document(_text(record), spans if annotated else None)


def _is_regions(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and isinstance(value[0], dict)
        and value[0].keys() >= {"start", "labels"}
    )


def _text(record: Record) -> str:
    texts = [
        name for name, value in record.fields.items() if isinstance(value, str) and name != "id"
    ]
    return record.text(*(texts if len(texts) == 1 else ()))  # a project names its field as it likes


def _spans(record: Record, region: dict[str, Any], score: Any = None) -> list[Entity]:
    labels = region.get("labels", [])
    if "labels" in region and not labels:
        record.note("spans without a label left out")
    return [
        record.span(region["start"], region["end"], label, region.get("text"), score=score)
        for label in labels
    ]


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
