"""Graphs are built once and kept, in WIDENER_CACHE or the user's cache folder."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError

from widener.errors import ModelError, first_line
from widener.models.running.encoder import Input, Task
from widener.models.weights.checkpoint import ADAPTER_CONFIG, Checkpoint, read_json
from widener.options import Precision

_GRAPH_VERSION = 3  # raise it with any change to what graph.py writes
_SAMPLES, _SAMPLE_BYTES = 128, 65536  # what is read of a larger file to know it again
OWN_GRAPHS = "graphs"  # in an exported model's folder


def cache_folder() -> Path:
    return Path(os.environ.get("WIDENER_CACHE") or user_cache_path("widener"))


@contextmanager
def cached_graph(
    checkpoint: Checkpoint, task: Task, precision: Precision, probe: Input, cache: Path
) -> Iterator[Path]:
    """The graph's path, for as long as no other process may build or replace it."""
    if (checkpoint.folder / OWN_GRAPHS).is_dir() and (
        own := own_graph(checkpoint, task, precision)
    ).is_file():
        yield own
        return
    # No inode, and whole seconds: a container image keeps no more of a file than that.
    times = [int(file.stat().st_mtime) for file in checkpoint.weights]
    home = cache / f"{_digest(str(checkpoint.folder.resolve()))}-{task}-{precision}"
    graph = home / _digest([identity(checkpoint), times]) / "model.onnx"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        if graph.exists() and not os.access(cache, os.W_OK):  # as in a read-only image
            yield graph
            return
        with FileLock(home.with_suffix(".lock")):
            if not graph.exists():
                from widener.models.running.graph import write_graph

                shutil.rmtree(home, ignore_errors=True)  # graphs of earlier weights, killed builds
                (home / "building").mkdir(parents=True)
                write_graph(checkpoint, task, precision, probe, home / "building" / graph.name)
                (home / "building").rename(graph.parent)
            yield graph
    except (SafetensorError, KeyError) as error:
        raise ModelError(
            f"{checkpoint.name} is damaged ({first_line(error)}). Copy or download it again."
        ) from error
    except OSError as error:
        raise ModelError(
            f"Cannot keep the model's graph in {cache} ({error.strerror}). "
            "Set WIDENER_CACHE to another folder."
        ) from error


def own_graph(checkpoint: Checkpoint, task: Task, precision: Precision) -> Path:
    name = f"{task}-{precision}-{_digest(identity(checkpoint))}"
    return checkpoint.folder / OWN_GRAPHS / name / "model.onnx"


def identity(checkpoint: Checkpoint) -> list[object]:
    """What tells a model from any other, wherever it lies."""
    files = [*checkpoint.weights, *checkpoint.changes]
    if checkpoint.base:  # whose checksums are checked as the graph is built
        files += filter(Path.is_file, [checkpoint.base.folder / "tokenizer.json"])
    adapter = read_json(checkpoint.folder / ADAPTER_CONFIG)
    return [_GRAPH_VERSION, checkpoint.config, adapter, [_sampled(file) for file in files]]


def _sampled(path: Path) -> tuple[int, str]:
    size, digest = path.stat().st_size, hashlib.sha256()
    with path.open("rb") as file:
        for start in [*range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)), size - _SAMPLE_BYTES]:
            file.seek(max(start, 0))
            digest.update(file.read(_SAMPLE_BYTES))
    return size, digest.hexdigest()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
