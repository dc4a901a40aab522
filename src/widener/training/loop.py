"""The one training loop, for every objective."""

import math
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch

from widener.errors import WidenerError
from widener.training.objective import Measures, Objective
from widener.training.options import Monitor, TrainOptions
from widener.training.schedule import Example, Schedule, even_shares
from widener.training.unpadded import forward
from widener.training.workspace import Workspace


@dataclass
class History:
    step: int = 0
    seconds: float = 0.0  # spent on updates: evaluation and checkpoints aside
    losses: list[float] = field(default_factory=list)
    epochs: list[Measures] = field(default_factory=list)
    before: Measures = field(default_factory=dict)
    kept_epoch: int = 0  # counted from 1


def new_optimizer(model: Any) -> torch.optim.AdamW:
    # As in BERT's own Adam, decay is decoupled and spares biases and layer norms.
    groups = [
        {
            "params": [
                p for p in model.parameters() if p.requires_grad and (p.ndim > 1) == decayed
            ],
            "weight_decay": 0.01 * decayed,
        }
        for decayed in (True, False)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.999), eps=1e-6, fused=True)


class Loop:
    def __init__(
        self,
        accelerator: Any,
        model: Any,
        objective: Objective,
        schedule: Schedule,
        options: TrainOptions,
    ) -> None:
        self._accelerator, self._objective, self._schedule, self._options = (
            accelerator,
            objective,
            schedule,
            options,
        )
        self._model = model.to(accelerator.device)
        self._wrapped, self._optimizer = accelerator.prepare(model, new_optimizer(model))
        self._best: dict[str, torch.Tensor] | None = None  # unless the weights in hand are the best
        self.history = History()

    def run(self, workspace: Workspace, identity: dict[str, Any], monitor: Monitor) -> None:
        """Train to the end, leaving the weights to keep in the model."""
        schedule, main = self._schedule, self._accelerator.is_main_process
        if state := workspace.load(identity):
            self._restore(state)
            monitor.say(f"Resuming after step {self.history.step:,}.")
            del state
        elif main and self._objective.measure_before:
            self.history.before = self._evaluate()
            monitor.say(f"Before: {describe(self.history.before)}")
        history, saved_at = self.history, time.monotonic()

        def save() -> None:
            nonlocal saved_at
            if main:
                workspace.save(identity, self._state())
            saved_at = time.monotonic()

        with _deferred_interrupt() as interrupted:
            for number in range(len(history.epochs), len(schedule.steps_in)):
                epoch, steps = schedule.epoch(number)
                for indices in steps[history.step - sum(schedule.steps_in[:number]) :]:
                    began = time.monotonic()
                    loss = self._update([epoch.example(i) for i in indices.tolist()])
                    history.seconds += time.monotonic() - began
                    history.losses.append(loss)
                    history.step += 1
                    monitor.step(history.step, schedule.n_steps, loss)
                    if interrupted.is_set():
                        save()
                        raise KeyboardInterrupt
                    if time.monotonic() - saved_at >= 60 * self._options.checkpoint_minutes:
                        save()
                history.epochs.append(self._evaluate() if main else {})
                self._keep_if_best()
                loss = float(np.mean(history.losses[-len(steps) :]))
                monitor.say(
                    f"Epoch {number + 1} of {len(schedule.steps_in)}: "
                    + describe({"loss": loss} | history.epochs[-1])
                )
                # An epoch of a small corpus may take less time than its checkpoint would.
                if history.step == schedule.n_steps or time.monotonic() - saved_at > 30:
                    save()
        if interrupted.is_set():
            raise KeyboardInterrupt
        if self._best is not None:
            self._model.load_state_dict(self._best, strict=False)

    def _update(self, step: Sequence[Example]) -> float:
        accelerator, n_shares = self._accelerator, self._schedule.n_shares
        mine = range(accelerator.process_index, n_shares, accelerator.num_processes)
        total = torch.zeros((), device=accelerator.device)
        self._wrapped.train()
        shares = even_shares(step, n_shares)
        for i in mine:
            # Dropout depends on nothing that a checkpoint would have to hold.
            torch.manual_seed(
                int(
                    np.random.SeedSequence(
                        [self._options.seed, self.history.step, i]
                    ).generate_state(1)[0]
                )
            )
            share = shares[i]
            with nullcontext() if i == mine[-1] else accelerator.no_sync(self._wrapped):
                # A process with nothing to do must still take part in averaging the gradients.
                loss = self._objective.loss(
                    partial(forward, self._wrapped, self._model), share or step[:1], step
                )
                loss = loss * bool(share)
                accelerator.backward(loss * accelerator.num_processes)
            total += loss.detach()
        mean = float(accelerator.reduce(total, "sum"))
        if not math.isfinite(mean):
            raise WidenerError(
                f"The loss became {mean} at step {self.history.step + 1}. Lower --learning-rate."
            )
        accelerator.clip_grad_norm_(self._model.parameters(), 1.0)
        for group in self._optimizer.param_groups:
            group["lr"] = self._schedule.rate(self.history.step)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return mean

    def _evaluate(self) -> Measures:
        with torch.no_grad(), self._accelerator.autocast():
            return self._objective.evaluate(self._model.eval())

    def _keep_if_best(self) -> None:
        history = self.history
        choosing = self._objective.defaults.keep_best and history.epochs[-1]
        figures = [next(iter(measures.values()), 0.0) for measures in history.epochs]
        if choosing and figures[-1] < max(figures):
            return
        history.kept_epoch = len(history.epochs)
        self._best = None
        if choosing and history.step < self._schedule.n_steps:
            self._best = {
                name: value.to("cpu", copy=True) for name, value in self._trained().items()
            }

    def _trained(self) -> dict[str, torch.Tensor]:
        frozen = {name for name, p in self._model.named_parameters() if not p.requires_grad}
        return {name: v for name, v in self._model.state_dict().items() if name not in frozen}

    def _state(self) -> dict[str, Any]:
        scaler = self._accelerator.scaler
        return {
            "model": self._trained(),
            "best": self._best,
            "optimizer": self._optimizer.state_dict(),
            "scaler": scaler and scaler.state_dict(),
            "history": asdict(self.history),
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._model.load_state_dict(state["model"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        if state["scaler"]:
            self._accelerator.scaler.load_state_dict(state["scaler"])
        self._best, self.history = state["best"], History(**state["history"])


def describe(measures: Measures) -> str:
    return ", ".join(f"{name} {value:.4f}" for name, value in measures.items())


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Let a first Ctrl-C wait for the end of a step, where the state is whole."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def note(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)
