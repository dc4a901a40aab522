"""The names put back into a text that holds their stand-ins."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from widener.errors import UsageError, quote, warn
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import Corpus
from widener.formats.records.table import Table
from widener.formats.registry import detect
from widener.redaction.cells import csv_cells, json_cells
from widener.redaction.key import Key
from widener.redaction.streams import write_text
from widener.redaction.targets import Inputs
from widener.redaction.writers import Edit, apply


def restore(text: str, key: str | os.PathLike[str]) -> str:
    """The text with each stand-in that the key knows replaced by the fullest spelling masked."""
    restorer = _Restorer(Key.load(key))
    restored = restorer.restore(text)
    restorer.report()
    return restored


def restore_file(input: str, output: str, key: Path, encoding: str) -> None:
    """`input` and `output` are files, or "-"."""
    corpus, target = Corpus([input], ReadOptions(encoding=encoding)), None
    if corpus.folders:
        raise UsageError(f"{input} is a folder. Restore one file at a time.")
    if output != "-":
        Inputs(corpus, [key]).check(target := Path(output), folder=False, key=None)
    for source in corpus.sources():
        write_text(_restored(source, Key.load(key)), source, target)


def _restored(source: Source, key: Key) -> str:
    """In CSV and JSON, the names are quoted as they need to be."""
    kind = detect(source)
    if kind.binary:
        raise source.error(None, f"names go back into text, not {kind.name}. Save it as text.")
    restorer, table = _Restorer(key), Table.of(source)
    text = "".join(line for _, line in source.lines())
    cells = []
    if source.suffix in (".csv", ".tsv"):
        cells = list(csv_cells(text, table.delimiter, table.quoted))
    elif source.suffix in (".json", ".jsonl", ".ndjson") or kind.name == "jsonl":
        with suppress(ValueError, IndexError):  # then it only begins like JSON
            cells = list(json_cells(text))
    restored = ((cell, restorer.restore(cell.text)) for cell in cells)
    edits = [(cell.start, cell.end, cell.spell(new)) for cell, new in restored if new != cell.text]
    text = apply(text, edits) if cells else restorer.restore(text)
    restorer.report()
    return text


class _Restorer:
    def __init__(self, key: Key) -> None:
        self._names = {(entry.label.upper(), entry.number): entry.name for entry in key}
        self._unknown: dict[str, None] = {}
        labels = "|".join(map(re.escape, {entry.label for entry in key} | {"PER", "ORG", "LOC"}))
        # Translators and language models change a stand-in's case, dash and brackets.
        self._pattern = re.compile(
            rf"\\?[\[\u3010\uff3b] ?(?i:({labels}))(?:\\?[-_ \u2010-\u2015] ?| - )(\d{{1,9}}) ?"
            rf"\\?[\]\u3011\uff3d]|(?<![^\W_])({labels})[-\u2010\u2011](\d{{1,9}})(?![^\W_]|-\d)"
        )

    def restore(self, text: str) -> str:
        return apply(text, self._edits(text))

    def _edits(self, text: str) -> Iterator[Edit]:
        for found in self._pattern.finditer(text):
            label, number = filter(None, found.groups())
            if name := self._names.get((label.upper(), int(number))):
                yield *found.span(), name
            else:
                self._unknown[found[0]] = None

    def report(self) -> None:
        if self._unknown:
            warn(f"the key has no name for {quote(list(self._unknown), 200)}, so they stay.")
