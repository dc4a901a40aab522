"""Parquet: any rows that JSON Lines could hold, and widener's own record."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from widener.document import Document
from widener.errors import InputError, first_line, require
from widener.files.findings import Item
from widener.files.json_values import as_json, to_json
from widener.files.source import Source
from widener.formats.records.dialects import read_records
from widener.formats.records.jsonl import to_record

_BATCH = 256
_BATCH_BYTES = 20_000_000


def parquet_rows(source: Source) -> tuple[Iterator[tuple[None, Any]], dict[str, list[str]]]:
    """The rows, and the names that `datasets` stored for each column of class numbers."""
    require("pyarrow", "parquet", "Reading Parquet")
    import pyarrow
    import pyarrow.parquet

    def damaged(error: Exception) -> InputError:
        return source.error(None, f"not readable as Parquet ({first_line(error)}). Check the file.")

    try:
        file = pyarrow.parquet.ParquetFile(source.binary())
        metadata = file.schema_arrow.metadata or {}
        features = (
            json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
        )
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise damaged(error) from None
    names = {}
    for column, feature in features.items():
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if "names" in feature:
            names[column] = feature["names"]

    # A compressed file may swell, so its own account of its size bounds what is read at once.
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    row_bytes = max(
        (group.total_byte_size // max(group.num_rows, 1) for group in groups), default=0
    )
    source.check_size(row_bytes // 4, None)  # a character takes four bytes at most
    n_rows = min(max(_BATCH_BYTES // max(row_bytes, 1), 1), _BATCH)

    def rows() -> Iterator[tuple[None, Any]]:
        try:
            with file:
                for batch in file.iter_batches(n_rows):
                    for row in as_json(batch.to_pylist()):
                        if b"widener" in metadata:
                            row["meta"] = json.loads(row.get("meta") or "{}")
                        yield None, row
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise damaged(error) from None

    return rows(), names


def read_parquet(source: Source) -> Iterator[Item]:
    return read_records(source, *parquet_rows(source))


def entities_type() -> Any:
    import pyarrow as pa

    whole, text, real = pa.int64(), pa.string(), pa.float64()
    span = {"start": whole, "end": whole, "label": text, "text": text}
    return pa.list_(
        pa.struct(span | {"score": real, "votes": whole, "agreement": real, "found_by": text})
    )


def write_parquet(documents: Iterable[Document], file: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    whole, text = pa.int64(), pa.string()
    columns = {
        "format": whole,
        "id": text,
        "text": pa.large_string(),
        "entities": entities_type(),
        "nested": entities_type(),
        "partial": pa.bool_(),
        "pages": pa.list_(pa.list_(whole)),
        "sentences": pa.list_(pa.list_(pa.list_(whole))),
        "meta": text,  # JSON, as its fields may differ from row to row
    }
    schema = pa.schema(columns, {"widener": "1"})
    rows = (
        to_record(d) | {"id": None if d.id is None else str(d.id), "meta": to_json(dict(d.meta))}
        for d in documents
    )
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, _BATCH)):
            writer.write_table(pa.Table.from_pylist(batch, schema))
