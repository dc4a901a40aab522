"""A trained model to a folder: whole, or as a PEFT adapter."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file
from transformers import AutoTokenizer

from widener.context.pieces import Floats
from widener.models.running.torch_encoder import quiet_transformers
from widener.models.weights.changes import TASK_TYPES, Changes, plain_name
from widener.models.weights.checkpoint import (
    ADAPTER_CONFIG,
    ADAPTER_FILE,
    BASE,
    CHECKSUMS,
    SETTINGS_FLAG,
    Checkpoint,
)
from widener.training.adapters import Adapted
from widener.training.embeddings import UsedEmbeddings

_Pairs = dict[str, tuple[Floats, Floats]]


def save_model(model: Any, base: Checkpoint, folder: Path) -> None:
    if isinstance(embeddings := model.get_input_embeddings(), UsedEmbeddings):
        model.set_input_embeddings(embeddings.whole())
    setattr(model.config, SETTINGS_FLAG, True)
    for key in (BASE, CHECKSUMS):
        model.config.__dict__.pop(key, None)
    adapted = {name: layer for name, layer in model.named_modules() if isinstance(layer, Adapted)}
    earlier = _earlier_pairs(model, base) if adapted else None
    with quiet_transformers():
        if earlier is not None:
            _save_adapter(model, adapted, earlier, base.base or base, folder)
        else:
            for name, layer in adapted.items():
                model.set_submodule(name, layer.merged())
            model.save_pretrained(folder)
        AutoTokenizer.from_pretrained(
            base.tokenizer_folder, trust_remote_code=False
        ).save_pretrained(folder)
    # safetensors writes for the owner alone, so a server under another account could not load it.
    for weights in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", weights)


def _earlier_pairs(model: Any, base: Checkpoint) -> _Pairs | None:
    """The base's own adapters, for the new ones to join; None if no adapter can hold the result."""
    root, changes = base.base or base, Changes(base)
    config = model.config.to_dict()
    same_shape = all(
        config[key] == root.config[key]
        for key in root.config.keys() & {"num_hidden_layers", "n_layers", "type_vocab_size"}
    )
    in_head = all(name.startswith(("classifier.", "qa_outputs.")) for name in changes.whole)
    has_head = "For" in type(model).__name__ and not model.get_output_embeddings()
    return changes.pairs() if same_shape and in_head and has_head else None


def _save_adapter(
    model: Any, adapted: dict[str, Adapted], earlier: _Pairs, root: Checkpoint, folder: Path
) -> None:
    """The scale is folded into the weights, and an earlier adapter's ranks come first."""
    pairs = {
        name: [*filter(None, [earlier.get(plain_name(name))]), layer.pair()]
        for name, layer in adapted.items()
        if len(layer.down) or plain_name(name) in earlier
    }
    rank = max(sum(len(down) for down, _ in own) for own in pairs.values())
    tensors = {}
    for name, own in pairs.items():
        down, up = np.vstack([down for down, _ in own]), np.hstack([up for _, up in own])
        tensors[f"{name}.lora_A.weight"] = np.pad(down, ((0, rank - len(down)), (0, 0)))
        tensors[f"{name}.lora_B.weight"] = np.pad(up, ((0, 0), (0, rank - len(down))))
    whole = {
        name: weight.detach().cpu().numpy()
        for name, weight in model.named_parameters()
        if weight.requires_grad and name.rpartition(".")[0] not in adapted
    }
    model.config.architectures = [type(model).__name__]
    setattr(model.config, CHECKSUMS, root.checksums())
    model.config.save_pretrained(folder)
    save_file(
        {f"base_model.model.{k}": np.ascontiguousarray(v) for k, v in (tensors | whole).items()},
        folder / ADAPTER_FILE,
        {"format": "pt"},
    )
    is_folder = Path(root.name).expanduser().is_dir()
    name, _, revision = (
        (str(root.folder.resolve()), "", "") if is_folder else root.name.partition("@")
    )
    task = Checkpoint.at("", folder).task
    adapter = {
        "peft_type": "LORA",
        "task_type": task and TASK_TYPES[task],
        "base_model_name_or_path": name,
        "revision": revision or None,
        "r": rank,
        "lora_alpha": rank,
        "target_modules": list(pairs),
        "modules_to_save": sorted({plain_name(name).partition(".")[0] for name in whole}),
        "inference_mode": True,
    }
    (folder / ADAPTER_CONFIG).write_text(json.dumps(adapter, indent=2) + "\n", "utf-8")
