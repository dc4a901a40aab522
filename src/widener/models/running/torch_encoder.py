"""Runs any `transformers` architecture on PyTorch, on a CPU or a GPU."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from widener.context.pieces import Floats
from widener.errors import ModelError, UsageError, first_line
from widener.models.running.encoder import Input, Key, Task, joined, length_batches, until_error
from widener.models.weights.changes import Changes, plain_name
from widener.models.weights.checkpoint import HEADS, Checkpoint
from widener.models.weights.tensors import check_unquantised


def check_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
    except RuntimeError:
        raise UsageError(f"--device is {name!r}; choose cpu, cuda, cuda:N or mps.") from None
    counts = {
        "cpu": 1,
        "cuda": torch.cuda.device_count(),
        "mps": int(torch.backends.mps.is_available()),
    }
    if (device.index or 0) >= counts.get(device.type, 0):
        raise ModelError(
            f"PyTorch finds no {name} device here. Use --device cpu, or another build of PyTorch."
        )
    return device


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Its load reports and bars would bury our one-line messages."""
    logging: Any = transformers.utils.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()


def load_pretrained(checkpoint: Checkpoint, head: str, **options: Any) -> tuple[Any, list[str]]:
    """The model with the head `AutoModel<head>`, and the weights that its files lacked."""
    checkpoint.check_base()
    try:
        check_unquantised(checkpoint)
        with quiet_transformers():
            if checkpoint.base:
                own = {key: options.pop(key) for key in options.keys() & checkpoint.config.keys()}
                config = transformers.AutoConfig.for_model(**checkpoint.config | own)
                options |= {"config": config, "ignore_mismatched_sizes": True}
            model, report = getattr(transformers, f"AutoModel{head}").from_pretrained(
                (checkpoint.base or checkpoint).folder,
                dtype=torch.float32,
                trust_remote_code=False,
                weights_only=True,  # a .bin file is a pickle, which could hold code
                output_loading_info=True,
                **options,
            )
    except ModelError:
        raise
    except Exception as error:  # pickle, safetensors and transformers each have their own
        raise ModelError(
            f"{checkpoint.name} cannot be loaded ({first_line(error)}). "
            "Check its files, or choose another model."
        ) from error
    missing = {*report["missing_keys"]}
    if checkpoint.base:
        missing |= {key for key, *_ in report["mismatched_keys"]}
        own_head = checkpoint.task is not None and HEADS[checkpoint.task][0] == head
        missing -= _change(model, Changes(checkpoint), own_head)
    return model, sorted(missing)


def _change(model: Any, changes: Changes, own_head: bool) -> set[str]:
    """Merge an adapter in. Returns the keys of the weights that it gave whole."""
    state = {plain_name(key): (key, tensor) for key, tensor in model.state_dict().items()}
    # A head may be another task's, or of another size.
    fitting = {n for n, w in changes.whole.items() if n in state and state[n][1].shape == w.shape}
    unused = changes.whole.keys() - fitting
    changes.check_fit(state.keys() - unused if own_head else state.keys() | unused)
    for name in fitting | (changes.names - changes.whole.keys()):
        tensor = state[name][1]
        tensor.copy_(torch.from_numpy(changes.applied(name, tensor.numpy())))
    return {state[name][0] for name in fitting}


def padded(model: Any, inputs: Sequence[Input], device: torch.device) -> dict[str, torch.Tensor]:
    """A model's keyword arguments for windows of any lengths."""
    lengths = [len(window.ids) for window in inputs]
    ids, types = (list(torch.split(torch.from_numpy(row), lengths)) for row in joined(inputs))
    batch = {
        "input_ids": pad_sequence(ids, True, getattr(model.config, "pad_token_id", None) or 0),
        "attention_mask": pad_sequence([torch.ones_like(row) for row in ids], True),
    }
    if getattr(model.config, "type_vocab_size", 0) > 1:
        batch["token_type_ids"] = pad_sequence(types, True)
    return {name: tensor.to(device) for name, tensor in batch.items()}


class TorchEncoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        on_cpu = model.device.type == "cpu"
        self._batch_pieces = 1024 if on_cpu else 16384
        # A GPU would idle on one document at a time.
        self._pooled_pieces = 0 if on_cpu else 8 * self._batch_pieces

    @classmethod
    def load(
        cls, checkpoint: Checkpoint, task: Task, device: str, threads: int | None
    ) -> "TorchEncoder":
        where = check_device(device)
        model, missing = load_pretrained(checkpoint, HEADS[task][0])
        if missing:
            raise ModelError(
                f"{checkpoint.name} has no whole {HEADS[task][1]} head: {missing[0]} is missing. "
                "Choose a fine-tuned model, or make one with `widener train`."
            )
        if threads:
            torch.set_num_threads(threads)
        return cls(model.to(where).eval())

    def stream(
        self, requests: Iterable[tuple[Key, Sequence[Input]]]
    ) -> Iterator[tuple[Key, list[Floats]]]:
        errors: list[Exception] = []
        pool, n_pieces = [], 0
        for request in until_error(requests, errors):
            pool.append(request)
            n_pieces += 1 + sum(len(window.ids) for window in request[1])
            if n_pieces > self._pooled_pieces:
                yield from self._run(pool)
                pool, n_pieces = [], 0
        yield from self._run(pool)
        if errors:
            raise errors[0]

    def _run(self, requests: list[tuple[Key, Sequence[Input]]]) -> list[tuple[Key, list[Floats]]]:
        inputs = [window for _, windows in requests for window in windows]
        results = {}
        for batch in length_batches(inputs, self._batch_pieces):
            with torch.inference_mode():
                output = self._model(
                    **padded(self._model, [inputs[i] for i in batch], self._model.device)
                )
            if "start_logits" in output:
                logits = torch.stack([output.start_logits, output.end_logits], -1)
            else:
                logits = output.logits if output.logits.ndim == 3 else output.logits[:, None]
            for i, rows in zip(batch, logits.float().cpu().numpy(), strict=True):
                results[i] = rows[: len(inputs[i].ids)]
        in_order = (results[i] for i in range(len(inputs)))
        return [(key, [next(in_order) for _ in windows]) for key, windows in requests]
