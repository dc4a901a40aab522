"""Ray Data: a callable for `Dataset.map_batches`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from widener.formats.records.jsonl import entity_record
from widener.formats.records.parquet import entities_type
from widener.options import keep_documents_apart
from widener.tagger import Tagger

__all__ = ["TagBatch"]


class TagBatch:
    """For `Dataset.map_batches`: adds a column `entities`. Other options go to `Tagger`."""

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        text_field: str = "text",
        threads: int = 1,
        **options: Any,
    ) -> None:
        keep_documents_apart(options.get("wrap"), "Ray")
        self._tagger, self._text_field = Tagger(model, threads=threads, **options), text_field

    def __call__(self, batch: Any) -> Any:
        import pandas
        import pyarrow

        column = batch[self._text_field]
        is_table = isinstance(batch, pyarrow.Table)
        texts = column.to_pylist() if is_table else list(column)
        # A missing text gets no list, where an empty one gets [].
        missing = [pandas.isna(text) is True for text in texts]
        tagged = self._tagger.tag_many(
            "" if absent else text for text, absent in zip(texts, missing, strict=True)
        )
        entities = [
            None if absent else [entity_record(entity) for entity in document.entities or ()]
            for document, absent in zip(tagged, missing, strict=True)
        ]
        if not is_table and not _in_a_worker():
            own = np.fromiter(entities, object, len(entities))
            return {name: np.asarray(batch[name]) for name in batch} | {"entities": own}
        # Only Arrow can state the column's type, which a batch with no entities does not show.
        table = batch if is_table else _as_table(batch)
        rest = table.drop_columns([name for name in table.column_names if name == "entities"])
        return rest.append_column("entities", pyarrow.array(entities, entities_type()))


def _in_a_worker() -> bool:
    ray = sys.modules.get("ray")
    return bool(
        ray and ray.is_initialized() and ray.get_runtime_context().worker.mode == ray.WORKER_MODE
    )


def _as_table(batch: Any) -> Any:
    from ray.data.block import BlockAccessor

    return BlockAccessor.for_block(BlockAccessor.batch_to_block(batch)).to_arrow()
