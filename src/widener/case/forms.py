"""How each kind of file gives up its texts, and takes them back masked."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

from widener.case import writers
from widener.case.records import masked_records
from widener.document import Document
from widener.documents.cells import Cell, csv_cells, json_cells
from widener.documents.edits import Edit, Written, apply
from widener.errors import InputError, collecting_warnings
from widener.files.findings import Findings
from widener.files.json_values import json_values
from widener.files.source import Source
from widener.formats.corpus import documents, items
from widener.formats.records.table import Table
from widener.formats.registry import detect
from widener.redaction.plan import is_reviewed

_TABLES = (".csv", ".tsv")


class Form(Protocol):
    @property
    def suffix(self) -> str | None:
        """The extension of the masked file, where that is of another kind."""

    def documents(self) -> Iterable[Document]: ...

    def write(self, plan: writers.Plan) -> Written: ...


def form_of(source: Source) -> Form:
    kind = detect(source)
    if kind.name in writers.KINDS:
        return Package(source, kind.name)
    if kind.name == "brat":
        (document,) = documents(source)
        return Text(source, document, ".txt" if source.suffix == ".ann" else None)
    if kind.binary:
        return Records(source, list(documents(source)))
    if kind.name == "text":
        return Text(source, Document(source.text(), source.name))
    text = "".join(line for _, line in source.lines())

    def again() -> Source:
        options = replace(source.options, format=kind.name, encoding="utf-8")
        return Source(None, options, name=source.name.removesuffix(".gz"), data=text.encode())

    if annotated := _annotated(again()):
        return Records(source, annotated)
    if kind.name in ("json", "jsonl"):
        for _, value in json_values(again()):
            if isinstance(value, InputError):
                raise value
        return Cells(source, text, list(json_cells(text)), unique_headings=True)
    if kind.name == "csv" or source.suffix in _TABLES:
        table = Table.of(again())
        return Cells(source, text, list(csv_cells(text, table.delimiter, table.quoted)))
    return Text(source, Document(text, source.name))


def _annotated(source: Source) -> list[Document]:
    """A file's documents if they have entities, or words, which masking would put out of step."""
    found: list[Document | InputError] = []
    findings = Findings()
    with collecting_warnings(), source:
        try:
            found.extend(items(source, findings))
        except InputError as error:  # such as a table with no column of texts, which is no fault
            found.append(error)
    read = [one for one in found if isinstance(one, Document)]
    split = source.suffix not in (".txt", *_TABLES)
    if not any(one.entities or is_reviewed(one) or (split and one.sentences) for one in read):
        return []
    if error_found := next((one for one in found if isinstance(one, InputError)), None):
        raise error_found
    findings.report()
    return read


def _encoded(text: str, source: Source) -> bytes:
    """In the encoding that the source has."""
    return ("\ufeff" * source.has_bom + text).encode(source.encoding, "replace")


@dataclass
class Text:
    source: Source
    document: Document
    suffix: str | None = None

    def documents(self) -> Iterable[Document]:
        return [replace(self.document, source=self.source.name)]

    def write(self, plan: writers.Plan) -> Written:
        text = self.document.text
        return Written(_encoded(apply(text, plan.edits(self.source, text)), self.source))


@dataclass
class Cells:
    """CSV and JSON: a document for each cell or string, and one for each different heading."""

    source: Source
    text: str
    cells: list[Cell]
    unique_headings: bool = False
    suffix = None

    def documents(self) -> Iterator[Document]:
        name = self.source.name
        for cell in self._distinct():
            meta: dict[str, Any] = {"field": cell.field or ""}
            if cell.field is None:
                meta["heading"] = True
            yield Document(cell.text, f"{name}#{cell.row}", meta=meta, source=name)

    def _distinct(self) -> Iterable[Cell]:
        first: dict[object, Cell] = {}
        for cell in self.cells:
            first.setdefault(_identity(cell), cell)
        return first.values()

    def write(self, plan: writers.Plan) -> Written:
        masked = {
            _identity(cell): apply(cell.text, own)
            for i, cell in enumerate(self._distinct())
            if (own := plan.edits(self.source, cell.text, i))
        }
        edits: list[Edit] = []
        n_used: Counter[tuple[int, str]] = Counter()
        for cell in self.cells:
            if new := masked.get(_identity(cell)):
                if cell.field is None and self.unique_headings:  # a parser keeps one of equal keys
                    n_used[cell.parent, new] += 1
                    new += f" {n_used[cell.parent, new]}" * (n_used[cell.parent, new] > 1)
                edits.append((cell.start, cell.end, cell.spell(new)))
        return Written(_encoded(apply(self.text, edits), self.source))


def _identity(cell: Cell) -> object:
    return cell.text if cell.field is None else cell.start


@dataclass
class Records:
    """Annotated files come back as records without annotations, whose offsets would not fit."""

    source: Source
    read: list[Document]

    @property
    def suffix(self) -> str:
        return ".json" if self.source.suffix == ".json" else ".jsonl"

    def documents(self) -> Iterable[Document]:
        return (replace(document, source=self.source.name) for document in self.read)

    def write(self, plan: writers.Plan) -> Written:
        records = masked_records(plan.of(self.source), plan.mask, array=self.suffix == ".json")
        return Written(records.encode())


@dataclass
class Package:
    """HTML, e-mail, XLSX, DOCX and PDF."""

    source: Source
    kind: str
    suffix = None

    def documents(self) -> Iterable[Document]:
        return writers.texts(self.kind, self.source, lambda one: iter(form_of(one).documents()))

    def write(self, plan: writers.Plan) -> Written:
        return writers.write(self.kind, self.source, plan)
