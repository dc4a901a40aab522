"""`read`: paths to files, each file to its format's reader."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from widener.document import Document
from widener.documents.text import line_documents
from widener.errors import InputError, check_choice, warn_unread
from widener.files.findings import Facts, Findings, Note
from widener.files.options import Offsets, ReadOptions
from widener.files.source import Source, path_name
from widener.formats.documents import FORMATS as DOCUMENTS
from widener.formats.folders import listing
from widener.formats.records import doccano
from widener.formats.registry import READERS, InputFormat, by_extension, detect, is_unread
from widener.segment import Lines


def read(
    *paths: str | os.PathLike[str],
    format: InputFormat | None = None,
    encoding: str | None = None,
    lines: Lines = "prose",
    word_column: int | str | None = None,
    tag_column: int | str | None = None,
    tag_names: Sequence[str] | None = None,
    text_field: str | None = None,
    offsets: Offsets = "auto",
) -> Iterator[Document]:
    """Read the documents in files, lazily.

    A folder's file that cannot be read gives an `UnreadWarning`, and the others are still read.

    Args:
        paths: Files, folders, or `"-"` for standard input.
        format: The files' format. By default each file's is detected.
        encoding: The files' encoding. By default UTF-8, UTF-16 and Windows-1252 are told apart.
        lines: With `"document"`, each line of a text is a document of its own.
        word_column, tag_column: In a file with a word to a row, the columns of the words and of the
            tags. Give a name, or a number from 1.
        tag_names: The names of numbered tags, in order.
        text_field: The column or field that holds a record's text. The default is `text`.
        offsets: What the offsets of a file of spans count, where that cannot be told from the file.
    """
    names = tuple(tag_names) if tag_names else None
    options = ReadOptions(
        format, encoding, lines, word_column, tag_column, names, text_field, offsets
    )
    return iter(Corpus(paths, options))


class Corpus:
    def __init__(
        self,
        paths: Sequence[str | os.PathLike[str]],
        options: ReadOptions,
        but: Collection[Path] = (),
    ) -> None:
        """`but` has the real paths of files that are no input, though a folder holds them."""
        check_choice("--from", options.format or "text", READERS)
        self.given, self.options, self._but = paths, options, but
        self.files: list[Path | None] = []  # None is standard input
        self.passed_over: list[Path] = []  # pictures and the like, in folders
        self.folders: list[Path] = []
        self.source: Source | None = None  # the one being read
        self._named: set[Path | None] = set()  # the files that were given one by one
        self._members: dict[Path | None, list[Path]] = {}  # see doccano.member_files
        self._n_read = self._n_failed = 0
        for path in paths:
            self._add(None if path == "-" else Path(path))

    def _add(self, path: Path | None) -> None:
        if path and not os.path.exists(path):  # noqa: PTH110  # Path.exists raises if the name is too long
            raise InputError(f"{path}: no such file or folder. Check the path.")
        if path and path.is_dir():
            files, passed_over = listing(path, self._but)
            self.files += files
            self.passed_over += passed_over
            self.folders.append(path)
            self._members.update(doccano.member_files(files, self.options))
        else:
            self.files.append(path)
            self._named.add(path)

    @property
    def size(self) -> int | None:
        """In bytes, if `n_read` will come to about as much."""
        size = 0
        for file in self.files:
            if not file or not file.is_file() or file.suffix == ".gz":
                return None
            if (named := by_extension(file.suffix.lower())) and named.binary:
                return None
            size += file.stat().st_size
        return size

    @property
    def n_read(self) -> int:
        return self._n_read + (self.source.n_read if self.source else 0)

    def sources(self) -> Iterator[Source]:
        self._n_failed = 0
        for file in self.files:
            self._n_read = self.n_read
            with Source(file, self.options) as self.source:
                yield self.source

    @contextmanager
    def forgiving(self, source: Source) -> Iterator[None]:
        """Name a file that cannot be read and go on, if it is a folder's or a document of many."""
        try:
            yield
        except InputError as error:
            self._n_failed += 1
            alone = source.path in self._named and by_extension(source.suffix) not in DOCUMENTS
            if alone or self._n_failed == len(self.files):
                raise
            warn_unread(f"{error} The file is passed over from there.")

    def __iter__(self) -> Iterator[Document]:
        for source in self.sources():
            with self.forgiving(source):
                yield from self.documents(source)

    def whole(self) -> Iterator[Document]:
        """The documents, for work that would be wrong without some: a bad file stops it."""
        for source in self.sources():
            yield from self.documents(source)

    def documents(self, source: Source, findings: Findings | None = None) -> Iterator[Document]:
        findings = findings or Findings()
        return _documents(self.items(source, findings), findings)

    def items(
        self, source: Source, findings: Findings | None = None
    ) -> Iterator[Document | InputError]:
        """As `items` gives, but the first of a project's member files stands for them all."""
        members = self._members.get(source.path)
        if not members:
            yield from items(source, findings)
        elif source.path == members[0]:
            yield from doccano.merged(_of_files(members, self.options, findings))
        elif findings:
            findings.facts["merged_into"] = path_name(members[0])


def _of_files(
    files: list[Path], options: ReadOptions, findings: Findings | None
) -> Iterator[Document | InputError]:
    for i, file in enumerate(files):
        with Source(file, options) as source:
            yield from items(source, None if i else findings)


def documents(source: Source, findings: Findings | None = None) -> Iterator[Document]:
    findings = findings or Findings()
    return _documents(items(source, findings), findings)


def _documents(found: Iterator[Document | InputError], findings: Findings) -> Iterator[Document]:
    for item in found:
        if isinstance(item, Document):
            yield item
        elif READERS[findings.facts["format"]] in DOCUMENTS:  # one attachment or message of many
            warn_unread(str(item))
        else:
            raise item


def items(source: Source, findings: Findings | None = None) -> Iterator[Document | InputError]:
    """A file's documents, with an error in place of each part that is bad by itself."""
    findings = findings or Findings()
    yield from _items(source, findings)
    findings.report()


def _items(source: Source, findings: Findings) -> Iterator[Document | InputError]:
    found = detect(source)
    assert found.read
    findings.facts.setdefault("format", found.name)
    for item in found.read(source):
        if isinstance(item, Document) and source.options.lines == "document":
            yield from [item] if found.name == "text" else line_documents(source, item)
        elif isinstance(item, Document | InputError):
            yield item
        elif isinstance(item, Source):
            yield from _attached(item, findings)
        elif not (source.depth and isinstance(item, Facts)):
            findings.add(item)


def _attached(source: Source, findings: Findings) -> Iterator[Document | InputError]:
    if is_unread(source.suffix):
        findings.add(Note("attachments passed over, as they are not text", source.name))
    else:
        try:
            with source:
                yield from _items(source, findings)
        except InputError as error:
            yield error


def last_two(path: str, options: ReadOptions) -> tuple[list[Document], list[Document]]:
    """The gold and predicted documents of a file in conlleval's form."""
    with Source(None if path == "-" else Path(path), options) as whole:
        data = whole.binary().read()  # standard input cannot be opened twice
    options = replace(options, format="conll", word_column=options.word_column or 1)
    name = whole.name.removesuffix(".gz")
    gold, predicted = (
        list(documents(Source(None, replace(options, tag_column=column), name=name, data=data)))
        for column in (-2, -1)
    )
    return gold, predicted
