"""A checkpoint's tensors in fp32, one at a time, with its adapter merged in."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

from widener.context.pieces import Floats
from widener.errors import ModelError
from widener.models.weights.changes import Changes, plain_name
from widener.models.weights.checkpoint import Checkpoint

_FLOATS = ("F64", "F32", "F16", "BF16")


def check_unquantised(checkpoint: Checkpoint) -> None:
    for file in (file for file in checkpoint.weights if file.suffix == ".safetensors"):
        with safe_open(file, "np") as stored:
            for key in stored.keys():  # noqa: SIM118 (not a dict)
                kind = stored.get_slice(key).get_dtype()
                if key.endswith("weight") and kind not in _FLOATS:
                    raise ModelError(
                        f"{checkpoint.name} has quantised weights ({key} is {kind}). "
                        "Give the model that it was made from: widener quantises that itself."
                    )


class Weights:
    def __init__(self, checkpoint: Checkpoint) -> None:
        checkpoint.check_base()
        check_unquantised(checkpoint)
        self._name, self._changes = checkpoint.name, Changes(checkpoint)
        self._stored: dict[str, tuple[Path, str]] = {}
        for file in checkpoint.weights:
            with safe_open(file, "np") as stored:
                self._stored |= {plain_name(key): (file, key) for key in stored.keys()}  # noqa: SIM118
        self.names = self._stored.keys() | self._changes.whole.keys()
        self._changes.check_fit(self._stored)

    def __getitem__(self, name: str) -> Floats:
        if name not in self.names:
            raise ModelError(f"{self._name} lacks the weight {name}. Copy or download it again.")
        if (weight := self._changes.whole.get(name)) is None:
            file, key = self._stored[name]
            with safe_open(file, "np") as stored:  # each time, or the whole file stays resident
                weight = np.asarray(stored.get_tensor(key), np.float32)
        return self._changes.applied(name, weight)
