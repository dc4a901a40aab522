"""A training forward pass that spends nothing on padding.

The windows lie end to end in one row, each attending only to itself. They are padded
after the last layer, so that every head of `transformers` sees what it expects.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence
from transformers import AttentionInterface

from widener.models.running.encoder import Input
from widener.models.running.families import family_of
from widener.models.running.torch_encoder import padded
from widener.models.weights.checkpoint import first_position

_NAME = "widener_windows"


def _attention(
    module: Any,
    query: Any,
    key: Any,
    value: Any,
    mask: None,
    *,
    window_lengths: list[int],
    **options: Any,
) -> tuple[torch.Tensor, None]:
    dropout, scale = options.get("dropout", 0.0), options.get("scaling")
    # On a CPU the bf16 kernel is compiled anew for each length, and takes longer than fp32.
    on_cpu = query.device.type == "cpu"
    with torch.autocast("cpu", enabled=False):
        split = ((x.float() if on_cpu else x).split(window_lengths, 2) for x in (query, key, value))
        outputs = [  # each [1, n_heads, n_pieces, head width]
            scaled_dot_product_attention(q, k, v, dropout_p=dropout, scale=scale)
            for q, k, v in zip(*split, strict=True)
        ]
    return torch.cat([output.transpose(1, 2) for output in outputs], 1), None


AttentionInterface.register(_NAME, _attention)


def forward(wrapped: Any, model: Any, inputs: Sequence[Input]) -> Any:
    """What `model` gives for the padded windows. `wrapped` is it as Accelerate prepared it."""
    config = model.config.to_dict()
    family = family_of(config)
    if family is None:  # relative positions and the like need real rows
        return wrapped(**padded(model, inputs, model.device))
    lengths = [len(window.ids) for window in inputs]
    types = None if inputs[0].types is None else np.concatenate([window.types for window in inputs])
    row = padded(
        model, [Input(np.concatenate([window.ids for window in inputs]), types)], model.device
    )
    del row["attention_mask"]
    positions = torch.cat([torch.arange(n) for n in lengths]) + first_position(config)
    if "token_type_ids" not in row and "type_vocab_size" in config:
        row["token_type_ids"] = torch.zeros_like(row["input_ids"])

    last_layer = model.base_model.get_submodule(family.layer)[-1]
    usual = model.config._attn_implementation
    model.config._attn_implementation = _NAME
    try:
        with last_layer.register_forward_hook(
            lambda _, __, x: pad_sequence(x[0].split(lengths), True)
        ):
            return wrapped(
                **row, position_ids=positions[None].to(model.device), window_lengths=lengths
            )
    finally:
        model.config._attn_implementation = usual
