"""What a review ends in: the masked files, and the corrections as records."""

import io
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from widener.case.copies import Copy, copy_of
from widener.errors import InputError
from widener.formats.records.jsonl import write_jsonl
from widener.redaction.key import Key
from widener.redaction.plan import Plan, Policy
from widener.rules import Rules
from widener.server.review.outcome import outcome, reviewed
from widener.server.review.state import Review


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes
    notes: list[str]  # what could not be read, and files that could not be masked


def corrections(review: Review) -> Download:
    verdicts, records = outcome(review), io.StringIO()
    texts = (text for text in review.texts if not text.hint)
    write_jsonl((reviewed(text.document(), verdicts[text.key]) for text in texts), records)
    return Download("corrections.jsonl", records.getvalue().encode(), [])


def masked_files(review: Review, rules: Rules, checkpoint: Callable[[float], None]) -> Download:
    """The files that came with their data: one as it is, or several as a zip."""
    verdicts = outcome(review)
    documents = {text.key: reviewed(text.document(), verdicts[text.key]) for text in review.texts}
    originals = []
    for file in (file for file in review.files if file.data):
        checkpoint(0)
        original = file.original()  # a writer needs more than a record holds
        texts = [text for text in file.texts if not text.hint]
        if [one.text for one in original.documents] != [text.text for text in texts]:
            raise InputError(f"{file.name}: this is not the text that was reviewed. Add it again.")
        for i, text in enumerate(texts):
            corrected = reviewed(original.documents[i], verdicts[text.key])
            original.documents[i] = documents[text.key] = corrected
        originals.append(original)

    key = Key() if review.numbered else None
    plan = Plan(documents.values(), Policy(numbered=review.numbered, key=key, rules=rules))
    copies = []
    notes: list[str] = []
    for original in originals:
        checkpoint(0)
        try:
            copies.append(copy_of(original, plan))
            notes += dict.fromkeys(copies[-1].unread)
        except InputError as error:
            notes.append(f"Left out: {error}")
    if not copies:
        raise InputError(" ".join(notes) or "No file came with its data.")
    if len(copies) == 1:
        return Download(copies[0].name, copies[0].data, notes)
    return Download("masked.zip", _zipped(copies), notes)


def _zipped(copies: Iterable[Copy]) -> bytes:
    data, taken = io.BytesIO(), set()
    with zipfile.ZipFile(data, "w") as archive:
        for copy in copies:
            path = PurePosixPath(copy.name)
            names = (path.name if n == 1 else f"{path.stem} ({n}){path.suffix}" for n in count(1))
            name = next(name for name in names if name.casefold() not in taken)
            taken.add(name.casefold())
            archive.writestr(name, copy.data, zipfile.ZIP_DEFLATED)
    return data.getvalue()
