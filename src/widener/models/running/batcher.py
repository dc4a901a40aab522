"""Gathers windows into batches, across documents and callers, and gives each batch to a core."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from threading import Condition, Thread
from typing import Any

from widener.context.pieces import Floats
from widener.models.running.encoder import Input, Key, until_error

_BATCH_PIECES = 384  # activations stay in the processor's cache
_AHEAD_PIECES = 3072  # for each core: enough to fill batches of each length
# A window is padded to a multiple of this, and no further: more would move its last digits.
_LENGTH_STEP = 8


@dataclass(slots=True)
class _Request:
    number: int
    key: Any
    logits: list[Any]
    n_left: int  # windows
    size: int  # pieces


_Job = tuple[_Request, int, Input]


@dataclass(eq=False)
class _Call:
    waiting: defaultdict[int, deque[_Job]] = field(default_factory=lambda: defaultdict(deque))
    error: BaseException | None = None


class Batcher:
    """Concurrent calls take turns, batch by batch, and a closed call's windows are dropped."""

    def __init__(self, run: Callable[[Sequence[Input], int], list[Floats]], threads: int) -> None:
        """`run` is given windows, and the length to pad them to."""
        self._run, self._threads = run, threads
        self._changed = Condition()
        self._calls: deque[_Call] = deque()  # the one whose turn it is comes first
        self._n_workers = 0

    def stream(
        self, requests: Iterable[tuple[Key, Sequence[Input]]]
    ) -> Iterator[tuple[Key, list[Floats]]]:
        call, n_ahead = _Call(), 0
        pending: deque[_Request] = deque()
        errors: list[Exception] = []
        with self._changed:
            self._calls.appendleft(call)
        try:
            for number, (key, inputs) in enumerate(until_error(requests, errors)):
                size = 1 + sum(len(window.ids) for window in inputs)
                pending.append(_Request(number, key, [None] * len(inputs), len(inputs), size))
                self._submit(call, pending[-1], inputs)
                n_ahead += size
                # Wait for the oldest only once the rest would keep every core busy meanwhile.
                while pending and (
                    not pending[0].n_left
                    or n_ahead - pending[0].size > _AHEAD_PIECES * self._threads
                ):
                    n_ahead -= pending[0].size
                    yield self._finished(call, pending.popleft())
            while pending:
                yield self._finished(call, pending.popleft())
        finally:
            with self._changed:
                self._calls.remove(call)
        if errors:
            raise errors[0]

    def _submit(self, call: _Call, request: _Request, inputs: Sequence[Input]) -> None:
        with self._changed:
            for i, window in enumerate(inputs):
                length = len(window.ids)
                call.waiting[length + -length % _LENGTH_STEP].append((request, i, window))
            # Workers end when the work does, so none is left to a forked process.
            for _ in range(min(self._threads - self._n_workers, len(inputs))):
                Thread(target=self._work, name="widener").start()
                self._n_workers += 1

    def _finished(self, call: _Call, request: _Request) -> tuple[Any, list[Floats]]:
        with self._changed:
            self._changed.wait_for(lambda: not request.n_left or call.error)
        if request.n_left and call.error:
            raise call.error
        return request.key, request.logits

    def _work(self) -> None:
        while True:
            with self._changed:
                length, jobs, calls = self._next_batch()
                if not jobs:
                    self._n_workers -= 1
                    return
            try:
                results = self._run([window for *_, window in jobs], length)
            except BaseException as error:
                results = []
                for call in calls:
                    call.error = error
            with self._changed:
                for (request, i, _), logits in zip(jobs, results, strict=False):
                    request.logits[i] = logits
                    request.n_left -= 1
                self._changed.notify_all()

    def _next_batch(self) -> tuple[int, list[_Job], list[_Call]]:
        """The next call's oldest window, and others of its length from any call."""
        calls = [call for call in self._calls if call.waiting]
        if not calls:
            return 0, [], []
        first = calls[0]
        self._calls.remove(first)
        self._calls.append(first)
        length = min(first.waiting, key=lambda n: first.waiting[n][0][0].number)
        jobs: list[_Job] = []
        served = []
        for call in (call for call in calls if length in call.waiting):
            queue = call.waiting[length]
            if room := min(max(_BATCH_PIECES // length, 1) - len(jobs), len(queue)):
                jobs += [queue.popleft() for _ in range(room)]
                served.append(call)
            if not queue:
                del call.waiting[length]
        return length, jobs, served
