"""`read`: paths to files, each file to its format's reader."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from widener.document import Document
from widener.errors import InputError, warn
from widener.files.json_values import from_json, json_values, opening
from widener.files.source import Source
from widener.formats.columns.conll import looks_like_conll, read_conll
from widener.formats.columns.conllu import looks_like_conllu, read_conllu
from widener.formats.documents.text import line_documents, read_text
from widener.formats.options import InputFormat, Offsets, ReadOptions
from widener.formats.records.brat import partner, read_brat
from widener.formats.records.dialects import read_records
from widener.formats.records.docbin import read_docbin
from widener.formats.records.parquet import read_parquet
from widener.formats.records.spreadsheet import looks_like_csv, read_csv
from widener.segment import Lines


def _read_json(source: Source) -> Iterator[Document | InputError]:
    return read_records(source, json_values(source))


_READERS: dict[InputFormat, Callable[[Source], Iterator[Document | InputError]]] = {
    "text": read_text,
    "conll": read_conll,
    "conllu": read_conllu,
    "csv": read_csv,
    "json": _read_json,
    "jsonl": _read_json,
    "brat": read_brat,
    "parquet": read_parquet,
    "spacy": read_docbin,
}
_SUFFIXES: dict[str, InputFormat] = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".ann": "brat",
    ".parquet": "parquet",
    ".spacy": "spacy",
}
JOB_FILE = ".widener-job.json"  # marks a folder of shards
_COLUMN_SUFFIXES = (".conll", ".conllu", ".iob", ".iob2", ".bio", ".tsv")
_NOT_TEXT = re.compile(
    r"\.(pdf|docx?|odt|rtf|xlsx?|ods|pptx?|png|jpe?g|gif|tiff?|zip|tar|db|bin|conf)"
)


def read(
    *paths: str | os.PathLike[str],
    format: InputFormat | None = None,
    encoding: str = "utf-8-sig",
    lines: Lines = "prose",
    word_column: int | str | None = None,
    tag_column: int | str | None = None,
    tag_names: Sequence[str] | None = None,
    text_field: str | None = None,
    offsets: Offsets = "auto",
) -> Iterator[Document]:
    """The documents in files, folders or "-" (standard input), lazily. See docs/formats.md."""
    names = tuple(tag_names) if tag_names else None
    options = ReadOptions(
        format, encoding, lines, word_column, tag_column, names, text_field, offsets
    )
    return iter(Corpus(paths, options))


class Corpus:
    def __init__(self, paths: Sequence[str | os.PathLike[str]], options: ReadOptions) -> None:
        self.options = options
        self.files = [file for path in paths for file in _files(path)]
        self.source: Source | None = None  # the one being read
        self._n_read = 0

    @property
    def size(self) -> int | None:
        """In bytes, if `n_read` will come to about as much."""
        plain = [
            f
            for f in self.files
            if f and f.is_file() and f.suffix not in (".gz", ".parquet", ".spacy")
        ]
        return sum(file.stat().st_size for file in plain) if len(plain) == len(self.files) else None

    @property
    def n_read(self) -> int:
        return self._n_read + (self.source.n_read if self.source else 0)

    def sources(self) -> Iterator[Source]:
        for file in self.files:
            self._n_read = self.n_read
            self.source = Source(file, self.options)
            yield self.source

    def __iter__(self) -> Iterator[Document]:
        for source in self.sources():
            yield from documents(source)


def documents(source: Source) -> Iterator[Document]:
    for item in items(source):
        if isinstance(item, InputError):
            raise item
        yield item


def items(source: Source) -> Iterator[Document | InputError]:
    """A file's documents, with an error in place of each record that is bad by itself."""
    source.facts["format"] = found = detect(source)
    for item in _READERS[found](source):
        if source.options.lines == "document" and found != "text" and isinstance(item, Document):
            yield from line_documents(source, item)
        else:
            yield item
    source.report()


def last_two(path: str, options: ReadOptions) -> tuple[list[Document], list[Document]]:
    """The gold and predicted documents of a file in conlleval's form."""
    file = None if path == "-" else Path(path)
    lines = [line for _, line in Source(file, options).lines()]
    sides = []
    for column in (-2, -1):
        source = Source(
            file,
            replace(
                options, format="conll", word_column=options.word_column or 1, tag_column=column
            ),
        )
        source.replay(lines)
        sides.append(list(documents(source)))
    return sides[0], sides[1]


def detect(source: Source) -> InputFormat:
    options, suffix = source.options, source.suffix
    if options.format:
        return options.format
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    if _NOT_TEXT.fullmatch(suffix):
        raise source.error(
            None, f"widener does not read {suffix} files. Save it as plain text or CSV."
        )
    if suffix == ".txt" and source.path and partner(source.path, ".ann").exists():
        return "brat"
    if opening(source).startswith(('{"', '[{"')) and not looks_like_conll(source):
        return "jsonl"
    if looks_like_conllu(source):
        return "conllu"
    if looks_like_csv(source):
        return "csv"
    if looks_like_conll(source):
        return "conll"
    if suffix == ".csv" or (suffix == ".tsv" and _has_phrases(source)):
        return "csv"
    return (
        "conll"
        if suffix in _COLUMN_SUFFIXES or options.word_column or options.tag_column
        else "text"
    )


def _has_phrases(source: Source) -> bool:
    return any(
        cell.count(" ") > 2
        for line in source.head
        if line[0] != "#"
        for cell in line.strip().split("\t")
    )


def _files(path: str | os.PathLike[str]) -> list[Path | None]:
    if path == "-":
        return [None]
    root = Path(path)
    if not root.exists():
        raise InputError(f"{root}: no such file or folder. Check the path.")
    if not root.is_dir():
        return [root]
    if (root / JOB_FILE).is_file():
        if not from_json((root / JOB_FILE).read_text("utf-8"))["finished"]:
            warn(f"{root}: the job that writes these shards has not finished.")
        return [*sorted(root.glob("shard-*"))]
    files: list[Path | None] = []
    passed_over = []
    for folder, subfolders, names in os.walk(root, onerror=_refuse, followlinks=True):
        subfolders[:] = sorted(
            name for name in subfolders if name[0] != "." and not _loops(Path(folder, name))
        )
        for file in (Path(folder, name) for name in sorted(names) if name[0] != "."):
            if _NOT_TEXT.fullmatch(file.suffix.lower()):
                passed_over.append(file)
            elif not (file.name.endswith((".ann", ".ann.gz")) and partner(file, ".txt").exists()):
                files.append(file)
    if passed_over:
        warn(
            f"files passed over, as they are not text: {len(passed_over)} (first {passed_over[0]})."
        )
    if not files:
        raise InputError(f"{root}: the folder has no file to read. Check the path.")
    return files


def _loops(folder: Path) -> bool:
    return folder.is_symlink() and any(
        folder.samefile(above) for above in folder.absolute().parents
    )


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be read ({error.strerror}). Check its permissions.")
