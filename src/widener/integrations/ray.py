"""Ray Data: a callable for `Dataset.map_batches`, and the runner behind `tag --ray`."""

import logging
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from widener.document import Document
from widener.engine import Progress
from widener.errors import WidenerError
from widener.formats.records.jsonl import entity_record
from widener.formats.records.parquet import entities_type
from widener.integrations.ray_session import connected, failure
from widener.models.encoder import until_error
from widener.options import keep_documents_apart
from widener.shards import Shard
from widener.tagger import Tagger, TagOptions

__all__ = ["TagBatch"]

_TASK_CHARACTERS = 20_000  # seconds of work for a core, so that actors finish together
_WAVE_CHARACTERS = 100_000_000  # what the driver holds at once
_RETRIES = 3  # of a task whose actor died; Ray Data's own default is for ever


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
        import pyarrow
        from ray.data.block import BlockAccessor

        column = batch[self._text_field]
        is_table = isinstance(batch, pyarrow.Table)
        texts = column.to_pylist() if is_table else list(column)
        # A missing text comes as None or as NaN, and gets no list, where an empty one gets [].
        missing = [text is None or text != text for text in texts]
        tagged = self._tagger.tag_many(
            "" if absent else text for text, absent in zip(texts, missing, strict=True)
        )
        entities = [
            None if absent else [entity_record(entity) for entity in document.entities or ()]
            for document, absent in zip(tagged, missing, strict=True)
        ]
        # Only Arrow can state the column's type, which a batch with no entities does not show.
        table = (
            batch
            if is_table
            else BlockAccessor.for_block(BlockAccessor.batch_to_block(batch)).to_arrow()
        )
        rest = table.drop_columns([name for name in table.column_names if name == "entities"])
        return rest.append_column("entities", pyarrow.array(entities, entities_type()))


class _TagPickled:
    def __init__(self, options: TagOptions) -> None:
        self._options = options
        self._tagger: Tagger | None = None

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        # Loaded here, where a failure ends the job; in __init__ Ray might retry it without end.
        self._tagger = self._tagger or Tagger.of(self._options)
        tagged = [
            pickle.dumps(list(self._tagger.tag_many(pickle.loads(one))))
            for one in batch["documents"]
        ]
        return batch | {"documents": np.array(tagged, object)}


def tag_on_ray(
    shards: Iterator[Shard], options: TagOptions, progress: Progress, address: str | None = None
) -> Iterator[Shard]:
    """Only the driver reads and writes files, so a cluster needs no shared disk."""
    if not address and options.device == "cpu":
        Tagger.of(options)  # a slip in the options shows at once, and in one line
    errors: list[Exception] = []
    shards = until_error(shards, errors)
    with ExitStack() as stack:
        while tasks := _next_wave(shards):
            ray = stack.enter_context(connected(address))
            wanted = Counter(task["shard"] for task in tasks)
            parts: dict[int, dict[int, list[Document]]] = defaultdict(dict)
            for row in _tagged(ray, tasks, options):
                own = parts[row["shard"]]
                own[row["part"]] = pickle.loads(row["documents"])
                progress(sum(len(document.text) for document in own[row["part"]]))
                if len(own) == wanted[row["shard"]]:
                    del parts[row["shard"]]
                    yield row["shard"], [document for part in sorted(own) for document in own[part]]
    if errors:
        raise errors[0]


def _next_wave(shards: Iterator[Shard]) -> list[dict[str, Any]]:
    tasks: list[dict[str, Any]] = []
    total = 0
    for number, documents in shards:
        parts = defaultdict(list)
        for document in documents:
            parts[total // _TASK_CHARACTERS].append(document)
            total += len(document.text) + 1
        tasks += [
            {"shard": number, "part": i, "documents": pickle.dumps(part)}
            for i, part in parts.items()
        ]
        if total >= _WAVE_CHARACTERS:
            break
    return tasks


def _tagged(ray: Any, tasks: list[dict[str, Any]], options: TagOptions) -> Iterator[dict[str, Any]]:
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    on_gpu, threads = options.device.startswith("cuda"), options.threads or 1
    resources = ray.cluster_resources()
    n_actors = int(resources.get("GPU", 0) if on_gpu else resources.get("CPU", 0) // threads)
    if not n_actors:
        raise WidenerError(
            f"The cluster has no {'GPU' if on_gpu else f'{threads} CPUs'}. "
            "Check --device and --threads."
        )
    dataset = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map_batches(
        _TagPickled,
        fn_constructor_args=[
            replace(options, threads=threads, device="cuda" if on_gpu else options.device)
        ],
        batch_size=None,
        compute=ray.data.ActorPoolStrategy(
            size=min(n_actors, len(tasks)), max_tasks_in_flight_per_actor=2
        ),
        num_cpus=threads,
        num_gpus=int(on_gpu),
        max_task_retries=_RETRIES,
    )
    try:
        yield from dataset.iter_rows()
    except ray.exceptions.RayError as error:
        raise failure(error) from error
