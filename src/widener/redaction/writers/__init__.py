"""A masked file of the same kind: HTML, e-mail, XLSX, DOCX or PDF. Nothing touches the disk."""

from collections.abc import Callable, Iterator
from importlib import import_module

from widener.document import Document
from widener.files.source import Source
from widener.redaction.writers.plan import Edit, Plan, Written, apply

__all__ = ["KINDS", "Edit", "Plan", "Written", "apply", "texts", "write"]

# The module of each format, imported on first use.
KINDS = {
    "docx": "docx",
    "eml": "mail",
    "html": "html",
    "mbox": "mail",
    "pdf": "pdf",
    "xlsx": "xlsx",
}


def texts(
    kind: str, source: Source, attached: Callable[[Source], Iterator[Document]]
) -> Iterator[Document]:
    """The documents to find edits in. `attached` gives those of an attachment, of any kind."""
    raise NotImplementedError


def write(kind: str, source: Source, plan: Plan) -> Written:
    """The masked file, or an InputError that says why there can be none."""
    written: Written = import_module(f"{__name__}.{KINDS[kind]}").write(source, plan)
    return written
