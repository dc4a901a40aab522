"""A masked file of the same kind: HTML, e-mail, XLSX, DOCX or PDF. Nothing touches the disk."""

from collections.abc import Iterator
from importlib import import_module

from widener.document import Document
from widener.documents.edits import Attached, Edit, Plan, Written, apply
from widener.files.source import Source

__all__ = ["KINDS", "Edit", "Plan", "Written", "apply", "texts", "write"]

KINDS = {
    "docx": "office.docx",
    "eml": "mail.writer",
    "html": "html.writer",
    "mbox": "mail.mailbox",
    "pdf": "pdf.writer",
    "xlsx": "office.xlsx",
}


def texts(kind: str, source: Source, attached: Attached) -> Iterator[Document]:
    """The documents to find edits in: all the text that the masked file keeps, seen or not."""
    yield from import_module(f"widener.documents.{KINDS[kind]}").texts(source, attached)


def write(kind: str, source: Source, plan: Plan) -> Written:
    """The masked file, or an InputError that says why there can be none."""
    written: Written = import_module(f"widener.documents.{KINDS[kind]}").write(source, plan)
    return written
