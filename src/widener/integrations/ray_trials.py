"""The trials of a study as Ray tasks: one to a GPU, or to a core where there is none."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from widener.errors import WidenerError
from widener.integrations.ray_session import connected, failure
from widener.studies.study import Outcome
from widener.studies.trial import Bench, Trial


def _run(bench: Bench, trial: Trial) -> Outcome:
    with TemporaryDirectory() as folder:
        return bench.run(trial, Path(folder))


def ray_trials(
    bench: Bench, trials: Sequence[Trial], address: str | None
) -> Iterator[tuple[Trial, Outcome]]:
    """Results as they come. A trial that fails is reported after the others are kept."""
    with connected(address) as ray:
        has_gpu, device = "GPU" in ray.cluster_resources(), bench.options.device
        if device == "cuda" and not has_gpu:
            raise WidenerError("The cluster has no GPU. Leave out --device.")
        # A process for each trial, so that its memory goes with it.
        task = ray.remote(num_gpus=int(has_gpu and device != "cpu"), max_calls=1)(_run)
        shared = ray.put(bench)
        running = {task.remote(shared, trial): trial for trial in trials}
        errors: list[Any] = []
        while running:
            (ready,), _ = ray.wait(list(running))
            trial = running.pop(ready)
            try:
                yield trial, ray.get(ready)
            except ray.exceptions.RayError as error:
                errors.append(error)
        if errors:
            raise failure(errors[0])
