"""Runs a graph on ONNX Runtime."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from widener.context.pieces import Floats
from widener.errors import ModelError, first_line
from widener.models.running.batcher import Batcher
from widener.models.running.encoder import Input, Key, joined

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read once, as the runtime is imported

import onnxruntime

_MASKED = np.float32(-1e30)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(graph: Path | bytes, *, arena: bool = True) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # The steps between matrix products barely share out, so cores take whole batches.
    options.intra_op_num_threads = 1
    # The graph is already as it should run, and the optimiser's fusions slow it down.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 4
    options.enable_cpu_mem_arena = arena
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def feed(windows: Sequence[Input], longest: int) -> dict[str, Any]:
    lengths = np.array([len(window.ids) for window in windows])
    real = np.arange(longest) < lengths[:, None]  # [n_windows, longest]
    unpad = np.flatnonzero(real)
    pad = np.zeros(real.shape, np.int64)
    pad[real] = np.arange(len(unpad))
    ids, types = joined(windows)
    mask = np.where(real, np.float32(0), _MASKED)[:, None, None].repeat(longest, axis=2)
    wanted = [
        start + (np.arange(len(window.ids)) if window.wanted is None else window.wanted)
        for window, start in zip(windows, pad[:, 0], strict=True)
    ]
    return {
        "ids": ids,
        "types": types,
        "positions": unpad % longest,
        "unpad": unpad,
        "pad": pad,
        "mask": mask,
        "wanted": np.concatenate(wanted),
    }


class OnnxEncoder:
    """A window's logits are the same to the last digit, whatever else is in its batch."""

    def __init__(self, graph: Path, threads: int | None = None) -> None:
        try:
            self.session = open_session(graph)
        except Exception as error:  # the runtime's errors share no other base
            raise ModelError(
                f"The cached graph is damaged ({first_line(error)}). "
                f"Delete {graph.parent} to rebuild it."
            ) from error
        self.threads = threads or available_cores()
        self._batcher = Batcher(partial(_run, self.session), self.threads)

    def stream(
        self, requests: Iterable[tuple[Key, Sequence[Input]]]
    ) -> Iterator[tuple[Key, list[Floats]]]:
        return self._batcher.stream(requests)


def _run(session: Any, windows: Sequence[Input], longest: int) -> list[Floats]:
    inputs = feed(windows, longest)
    (rows,) = session.run(None, inputs)
    if len(rows) < len(inputs["wanted"]):  # a classifier
        return list(rows[:, None])
    logits = np.zeros((len(inputs["ids"]), rows.shape[1]), rows.dtype)
    logits[inputs["wanted"]] = rows
    return [logits[a:b] for a, b in pairwise([*inputs["pad"][:, 0].tolist(), None])]
