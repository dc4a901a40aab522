"""`write`: documents to a file in the format that its name or the caller gives."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_args

from widener.document import Document
from widener.errors import InputError, UsageError, check_choice, require
from widener.files.atomic import check_output, replacing, text_output
from widener.formats.columns.conll import write_conll
from widener.formats.options import OutputFormat
from widener.formats.records.brat import write_brat
from widener.formats.records.jsonl import write_jsonl
from widener.formats.records.label_studio import write_label_studio
from widener.formats.records.parquet import write_parquet
from widener.formats.records.spreadsheet import write_csv
from widener.reports.page import write_page
from widener.reports.terminal import write_terminal
from widener.segment import Lines, Segmenter
from widener.tags import SCHEMES, Scheme

_SUFFIXES: dict[str, OutputFormat] = {
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".conll", ".tsv", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".json": "label-studio",
    ".parquet": "parquet",
    ".csv": "csv",
}
_WRITERS = {
    "jsonl": write_jsonl,
    "label-studio": write_label_studio,
    "csv": write_csv,
    "html": write_page,
    "terminal": write_terminal,
}


def output_format(
    path: Path | None, format: OutputFormat | None, inputs: Iterable[Path | None] = ()
) -> OutputFormat:
    """The format to write, once it is known that the writing can go ahead."""
    check_output(path, inputs, folder=format == "brat")
    format = format or (
        "jsonl"
        if path is None
        else _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    )
    if format is None:
        raise UsageError(
            f"The name {path} does not say which format to write. Choose one with --to."
        )
    check_choice("--to", format, get_args(OutputFormat))
    if path is None and format in ("brat", "parquet"):
        raise UsageError(f"{format} cannot go to standard output. Name the output with -o.")
    if format == "parquet":
        require("pyarrow", "parquet", "Writing Parquet")
    return format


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
    format = output_format(target, format)
    documents = _not_from(target, [documents] if isinstance(documents, Document) else documents)
    try:
        if target and format == "brat":
            with replacing(target) as folder:
                folder.mkdir()
                write_brat(documents, folder)
        elif target and format == "parquet":
            with replacing(target) as partial, partial.open("wb") as binary:
                write_parquet(documents, binary)
        else:
            # Without the mark, Excel reads CSV in a legacy encoding.
            with text_output(
                target, "utf-8-sig" if target and format == "csv" else "utf-8"
            ) as file:
                if format == "conll":
                    write_conll(documents, file, scheme, Segmenter(language, lines))
                else:
                    _WRITERS[format](documents, file)
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise InputError(
            f"A text holds {half}, half of a character, which only JSON can store. Use --to jsonl."
        ) from None


def _not_from(target: Path | None, documents: Iterable[Document]) -> Iterator[Document]:
    checked = None
    for document in documents:
        if target and target.is_file() and document.source and document.source != checked:
            check_output(target, [Path(document.source)])
            checked = document.source
        yield document
