"""Leaves out of each update the embeddings of pieces that the corpus never uses.

They are up to half of a model's weights, and would get no gradient anyway.
"""

from typing import Any

import numpy as np
import torch
from torch import nn

from widener.context.pieces import Ints


class UsedEmbeddings(nn.Module):
    table: torch.Tensor
    row_of: torch.Tensor

    def __init__(self, whole: nn.Embedding, used: Ints) -> None:
        super().__init__()
        self._padding = whole.padding_idx
        rows = torch.from_numpy(np.unique(used))
        row_of = torch.full((whole.num_embeddings,), -1)
        row_of[rows] = torch.arange(len(rows))
        self.register_buffer("table", whole.weight.detach(), persistent=False)
        self.register_buffer("row_of", row_of, persistent=False)
        self.rows = nn.Parameter(whole.weight.detach()[rows])
        # Its gradient is zero, so it gathers just the weight decay that the other rows are due.
        self.decay = nn.Parameter(torch.ones(1, 1))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        rows = self.row_of[ids]
        trained = nn.functional.embedding(rows.clamp(min=0), self.rows)
        return torch.where(rows[..., None] >= 0, trained, self.table[ids] * self.decay)

    def whole(self) -> Any:
        with torch.no_grad():
            table = self.table * self.decay
            table[self.row_of >= 0] = self.rows
        return nn.Embedding(len(table), table.shape[1], self._padding, _weight=table)
