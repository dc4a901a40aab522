"""Masked texts without their files: one text, or a record for each document."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from widener.case import reading_back
from widener.case.originals import Original
from widener.case.records import masked_records, texts_of
from widener.documents.edits import apply
from widener.errors import UsageError, printable
from widener.files.atomic import text_output
from widener.files.source import Source
from widener.formats.registry import by_extension, detect, is_unread
from widener.redaction.plan import Plan

Stream = Literal["text", "jsonl", "json"]


def stream_for(output: Path | None, originals: Sequence[Original]) -> Stream | None:
    """What a file of this name, or standard output, is to hold. None is a copy of the input."""
    kind = originals[0].kind if len(originals) == 1 else None
    suffix = Path(output.name.lower().removesuffix(".gz")).suffix if output else ""
    named = by_extension(suffix)
    if kind in ("text", "brat") and (not named or named.name == "text") and not is_unread(suffix):
        return None if output and kind == "text" else "text"
    if not named and not is_unread(suffix):
        return "jsonl"
    if named and kind and (named.name == kind or originals[0].name.lower().endswith(suffix)):
        if named.name not in ("parquet", "spacy", "brat"):
            return None
    elif named and (named.name, kind) == ("conll", "csv"):  # .tsv
        return None
    if named and named.name in ("json", "jsonl"):
        return "json" if named.name == "json" else "jsonl"
    if kind and suffix == ".txt":
        return "text"
    what = f"{kind} input" if kind else "several files"
    raise UsageError(
        f"{output}: a masked file keeps its kind, and {what} cannot become one {suffix} file. "
        f"Give -o a folder{', a .txt file' * bool(kind)} or a .jsonl file."
    )


def write_stream(
    stream: Stream, originals: Sequence[Original], plan: Plan, output: Path | None
) -> None:
    documents = [document for original in originals for document in original.documents]
    if stream == "text":
        with originals[0].open() as source:
            plain = detect(source).name in ("text", "brat") and source.head
            write_text("\n\n".join(map(plan.masked, documents)), source if plain else None, output)
        return

    edited = ((document, plan.edits(document)) for document in documents)
    records = masked_records(edited, lambda text: apply(text, plan.find(text)), stream == "json")
    if output and documents:
        reading_back.check(str(output), documents, plan, texts_of(records.encode()))
    write_text(records, None, output)


def write_text(text: str, like: Source | None, output: Path | None) -> None:
    """In the encoding of a source that has been read, or else in UTF-8."""
    with text_output(output, like.encoding if like else "utf-8") as file:
        mark = "\ufeff" if like and like.has_bom else ""
        file.write(printable(text) if file.isatty() else mark + text)
