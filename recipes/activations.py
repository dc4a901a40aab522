"""Shows a model some text, to see what its layers are given."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import torch

from widener.context.pieces import Vocabulary
from widener.models.running.encoder import Input
from widener.models.running.torch_encoder import padded

_PIECES = 126  # that are read of a text


@torch.no_grad()
def given_to(
    layers: Mapping[str, Callable[[torch.Tensor], torch.Tensor]],
    model: Any,
    vocabulary: Vocabulary,
    texts: Iterable[list[list[str]]],
) -> dict[str, torch.Tensor]:
    """For each named layer, a function of its input, with a row for each piece of the texts."""
    rows: dict[str, list[torch.Tensor]] = {name: [] for name in layers}
    for name, kept in layers.items():
        model.get_submodule(name).register_forward_pre_hook(
            lambda _, given, name=name, kept=kept: rows[name].append(kept(given[0][0]))
        )
    for sentences in texts:
        ids = vocabulary.pieces(sentences).ids[:_PIECES].tolist()
        window = Input(np.array(vocabulary.opening + ids + vocabulary.closing))
        model.eval()(**padded(model, [window], model.device))
    return {name: torch.cat(own) for name, own in rows.items()}
