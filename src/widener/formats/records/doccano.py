"""doccano's JSON Lines, of which a project has one for each of its members."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from widener.document import Document
from widener.errors import InputError, warn
from widener.files.json_values import json_values, to_json
from widener.files.options import ReadOptions
from widener.files.source import Source

SPAN_FIELDS = ("entities", "spans", "label", "labels")


def span_field(fields: dict[str, Any]) -> str | None:
    lists = [name for name in SPAN_FIELDS if _is_spans(fields.get(name))]
    return max(lists, key=lambda name: bool(fields[name]), default=None)


def _is_spans(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    first = value[0] if value else []
    return isinstance(first, list) or (
        isinstance(first, dict) and ("start" in first or "start_offset" in first)
    )


def member_files(files: list[Path], options: ReadOptions) -> dict[Path | None, list[Path]]:
    """For each file that is one member's copy of a project's texts, those of all the members."""
    members: dict[Path | None, list[Path]] = {}
    exports = (file for file in files if file.suffix.lower() == ".jsonl")
    for _, beside in groupby(exports, lambda file: file.parent):
        projects: dict[object, list[Path]] = {}
        for file in beside:
            if project := _project(file, options):
                projects.setdefault(project, []).append(file)
        members.update({f: group for group in projects.values() if group[1:] for f in group})
    return members


def _project(file: Path, options: ReadOptions) -> object:
    """What a project's files share, judged by the first record."""
    try:
        with Source(file, options) as source:
            _, first = next(json_values(source), (0, None))
    except InputError:  # it is named when it is read
        return None
    if options.format not in (None, "jsonl", "json", "doccano") or not isinstance(first, dict):
        return None
    if "format" in first or "id" not in first or span_field(first) in (None, "spans"):
        return None
    # Older versions have no field of comments. Newer ones may leave out unconfirmed texts.
    return "Comments" in first or hash(to_json([first["id"], first.get("text", first.get("data"))]))


def merged(found: Iterable[Document | InputError]) -> Iterator[Document | InputError]:
    """Each text once. A member who marked nothing in it has not seen it, if another did."""
    chosen: dict[object, Document] = {}
    n_repeats, disputed = 0, {}
    for item in found:
        if isinstance(item, InputError):
            yield item
        elif (earlier := chosen.setdefault(key := (item.id, item.text), item)) is not item:
            n_repeats += 1
            if item.entities and earlier.entities and item.spans != earlier.spans:
                disputed[key] = item.place
            chosen[key] = item if item.entities else earlier
    if n_repeats:
        warn(f"copies of a text merged, as doccano exports one for each member: {n_repeats}.")
    if disputed:
        warn(
            "texts on which doccano's members disagree, where the last file's spans are used: "
            f"{len(disputed)} (first at {next(iter(disputed.values()))}). Name one file to choose."
        )
    yield from chosen.values()


def write_doccano(documents: Iterable[Document], file: TextIO) -> None:
    for document in documents:
        own: dict[str, Any] = {"id": document.id, "text": document.text}
        if document.entities is not None:
            own["label"] = [[span.start, span.end, span.label] for span in document.spans]
        clashing = document.meta.keys() & {*own, *SPAN_FIELDS}
        file.write(
            to_json(own | dict({"meta": dict(document.meta)} if clashing else document.meta)) + "\n"
        )
