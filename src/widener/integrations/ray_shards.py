"""The runner behind `--ray`. Only the driver uses files, so a cluster needs no shared disk."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from widener.document import Document
from widener.engine import Progress
from widener.errors import WidenerError
from widener.integrations.ray_session import connected, failure
from widener.models.running.encoder import until_error
from widener.shards import Shard
from widener.tagger import Tagger, TagOptions

_TASK_CHARACTERS = 20_000  # seconds of work for a core, so that workers finish together
_ATTEMPTS = 4  # at a task whose worker dies


class _Task(NamedTuple):
    shard: int
    part: int
    n_parts: int
    documents: list[Document]


def tag_on_ray(
    shards: Iterator[Shard],
    options: TagOptions,
    progress: Progress,
    address: str | None = None,
    *,
    threshold: float | None = None,
) -> Iterator[Shard]:
    errors: list[Exception] = []
    tasks = _tasks(until_error(shards, errors))
    parts: dict[int, dict[int, list[Document]]] = defaultdict(dict)
    if first := list(islice(tasks, 1)):  # a job that is done starts no Ray
        options = options.portable()
        if not address and options.device == "cpu":
            Tagger.of(options)  # a slip in the options shows at once, and in one line
        with connected(address) as ray:
            for task, tagged in _results(ray, chain(first, tasks), options, threshold):
                progress(sum(len(document.text) for document in tagged))
                parts[task.shard][task.part] = tagged
                if len(parts[task.shard]) == task.n_parts:
                    own = parts.pop(task.shard)
                    yield task.shard, [document for i in sorted(own) for document in own[i]]
    if errors:
        raise errors[0]


def _tasks(shards: Iterator[Shard]) -> Iterator[_Task]:
    for number, documents in shards:
        parts, total = defaultdict(list), 0
        for document in documents:
            parts[total // _TASK_CHARACTERS].append(document)
            total += len(document.text) + 1
        yield from (_Task(number, i, len(parts), part) for i, part in parts.items())


def _results(
    ray: Any, tasks: Iterator[_Task], options: TagOptions, threshold: float | None
) -> Iterator[tuple[_Task, list[Document]]]:
    on_gpu, threads = options.device.startswith("cuda"), options.threads or 1
    resources = ray.cluster_resources()
    n_workers = int(resources.get("GPU", 0) if on_gpu else resources.get("CPU", 0) // threads)
    if not n_workers:
        raise WidenerError(
            f"The cluster has no {'GPU' if on_gpu else f'{threads} CPUs'}. "
            "Check --device and --threads."
        )
    shared = ray.put(replace(options, threads=threads, device="cuda" if on_gpu else options.device))
    # Retries are counted here, since Ray's own have no end where memory runs out.
    remote = ray.remote(num_cpus=threads, num_gpus=int(on_gpu), max_retries=0, max_calls=0)(_tag)
    running: dict[Any, tuple[_Task, int]] = {}

    def submit(task: _Task, attempt: int) -> None:
        running[remote.remote([shared], task.documents, threshold)] = task, attempt

    while True:
        for task in islice(tasks, 2 * n_workers - len(running)):
            submit(task, 1)
        if not running:
            return
        (ready,), _ = ray.wait(list(running))
        task, attempt = running.pop(ready)
        try:
            yield task, ray.get(ready)
        except ray.exceptions.RayTaskError as error:
            raise failure(error) from error
        except ray.exceptions.RayError as error:
            if attempt == _ATTEMPTS:
                raise WidenerError(
                    f"{task.documents[0].place}: a Ray worker died {attempt} times on the "
                    "documents that start here. Check its memory, or go on without --ray."
                ) from error
            submit(task, attempt + 1)


def _tag(options: list[Any], documents: list[Document], threshold: float | None) -> list[Document]:
    """`options` is a reference, in a list so that Ray does not fetch it for every task."""
    return list(_tagger(*options).tag_many(documents, threshold=threshold))


@lru_cache(maxsize=1)  # a worker keeps its model from task to task
def _tagger(options: Any) -> Tagger:
    import ray

    return Tagger.of(ray.get(options))
