"""A masked file of the same kind: HTML, e-mail, XLSX, DOCX or PDF. Nothing touches the disk."""

from collections.abc import Iterator
from importlib import import_module

from widener.document import Document
from widener.files.source import Source
from widener.redaction.writers.plan import Attached, Edit, Plan, Written, apply

__all__ = ["KINDS", "Edit", "Plan", "Written", "apply", "texts", "write"]

KINDS = ("docx", "eml", "html", "mbox", "pdf", "xlsx")  # each has a module, imported on first use


def texts(kind: str, source: Source, attached: Attached) -> Iterator[Document]:
    """The documents to find edits in: all the text that the masked file keeps, seen or not."""
    yield from import_module(f"{__name__}.{kind}").texts(source, attached)


def write(kind: str, source: Source, plan: Plan) -> Written:
    """The masked file, or an InputError that says why there can be none."""
    written: Written = import_module(f"{__name__}.{kind}").write(source, plan)
    return written
