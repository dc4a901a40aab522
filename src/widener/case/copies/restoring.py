"""The names put back into a file."""

from contextlib import suppress
from pathlib import Path

from widener.case.copies.output import write_text
from widener.case.copies.targets import Inputs
from widener.documents.cells import Cell, json_cells
from widener.documents.edits import apply
from widener.errors import UsageError, quote
from widener.files.atomic import replacing
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import Corpus
from widener.formats.kinds import csv_cells, whole_text
from widener.formats.registry import detect
from widener.redaction.stand_ins.key import Key
from widener.redaction.stand_ins.restoring import Restorer


def restore_file(input: str, output: str, key: Path, encoding: str | None) -> None:
    """`input` and `output` are files, or "-"."""
    corpus, target = Corpus([input], ReadOptions(encoding=encoding)), None
    if corpus.folders:
        raise UsageError(f"{input} is a folder. Restore one file at a time.")
    if output != "-":
        Inputs(corpus, [key]).protect(target := Path(output))
    for source in corpus.sources():
        if detect(source).kind == "docx":
            _restore_word(source, Key.load(key), target)
            return
        try:
            write_text(_restored(source, Key.load(key)), source, target)
        except UnicodeEncodeError as error:
            letter = quote(error.object[error.start])
            problem = f"a name has {letter}, which {source.encoding} lacks. Save the file as UTF-8."
            raise source.error(None, problem) from None


def _restore_word(source: Source, key: Key, target: Path | None) -> None:
    from widener.documents.office.retyping import retyped

    if not target or target.suffix.lower() != ".docx":
        raise UsageError(f"{source.name} comes back as a Word file. Give -o a .docx file.")
    restorer = Restorer(key)
    data = retyped(source, lambda text: restorer.edits([text])[0])
    with replacing(target) as partial:
        partial.write_bytes(data)
    restorer.report()


def _restored(source: Source, key: Key) -> str:
    """In CSV and JSON, the names are quoted as they need to be."""
    kind = detect(source)
    if kind.binary:
        raise source.error(None, f"names go back into text or Word, not {kind.name}. Save it so.")
    restorer, text = Restorer(key), whole_text(source)
    cells: list[Cell] = []
    if source.suffix in (".csv", ".tsv"):
        cells = list(csv_cells(source, text))
    elif kind.bare == "json":
        with suppress(ValueError, IndexError):  # then it only begins like JSON
            cells = list(json_cells(text, source.name))
    text = _in_cells(text, cells, restorer) if cells else restorer.restore(text)
    restorer.report()
    return text


def _in_cells(text: str, cells: list[Cell], restorer: Restorer) -> str:
    def passage(cell: Cell) -> object:  # a key of JSON is one, however often it stands
        return cell.text if cell.role == "heading" and cell.parent is not None else cell.start

    texts = {passage(cell): cell.text for cell in cells}
    edits = dict(zip(texts, restorer.edits(list(texts.values())), strict=True))
    changed = ((cell, own) for cell in cells if (own := edits[passage(cell)]))
    return apply(text, ((c.start, c.end, c.spell(apply(c.text, own))) for c, own in changed))
