"""Runs a graph on ONNX Runtime, one batch to a core."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from widener.context.pieces import Floats
from widener.errors import ModelError, first_line
from widener.models.encoder import Input, Key, length_batches, until_error

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read once, as the runtime is imported

import onnxruntime

_BATCH_PIECES = 384  # activations stay in the processor's cache


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class OnnxEncoder:
    """No batch mixes requests, so a document's int8 result cannot depend on its company."""

    def __init__(self, graph: Path, threads: int | None = None) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # The steps between matrix products barely share out, so cores take whole batches.
        options.intra_op_num_threads = 1
        # The graph is already as it should run, and the optimiser's fusions slow it down.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        options.log_severity_level = 4
        try:
            self.session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # the runtime's errors share no other base
            raise ModelError(
                f"The cached graph is damaged ({first_line(error)}). "
                f"Delete {graph.parent} to rebuild it."
            ) from error
        self.threads = threads or available_cores()

    def stream(
        self, requests: Iterable[tuple[Key, Sequence[Input]]]
    ) -> Iterator[tuple[Key, list[Floats]]]:
        pending: deque[tuple[Key, list[Future[dict[int, Floats]]]]] = deque()

        def deliver() -> tuple[Key, list[Floats]]:
            key, futures = pending.popleft()
            logits = {i: one for future in futures for i, one in future.result().items()}
            return key, [logits[i] for i in range(len(logits))]

        errors: list[Exception] = []
        pool = ThreadPoolExecutor(self.threads)
        try:
            for key, inputs in until_error(requests, errors):
                batches = reversed(list(length_batches(inputs, _BATCH_PIECES)))
                pending.append((key, [pool.submit(self._run, inputs, batch) for batch in batches]))
                # Wait for the oldest only once the rest would keep every core busy meanwhile.
                while pending and (
                    all(future.done() for future in pending[0][1])
                    or sum(len(f) or 1 for _, f in pending) - len(pending[0][1]) > 4 * self.threads
                ):
                    yield deliver()
            while pending:
                yield deliver()
        finally:
            pool.shutdown(cancel_futures=True)
        if errors:
            raise errors[0]

    def _run(self, inputs: Sequence[Input], batch: list[int]) -> dict[int, Floats]:
        windows = [inputs[i] for i in batch]
        lengths = np.array([len(window.ids) for window in windows], np.int32)
        real = np.arange(lengths.max()) < lengths[:, None]  # [n_windows, longest]
        pad = np.zeros(real.shape, np.int64)
        pad[real] = np.arange(lengths.sum())
        feed = {
            "ids": np.concatenate([window.ids for window in windows]),
            "types": np.concatenate(
                [np.zeros_like(w.ids) if w.types is None else w.types for w in windows]
            ),
            "positions": np.nonzero(real)[1].copy(),
            "unpad": np.flatnonzero(real),
            "pad": pad,
            "lengths": lengths,
        }
        (logits,) = self.session.run(None, feed)
        per_window = len(logits) == len(batch)  # a classifier
        return dict(
            zip(
                batch,
                np.split(logits, len(batch) if per_window else lengths.cumsum()[:-1]),
                strict=True,
            )
        )
