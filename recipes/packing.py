"""Puts a trained model into the package: only what training changed, and in few bits."""

import json
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch.nn.functional import linear

from recipes.activations import given_to
from widener.models.finding.lookup import BUILT_IN, find_checkpoint
from widener.models.model import Model
from widener.models.running.torch_encoder import load_pretrained
from widener.models.weights.changes import SCALES, plain_name
from widener.models.weights.checkpoint import (
    ADAPTER_CONFIG,
    ADAPTER_FILE,
    BASE,
    CHANGES_FILE,
    CHECKSUMS,
    SETTINGS_FILE,
    read_json,
)
from widener.models.weights.tensors import Weights

_Texts = Sequence[list[list[str]]]  # the words of each sentence
_SMALL = 50_000  # weights in a tensor that is kept as it is
_RANK = 16  # the most that an adapter keeps, unless it is known to need more


def pack(
    trained: Path, name: str, rank: int = _RANK, sample: _Texts = (), **reading: object
) -> None:
    """`reading` overrides how training found the model best read.

    An adapter of a higher rank keeps what matters most on the `sample`, or without one, its largest
    singular values.
    """
    folder = BUILT_IN / name
    folder.mkdir(parents=True, exist_ok=True)
    if (trained / ADAPTER_FILE).exists():
        narrow_adapter(trained, folder, sample, rank)
    else:
        _changes(trained, folder)
    for file in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", file)
    settings = read_json(trained / SETTINGS_FILE)
    settings["reading"] |= reading
    settings["precision"] = "int8"  # training's check is on too few entities to overrule that
    settings["language"] = "en" if name.startswith("english") else None
    for role in ("base", "teacher"):
        if (model := settings["training"][role]) and Path(model).is_dir():  # on this machine
            settings["training"][role] = Path(model).name
    _write(folder / SETTINGS_FILE, settings)


def narrow_adapter(trained: Path, folder: Path, sample: _Texts, rank: int = _RANK) -> None:
    shutil.copyfile(trained / "config.json", folder / "config.json")
    config, tensors = read_json(trained / ADAPTER_CONFIG), load_file(trained / ADAPTER_FILE)
    if config["r"] > rank:  # the ranks of the stages add up
        config |= {"r": rank, "lora_alpha": rank}
        downs = {key: one for key, one in tensors.items() if ".lora_A." in key}
        inner = _inner(trained, downs, sample) if sample else downs
        for down in downs:
            up = down.replace(".lora_A.", ".lora_B.")
            tensors[down], tensors[up] = _narrowed(tensors[down], tensors[up], inner[down], rank)
    _write(folder / ADAPTER_CONFIG, config)
    halved = {key: np.ascontiguousarray(one, np.float16) for key, one in tensors.items()}
    save_file(halved, folder / ADAPTER_FILE, {"format": "pt"})


def _inner(trained: Path, downs: dict[str, np.ndarray], sample: _Texts) -> dict[str, np.ndarray]:
    """What each pair's first matrix gives for the sample: [rank, n_pieces]."""
    found = Model.find(trained, "tag")
    model, _ = load_pretrained(found.checkpoint, "ForTokenClassification")
    keys = {key.removeprefix("base_model.model.").partition(".lora_A.")[0]: key for key in downs}
    layers = {name: partial(linear, weight=torch.tensor(downs[key])) for name, key in keys.items()}
    rows = given_to(layers, model, found.vocabulary, sample)
    return {key: rows[name].numpy().T for name, key in keys.items()}


def _narrowed(
    down: np.ndarray, up: np.ndarray, inner: np.ndarray, rank: int
) -> tuple[np.ndarray, np.ndarray]:
    """The pair of this rank that comes nearest to the outputs `up @ inner`."""
    basis, small = np.linalg.qr(up)
    directions = np.linalg.svd(small @ inner, full_matrices=False)[0][:, :rank]
    return directions.T @ small @ down, basis @ directions


def _changes(trained: Path, folder: Path) -> None:
    """A large matrix goes as its difference from the base's, in int8: far finer than the graph."""
    origin = str(trained)
    while Path(origin, SETTINGS_FILE).exists():  # through the stages
        origin = read_json(Path(origin, SETTINGS_FILE))["training"]["base"]
    base = find_checkpoint(origin, None)
    before, tensors = Weights(base), {}
    for key, tensor in load_file(trained / "model.safetensors").items():
        if tensor.size < _SMALL:
            tensors[key] = tensor
        elif tensor.shape != (old := before[plain_name(key)]).shape:  # a narrowed layer
            tensors[key] = tensor.astype(np.float16)
        elif (change := tensor - old).any():
            scales = np.maximum(np.abs(change).max(axis=1, keepdims=True), 1e-12) / 127
            tensors |= {key: np.round(change / scales).astype(np.int8), key + SCALES: scales}
    save_file(tensors, folder / CHANGES_FILE)
    config = read_json(trained / "config.json")
    _write(folder / "config.json", config | {BASE: origin, CHECKSUMS: base.checksums()})


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n")
