"""Every format. `--from`, `--to`, folders and the tables of docs/formats.md follow from this."""

import re
from typing import TYPE_CHECKING, Literal

from widener.documents import text
from widener.errors import check_choice
from widener.files.source import Source
from widener.formats.columns import conll, conllu, iob, webanno
from widener.formats.documents import FORMATS as DOCUMENTS
from widener.formats.format import Format
from widener.formats.records import (
    brat,
    dialects,
    docbin,
    doccano,
    entity_table,
    jsonl,
    label_studio,
    parquet,
    prodigy,
    spreadsheet,
)

# Of those that have an extension, or that recognise a file, the first takes it.
FORMATS = (
    *DOCUMENTS,
    Format(
        "parquet",
        (".parquet",),
        read=parquet.read_parquet,
        write=parquet.write_parquet,
        holds=("nested", "partial"),
        binary=True,
        extra=("pyarrow", "parquet"),
    ),
    Format(
        "spacy",
        (".spacy",),
        read=docbin.read_docbin,
        write=docbin.write_docbin,
        takes=("segmenter",),
        holds=("nested", "partial"),
        binary=True,
        extra=("spacy", "spacy"),
    ),
    Format(
        "brat",
        (".ann",),
        brat.has_annotations,
        brat.read_brat,
        brat.write_brat,
        holds=("nested",),
        target="folder",
        kind="brat",
    ),
    Format(
        "jsonl",
        (".jsonl", ".ndjson"),
        dialects.looks_like_json,
        dialects.read_json,
        jsonl.write_jsonl,
        holds=("nested", "partial"),
        bare="json",
    ),
    Format("json", (".json",), read=dialects.read_json, bare="json"),
    Format("doccano", read=dialects.read_json, write=doccano.write_doccano, holds=("nested",)),
    Format(
        "prodigy",
        read=dialects.read_json,
        write=prodigy.write_prodigy,
        takes=("segmenter",),
        holds=("nested", "partial"),
    ),
    Format(
        "label-studio",
        (".json",),
        read=dialects.read_json,
        write=label_studio.write_label_studio,
        holds=("nested",),
    ),
    Format("webanno", (), webanno.looks_like_webanno, webanno.read_webanno),
    Format("iob", (), iob.looks_like_iob, iob.read_iob),
    Format("conllu", (".conllu",), conllu.looks_like_conllu, conllu.read_conllu, loose=True),
    Format(
        "csv",
        (".csv",),
        spreadsheet.looks_like_csv,
        spreadsheet.read_csv,
        entity_table.write_csv,
        takes=("fields",),
        holds=("nested", "partial"),
        loose=True,
        bare="csv",
        encoding="utf-8-sig",  # without the mark, Excel reads it in a legacy encoding
    ),
    Format(
        "conll",
        conll.EXTENSIONS,
        conll.looks_like_conll,
        conll.read_conll,
        conll.write_conll,
        takes=("scheme", "segmenter"),
        loose=True,
    ),
    Format("text", (".txt",), read=text.read_text, loose=True, kind="text"),
)
READERS = {one.name: one for one in FORMATS if one.read}

if TYPE_CHECKING:
    InputFormat = str
else:
    InputFormat = Literal[tuple(READERS)]

_MAX_DEPTH = 10  # of attachments inside attachments
_NOT_TEXT = re.compile(
    r"\.(gif|bmp|webp|heic|ico|mp[34]|wav|mov|tar|tgz|7z|rar|db|bin|exe|p7s|conf)"
)


def by_extension(suffix: str) -> Format | None:
    return next((one for one in READERS.values() if suffix in one.extensions), None)


def is_unread(suffix: str) -> bool:
    """Whether files with this extension hold no text that widener can reach."""
    return bool(_NOT_TEXT.fullmatch(suffix)) and not by_extension(suffix)


def detect(source: Source) -> Format:
    options, named = source.options, by_extension(source.suffix)
    if source.depth > _MAX_DEPTH:
        raise source.error(None, f"attached deeper than the limit of {_MAX_DEPTH}. Save it apart.")
    if options.format:
        check_choice("--from", options.format, READERS)
        return READERS[options.format]
    if named and not named.loose:
        return named
    if is_unread(source.suffix):
        raise source.error(
            None, f"widener does not read {source.suffix} files. Save it as plain text or CSV."
        )
    if found := next((f for f in READERS.values() if f.recognise and f.recognise(source)), None):
        return found
    if named and named.name != "text":
        return named
    return READERS["conll" if options.word_column or options.tag_column else "text"]
