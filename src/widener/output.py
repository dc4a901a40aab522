"""`write`: documents to a file in the format that its name or the caller gives."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TextIO

from widener.document import Document
from widener.errors import InputError, UsageError, check_choice, printable, require, warn
from widener.files.atomic import check_output, replacing, text_output
from widener.formats.format import Format
from widener.formats.registry import FORMATS
from widener.reports.page import write_page
from widener.reports.terminal import write_terminal
from widener.segment import Lines, Segmenter
from widener.tags import SCHEMES, Scheme

_REPORTS = (
    Format("html", (".html", ".htm"), write=write_page, holds=("nested", "partial")),
    Format("terminal", write=write_terminal, holds=("partial",)),
)
WRITERS = {one.name: one for one in (*FORMATS, *_REPORTS) if one.write}

if TYPE_CHECKING:
    OutputFormat = str
else:
    OutputFormat = Literal[tuple(WRITERS)]


def output_format(
    path: Path | None, format: OutputFormat | None, inputs: Iterable[Path | None] = ()
) -> OutputFormat:
    """The format to write, once it is known that the writing can go ahead."""
    check_choice("--to", format or "jsonl", WRITERS)
    check_output(path, inputs, folder=WRITERS[format or "jsonl"].target == "folder")
    chosen = WRITERS[format or "jsonl"] if format or path is None else _by_name(path)
    if path is None and (chosen.binary or chosen.target == "folder"):
        raise UsageError(f"{chosen.name} cannot go to standard output. Name the output with -o.")
    if chosen.extra:
        require(*chosen.extra, f"--to {chosen.name}")
    return chosen.name


def _by_name(path: Path) -> Format:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for one in WRITERS.values():
        if suffix in one.extensions and one.target == "file":
            return one
    raise UsageError(f"The name {path} does not say which format to write. Choose one with --to.")


def write(
    documents: Iterable[Document],
    path: str | os.PathLike[str],
    *,
    format: OutputFormat | None = None,
    scheme: Scheme = "iob2",
    language: str = "en",
    lines: Lines = "prose",
    fields: Sequence[str] | None = None,
) -> None:
    """Write documents to a file, which is replaced only once it is complete.

    Args:
        documents: The documents, which are written as they come.
        path: The file, or `"-"` for standard output.
        format: The format. By default it follows from the file's extension.
        scheme: The tag scheme, for formats that have tags.
        language, lines: How raw text is split into sentences, as for `Tagger`.
        fields: The keys of `meta` that CSV repeats on each entity's row. The default is all of
            them.
    """
    check_choice("--scheme", scheme, SCHEMES)
    target = None if path == "-" else Path(path)
    chosen = WRITERS[output_format(target, format)]
    assert chosen.write
    options = {"scheme": scheme, "segmenter": Segmenter(language, lines), "fields": fields}
    if fields is not None and "fields" not in chosen.takes:
        raise UsageError(f"--fields chooses the columns of CSV, and the output is {chosen.name}.")
    documents = _not_from(target, [documents] if isinstance(documents, Document) else documents)
    try:
        with _opened(target, chosen) as opened:
            chosen.write(
                _noting_losses(documents, chosen),
                opened,
                **{name: options[name] for name in chosen.takes},
            )
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise InputError(
            f"A text holds {half}, half of a character, which only JSON can store. Use --to jsonl."
        ) from None


@contextmanager
def _opened(path: Path | None, format: Format) -> Iterator[Any]:
    if path and format.target == "folder":
        with replacing(path) as folder:
            folder.mkdir()
            yield folder
    elif path and format.binary:
        with replacing(path) as partial, partial.open("wb") as binary:
            yield binary
    else:
        with text_output(path, format.encoding if path else "utf-8") as file:
            yield _Harmless(file) if file.isatty() and format in FORMATS else file


class _Harmless:
    """A terminal that a text cannot steer. The reports see to that themselves."""

    def __init__(self, file: TextIO) -> None:
        self._file, self.flush = file, file.flush

    def write(self, text: str) -> None:
        self._file.write(printable(text))


def _noting_losses(documents: Iterable[Document], format: Format) -> Iterator[Document]:
    n_nested = n_partial = 0
    for document in documents:
        n_nested += len(document.nested)
        n_partial += document.partial
        yield document
    if n_nested and "nested" not in format.holds:
        warn(f"nested spans left out, as {format.name} cannot hold them: {n_nested}.")
    if n_partial and "partial" not in format.holds:
        warn(
            f"partly annotated documents that will pass for complete in {format.name}: "
            f"{n_partial}. JSON Lines keeps the difference."
        )


def _not_from(target: Path | None, documents: Iterable[Document]) -> Iterator[Document]:
    checked = None
    for document in documents:
        if target and target.is_file() and document.source and document.source != checked:
            check_output(target, [Path(document.source)])
            checked = document.source
        yield document
