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
from widener.models.checkpoint import Checkpoint
from widener.models.encoder import Task
from widener.options import Precision

_GRAPH_VERSION = 1  # raise it with any change to what graph.py writes


def cache_folder() -> Path:
    return Path(os.environ.get("WIDENER_CACHE") or user_cache_path("widener"))


@contextmanager
def cached_graph(
    checkpoint: Checkpoint, task: Task, precision: Precision, cache: Path
) -> Iterator[Path]:
    """The graph's path, for as long as no other process may build or replace it."""
    stamps = [
        (s.st_size, s.st_mtime_ns, s.st_ino) for s in (file.stat() for file in checkpoint.weights)
    ]
    home = cache / f"{_digest(str(checkpoint.folder.resolve()))}-{task}-{precision}"
    graph = home / _digest([_GRAPH_VERSION, checkpoint.config, stamps]) / "model.onnx"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        if graph.exists() and not os.access(cache, os.W_OK):  # as in a read-only image
            yield graph
            return
        with FileLock(home.with_suffix(".lock")):
            if not graph.exists():
                from widener.models.graph import write_graph

                shutil.rmtree(home, ignore_errors=True)  # graphs of earlier weights, killed builds
                (home / "building").mkdir(parents=True)
                write_graph(checkpoint, task, precision, home / "building" / graph.name)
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


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
