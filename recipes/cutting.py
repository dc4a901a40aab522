"""A smaller copy of a BERT tagger, for a student to start from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from recipes.activations import given_to
from widener.models.model import Model
from widener.models.running.torch_encoder import load_pretrained
from widener.training.saving import save_model


@torch.no_grad()
def cut(name: str, layers: Sequence[int], width: int, texts: list[str], folder: Path) -> None:
    """Keeps these layers, and in each the `width` feed-forward units that do most on `texts`."""
    found = Model.find(name, "tag")
    model, _ = load_pretrained(found.checkpoint, "ForTokenClassification")
    kept = torch.nn.ModuleList(model.base_model.encoder.layer[i] for i in layers)
    model.base_model.encoder.layer = kept
    names = [f"{model.base_model_prefix}.encoder.layer.{i}.output.dense" for i in range(len(kept))]
    words = ([text.split()] for text in texts)
    units = given_to(dict.fromkeys(names, torch.clone), model, found.vocabulary, words)
    for layer, name in zip(kept, names, strict=True):
        _narrow(layer.intermediate.dense, layer.output.dense, units[name], width)
    model.config.update({"num_hidden_layers": len(kept), "intermediate_size": width})
    folder.mkdir(parents=True)
    save_model(model, found.checkpoint, folder)
    origin = (found.checkpoint.base or found.checkpoint).name  # for packing to follow
    replace(found.settings, training={"base": origin}).save(folder)


def _narrow(up: torch.nn.Linear, down: torch.nn.Linear, units: torch.Tensor, width: int) -> None:
    """The units that stay stand in for the others, by least squares."""
    mean, covariance = units.mean(0), units.T.cov()
    effects = covariance.diag().sqrt() * down.weight.norm(dim=0)
    own = effects.topk(width).indices.sort().values
    ridge = 1e-3 * covariance.diag().mean() * torch.eye(width)
    weight = down.weight @ torch.linalg.solve(covariance[own][:, own] + ridge, covariance[own]).T
    down.bias += down.weight @ mean - weight @ mean[own]
    down.weight = torch.nn.Parameter(weight)
    up.weight, up.bias = torch.nn.Parameter(up.weight[own]), torch.nn.Parameter(up.bias[own])
