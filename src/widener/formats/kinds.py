"""How each kind of file gives up its passages, and takes them back masked."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath

from widener.document import Document
from widener.documents import cells, text
from widener.documents.edits import Attachment, Edits, apply
from widener.documents.passages import Attached, Passage, is_reviewed
from widener.errors import InputError, collecting_warnings
from widener.files.json_values import json_values
from widener.files.source import Source
from widener.formats.corpus import documents, items
from widener.formats.documents import CONVERTED, converted, lazily
from widener.formats.records import masked
from widener.formats.records.table import Table
from widener.formats.registry import by_extension, detect

_TABLES = (".csv", ".tsv")
_JOINER = re.compile(r"(?<=[^\W\d])[-.](?=[^\W\d])")
_EXTENSION = re.compile(r"(?i)(\.[a-z\d]+)?(?:\.gz)?$")


@dataclass(frozen=True)
class Kind:
    name: str
    passages: Callable[[Source, Attached], Iterator[Passage]]  # all text that a copy will keep
    rewrite: Callable[[Source, Edits], Iterator[bytes]]
    markup: bool = False  # whether a copy's bytes hold more than its passages
    becomes: tuple[str, ...] = ()  # the extensions that a copy may have, if not its file's own


def _packaged(name: str, module: str) -> Kind:
    own = f"documents.{module}"
    return Kind(name, lazily(own, "passages"), lazily(own, "rewrite"), markup=True)


def _converted(name: str, module: str, like: Kind) -> Kind:
    def passages(source: Source, attached: Attached) -> Iterator[Passage]:
        return like.passages(converted(source, module, like.name), attached)

    def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
        return like.rewrite(converted(source, module, like.name), edits)

    return Kind(name, passages, rewrite, markup=True, becomes=(f".{like.name}",))


def _tabular(name: str, cells_in: Callable[[Source, str], Iterable[cells.Cell]]) -> Kind:
    def passages(source: Source, attached: Attached) -> Iterator[Passage]:
        return cells.passages(source, cells_in(source, whole_text(source)))

    def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
        whole = whole_text(source)
        yield cells.rewritten(source, whole, cells_in(source, whole), edits)

    return Kind(name, passages, rewrite)


def whole_text(source: Source) -> str:
    """A table is no document, so it has no limit but on each line."""
    return "".join(line for _, line in source.lines())


def csv_cells(source: Source, whole: str) -> Iterator[cells.Cell]:
    table = Table.of(source)
    if table.sample:
        table.header(cells.header_index(table.sample))  # which has a limit
    return cells.csv_cells(whole, source.name, table.delimiter, table.quoted)


def _json_cells(source: Source, whole: str) -> Iterator[cells.Cell]:
    options = replace(source.options, encoding="utf-8")
    name = source.name.removesuffix(".gz")
    with Source(None, options, name=name, data=whole.encode()) as again:
        for _, value in json_values(again):
            if isinstance(value, InputError):
                raise value
    return cells.json_cells(whole, source.name)


def _brat_passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return (Passage(replace(one, source=source.name)) for one in documents(source))


def _rewrite_brat(source: Source, edits: Edits) -> Iterator[bytes]:
    (document,) = documents(source)
    yield text.encoded(apply(document.text, edits.taker(source)(document.text)), source)


# Annotated files come back without their annotations, whose offsets would no longer fit.
TEXT = Kind("text", text.passages, text.rewrite)
BRAT = Kind("brat", _brat_passages, _rewrite_brat, becomes=(".txt",))
RECORDS = Kind("records", masked.passages, masked.rewrite, becomes=(".jsonl", ".json"))
KINDS = {
    kind.name: kind
    for kind in (
        TEXT,
        BRAT,
        RECORDS,
        _tabular("csv", csv_cells),
        _tabular("json", _json_cells),
        _packaged("docx", "office.docx"),
        _packaged("xlsx", "office.xlsx"),
        _packaged("html", "html.writer"),
        _packaged("eml", "mail.writer"),
        _packaged("mbox", "mail.mailbox"),
        _packaged("pdf", "pdf.writer"),
        _packaged("pptx", "office.pptx"),
        _packaged("zip", "archive"),
        _packaged("image", "pages.scans"),
        _packaged("subtitles", "subtitles"),
    )
}
KINDS |= {name: _converted(name, module, KINDS[to]) for name, (_, module, to) in CONVERTED.items()}


def kind_of(source: Source) -> Kind:
    with source.again() as probe:
        found = detect(probe)
    if KINDS[found.kind] is not RECORDS or found.binary or _is_annotated(source):
        return KINDS[found.kind]
    return KINDS["csv" if found.bare == "text" and source.suffix in _TABLES else found.bare]


def _is_annotated(source: Source) -> bool:
    """Whether it has entities, or words, which masking would put out of step."""
    split = source.suffix not in (".txt", *_TABLES)
    # A table with no column of texts gives an error, and is no fault here.
    with collecting_warnings(), suppress(InputError), source.again() as probe:
        return any(
            one.entities or is_reviewed(one) or (split and one.sentences)
            for one in items(probe)
            if isinstance(one, Document)
        )
    return False


def attached_passages(source: Source) -> Iterator[Passage]:
    """Those of an attachment of any kind, after its name."""
    yield from name_passages(PurePath(source.name).name, source.name)
    with suppress(InputError), source:  # writing it fails too, which lists it
        yield from list(kind_of(source).passages(source, attached_passages))


def rewrite_attached(source: Source, edits: Edits) -> Attachment:
    with source:
        kind = kind_of(source)
        data = b"".join(kind.rewrite(source, replace(edits, tagged={})))
    is_same = not kind.becomes or source.suffix in kind.becomes
    return Attachment(data, None if is_same else kind.becomes[0])


def copy_passages(kind: Kind, copy: Source) -> Iterator[Passage]:
    """Those of a masked copy of a file of this kind."""
    if kind.becomes:
        format = by_extension(kind.becomes[0])
        assert format
        kind, copy.options = KINDS[format.kind], replace(copy.options, format=format.name)
    return kind.passages(copy, attached_passages)


def name_passages(path: str, source: str) -> Iterator[Passage]:
    """A file's name and its folders', which may hold a name that its text does not."""
    *folders, name = PurePath(path).parts or [""]
    for words in map(name_as_words, (*folders, split_name(name)[0])):
        if any(map(str.isalnum, words)):
            yield Passage(Document(words, source=source), "name")


def name_as_words(name: str) -> str:
    """Of the same length. In lower case, a hyphen or a stop between letters stands for a space."""
    words = name.replace("_", " ")
    return _JOINER.sub(" ", words) if name.islower() and "@" not in name else words


def split_name(name: str) -> tuple[str, str]:
    """A stem and its extension. In odo.varnick there is no extension."""
    found = _EXTENSION.search(name)
    assert found
    suffix = (found[1] or "").lower()
    at = found.start() if len(suffix) <= 4 or by_extension(suffix) else found.end(1)
    return name[:at], name[at:]
