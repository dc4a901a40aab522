"""Puts a trained model into the package: only what training changed, and in few bits."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from widener.models.finding.lookup import BUILT_IN, find_checkpoint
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

_SMALL = 50_000  # weights in a tensor that is kept as it is
_RANK = 16  # the most that an adapter keeps, unless it is known to need more


def pack(trained: Path, name: str, rank: int = _RANK, **reading: object) -> None:
    """`reading` overrides how training found the model best read."""
    folder = BUILT_IN / name
    folder.mkdir(parents=True, exist_ok=True)
    if (trained / ADAPTER_FILE).exists():
        _adapter(trained, folder, rank)
    else:
        _changes(trained, folder)
    for file in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", file)
    settings = read_json(trained / SETTINGS_FILE)
    settings["reading"] |= reading
    settings["precision"] = "int8"  # training's check is on too few entities to overrule that
    settings["language"] = "en" if name.startswith("english") else None
    if Path(base := settings["training"]["base"]).is_dir():  # an earlier stage, on this machine
        settings["training"]["base"] = Path(base).name
    _write(folder / SETTINGS_FILE, settings)


def _adapter(trained: Path, folder: Path, rank: int) -> None:
    shutil.copyfile(trained / "config.json", folder / "config.json")
    config, tensors = read_json(trained / ADAPTER_CONFIG), load_file(trained / ADAPTER_FILE)
    if config["r"] > rank:  # the ranks of the stages add up
        config |= {"r": rank, "lora_alpha": rank}
        for down in [key for key in tensors if ".lora_A." in key]:
            up = down.replace(".lora_A.", ".lora_B.")
            tensors[down], tensors[up] = _narrowed(tensors[down], tensors[up], rank)
    _write(folder / ADAPTER_CONFIG, config)
    halved = {key: np.ascontiguousarray(one, np.float16) for key, one in tensors.items()}
    save_file(halved, folder / ADAPTER_FILE, {"format": "pt"})


def _narrowed(down: np.ndarray, up: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The pair of this rank whose product is nearest to this one's."""
    basis, small = np.linalg.qr(up)
    left, sizes, right = np.linalg.svd(small @ down, full_matrices=False)
    roots = np.sqrt(sizes[:rank])
    return roots[:, None] * right[:rank], basis @ left[:, :rank] * roots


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
        elif (change := tensor - before[plain_name(key)]).any():
            scales = np.maximum(np.abs(change).max(axis=1, keepdims=True), 1e-12) / 127
            tensors |= {key: np.round(change / scales).astype(np.int8), key + SCALES: scales}
    save_file(tensors, folder / CHANGES_FILE)
    config = read_json(trained / "config.json")
    _write(folder / "config.json", config | {BASE: origin, CHECKSUMS: base.checksums()})


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n")
