"""What a review ends in: the masked files, and the corrections as records."""

import io
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePosixPath

from widener.case.strings import Strings
from widener.case.write import Copy, masked_bytes, name_of, pour
from widener.document import Document, Entity
from widener.errors import InputError
from widener.formats.kinds import kind_of
from widener.formats.records.jsonl import write_jsonl
from widener.redaction.masks import Mask
from widener.redaction.policy import Policy
from widener.rules import Rules
from widener.server.review.state import Review


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes
    notes: list[str]  # what could not be read, and files that could not be masked


def corrections(review: Review) -> Download:
    records, texts = io.StringIO(), (text for text in review.texts if not text.hint)
    with review.case() as case:
        write_jsonl((_corrected(text.document(), case.marks(text.key)) for text in texts), records)
    return Download("corrections.jsonl", records.getvalue().encode(), [])


def _corrected(document: Document, marks: list[Mask]) -> Document:
    """A kept name stays an entity, so that training learns it as one."""
    names = (one for one in marks if one.status in ("masked", "kept"))
    entities = tuple(
        Entity(*one[:4], found_by=None if one.found_by == "column" else one.found_by)
        for one in names  # what a column gave is worked out anew in each run
    )
    kept = [[one.start, one.end] for one in marks if one.status == "kept"]
    meta = {**document.meta, "reviewed": True, "kept": kept}
    return replace(document, entities=entities, meta=meta)


def masked_files(review: Review, rules: Rules, checkpoint: Callable[[float], None]) -> Download:
    """The files that came with their data: one as it is, or several as a zip."""
    copies: list[tuple[str, bytes]] = []
    notes: list[str] = []
    with review.case(review.numbered) as case:
        strings = Strings(case, Policy(), rules)
        for file in (file for file in case.files() if file.data):
            checkpoint(0)
            try:
                file, copy = file._replace(kind=kind_of(file.open()).name), Copy()
                name = "".join(name_of(file, strings, copy))
                with masked_bytes(case, file, strings, copy) as data:
                    pour(data, out := io.BytesIO(), name)
                copies.append((name, out.getvalue()))
                notes += dict.fromkeys(map(str, copy.omissions))
            except InputError as error:
                notes.append(f"Left out: {error}")
    if not copies:
        raise InputError(" ".join(notes) or "No file came with its data.")
    if len(copies) == 1:
        return Download(*copies[0], notes)
    return Download("masked.zip", _zipped(copies), notes)


def _zipped(copies: Iterable[tuple[str, bytes]]) -> bytes:
    data, taken = io.BytesIO(), set()
    with zipfile.ZipFile(data, "w") as archive:
        for wanted, content in copies:
            path = PurePosixPath(wanted)
            names = (path.name if n == 1 else f"{path.stem} ({n}){path.suffix}" for n in count(1))
            name = next(name for name in names if name.casefold() not in taken)
            taken.add(name.casefold())
            archive.writestr(name, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
