"""The masked copy of one file, made and checked in memory."""

import gzip
from dataclasses import dataclass, replace
from pathlib import PurePath

from widener.case import reading_back, writers
from widener.case.file_names import masked_name, split_name
from widener.case.forms import Form, Package, Records, Text, form_of
from widener.case.originals import Original
from widener.case.records import texts_of
from widener.errors import UsageError, collecting_warnings
from widener.files.source import Source
from widener.redaction.plan import Plan


@dataclass(frozen=True)
class Copy:
    name: str  # masked, with no folder
    data: bytes
    unread: list[str]  # a line for each picture, scan or object


def copy_of(original: Original, plan: Plan, called: str | None = None) -> Copy:
    """`called` is the name that a user chose for the copy."""
    edited = [(document, plan.edits(document)) for document in original.documents]
    edits = writers.Plan(edited, plan.find, lambda source, edits: form_of(source).write(edits))
    with collecting_warnings(), original.open() as source:  # the first reading has given them
        form = form_of(source)
        written = form.write(edits)
        texts = _read_again(original, form, written.data)
    markup = written.data if isinstance(form, Package) else b""
    reading_back.check(original.name, original.documents, plan, texts, markup)

    stem, extension = split_name(called or (original.path or PurePath(original.name)).name)
    zipped = extension.lower().endswith(".gz")
    if form.suffix and extension.lower().removesuffix(".gz") != form.suffix:
        if called:
            raise UsageError(
                f"{called}: masking would put the annotations of {original.name} out of step, "
                f"so only its texts come back. Give -o a {form.suffix} file."
            )
        extension = form.suffix + ".gz" * zipped
    data = gzip.compress(written.data, mtime=0) if zipped else written.data
    return Copy(called or masked_name(stem, plan) + extension, data, written.unread)


def _read_again(original: Original, form: Form, data: bytes) -> list[str]:
    if isinstance(form, Records):
        return texts_of(data)
    kind = form.kind if isinstance(form, Package) else "text" if isinstance(form, Text) else None
    options = replace(original.options, format=kind or original.options.format)
    with Source(None, options, name=original.name.removesuffix(".gz"), data=data) as copy:
        return [document.text for document in form_of(copy).documents()]
