"""`write`: documents to a file in the format that its name or the caller gives."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from widener.document import Document
from widener.errors import InputError, UsageError, check_choice, require
from widener.files.atomic import check_output, replacing, text_output
from widener.formats.format import Format
from widener.formats.registry import FORMATS
from widener.reports.page import write_page
from widener.reports.terminal import write_terminal
from widener.segment import Lines, Segmenter
from widener.tags import SCHEMES, Scheme

_REPORTS = (
    Format("html", (".html", ".htm"), write=write_page),
    Format("terminal", write=write_terminal),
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
) -> None:
    """Write to a file, which is replaced only once it is complete, or to "-" (standard output).

    `scheme`, `language` and `lines` are for column files, which need words and tags.
    """
    check_choice("--scheme", scheme, SCHEMES)
    target = None if path == "-" else Path(path)
    chosen = WRITERS[output_format(target, format)]
    assert chosen.write
    options = {"scheme": scheme, "segmenter": Segmenter(language, lines)}
    documents = _not_from(target, [documents] if isinstance(documents, Document) else documents)
    try:
        with _opened(target, chosen) as opened:
            chosen.write(documents, opened, **{name: options[name] for name in chosen.takes})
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
            yield file


def _not_from(target: Path | None, documents: Iterable[Document]) -> Iterator[Document]:
    checked = None
    for document in documents:
        if target and target.is_file() and document.source and document.source != checked:
            check_output(target, [Path(document.source)])
            checked = document.source
        yield document
