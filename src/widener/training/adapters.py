"""Low-rank adapters (Hu et al., 2022) on a model's layers."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from widener.context.pieces import Floats
from widener.models.weights.checkpoint import WORD_SHAPES
from widener.training.int8 import Int8Linear

_SCALE = 2


class Adapted(nn.Module):
    """A layer of rank 0 is not trained, but still runs in int8."""

    def __init__(self, frozen: nn.Linear, rank: int, int8: bool) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.empty(rank, frozen.in_features), rank > 0)
        # Held transposed: its gradient takes a CPU several times as long the other way round.
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features), rank > 0)
        if rank:
            nn.init.kaiming_uniform_(self.down, math.sqrt(5))
        self._int8 = Int8Linear(frozen) if int8 else None

    def pair(self) -> tuple[Floats, Floats]:
        return self.down.detach().cpu().numpy(), _SCALE * self.up.detach().cpu().numpy().T

    def merged(self) -> nn.Linear:
        with torch.no_grad():
            self.frozen.weight.addmm_(self.up.T, self.down, alpha=_SCALE)
        return self.frozen

    def forward(self, x: torch.Tensor) -> Any:
        rows = x.flatten(0, -2)
        y = (self._int8 or self.frozen)(rows)
        if len(self.down):
            y = torch.addmm(y, rows @ self.down.T, self.up, alpha=_SCALE)
        return y.view(*x.shape[:-1], -1)


def add_adapters(model: Any, rank: int, int8: bool, spared: Sequence[nn.Module] = ()) -> None:
    """Freeze the encoder and adapt its linear layers outside `spared`. The head trains whole."""
    still = {module for part in spared for module in part.modules()}
    encoder, shapes = model.base_model, getattr(model.config, WORD_SHAPES, False)
    encoder.requires_grad_(False)
    for module in encoder.modules():
        if isinstance(module, nn.Dropout):  # so few weights need no more holding back
            module.p = 0.0
    for name, layer in list(encoder.named_modules()):
        # A base may lack its pooler, or word shapes, and then they are as new as the head.
        if name.startswith("pooler") or (shapes and name.endswith("token_type_embeddings")):
            layer.requires_grad_(True)
        elif isinstance(layer, nn.Linear):
            encoder.set_submodule(name, Adapted(layer, 0 if layer in still else rank, int8))
