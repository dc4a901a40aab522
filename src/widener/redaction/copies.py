"""The masked copy of one file, made and checked in memory."""

import gzip
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from widener.document import Document
from widener.errors import UsageError
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import documents as read_documents
from widener.redaction import reading_back, writers
from widener.redaction.forms import Package, Records, form_of
from widener.redaction.originals import Original
from widener.redaction.plan import Plan

_EXTENSION = re.compile(r"(?i)(?:\.[a-z\d]{1,7})?(?:\.gz)?$")


@dataclass(frozen=True)
class Copy:
    name: str  # masked, with no folder
    data: bytes
    unread: list[str]  # a line for each picture, scan or object


def read_original(name: str, data: bytes) -> list[Document]:
    """Every text that a masked copy of these bytes will hold."""
    original = Original(name, ReadOptions(), data=data)
    original.read()
    return original.documents


def masked_copy(name: str, data: bytes, documents: Sequence[Document], plan: Plan) -> Copy:
    """`documents` are those of `read_original`, with entities, as the plan was given them."""
    return copy_of(Original(name, ReadOptions(), data=data, documents=list(documents)), plan)


def copy_of(original: Original, plan: Plan, called: str | None = None) -> Copy:
    """`called` is the name that a user chose for the copy."""
    edited = [(document, plan.edits(document)) for document in original.documents]
    edits = writers.Plan(edited, plan.find, lambda source, edits: form_of(source).write(edits))
    # The first reading has given the file's warnings.
    with warnings.catch_warnings(action="ignore"):
        with original.open() as source:
            form = form_of(source)
            written = form.write(edits)
        name = original.name.removesuffix(".gz")
        options = replace(original.options, format=None) if form.suffix else original.options
        if isinstance(form, Records):
            options = ReadOptions("jsonl")
        elif isinstance(form, Package):
            options = ReadOptions(form.kind)
        with Source(None, options, name=name + (form.suffix or ""), data=written.data) as copy:
            found = read_documents(copy) if isinstance(form, Records) else form_of(copy).documents()
            texts = [document.text for document in found]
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


def split_name(name: str) -> tuple[str, str]:
    found = _EXTENSION.search(name)
    assert found
    # In notes.Varnick there is no extension.
    at = found.start() if found[0].islower() or found[0].isupper() else len(name)
    return name[:at], name[at:]


def masked_name(name: str, plan: Plan) -> str:
    """A file's or folder's name. Its stand-ins have no brackets, which shells take for patterns."""
    edits = [(a, b, re.sub(r"[^\w-]", "_", new[1:-1])) for a, b, new in plan.find(name)]
    return writers.apply(name, edits)
