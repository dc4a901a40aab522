"""A base with a head for the labels in hand."""

from collections.abc import Sequence
from typing import Any

import torch

from widener.errors import ModelError
from widener.models.running.torch_encoder import load_pretrained
from widener.models.weights.checkpoint import Checkpoint

# On a CPU, attention dropout rules out the fused kernel.
_ATTENTION_DROPOUT = ("attention_dropout", "attention_probs_dropout_prob")


def load_base(
    base: Checkpoint, head: str, *, attention_dropout: bool = False, **options: Any
) -> Any:
    if not attention_dropout:
        options |= {name: 0.0 for name in _ATTENTION_DROPOUT if name in base.config}
    model, missing = load_pretrained(base, head, **options)
    prefix = f"{model.base_model_prefix}."
    if lacking := [name for name in missing if name.startswith(prefix) and "pooler" not in name]:
        raise ModelError(f"{base.name} lacks the weight {lacking[0]}. Copy or download it again.")
    return model


def output_layer(model: Any) -> Any:
    return model.get_submodule(_output_name(model))


def _output_name(model: Any) -> str:
    return "classifier.out_proj" if hasattr(model.classifier, "out_proj") else "classifier"


def set_outputs(model: Any, names: Sequence[str], old_rows: Sequence[int | None]) -> None:
    """Give the head one output for each name, keeping the old row that is listed for it."""
    old = output_layer(model)
    new = torch.nn.Linear(old.in_features, len(names))
    with torch.no_grad():
        new.weight.normal_(std=getattr(model.config, "initializer_range", 0.02))
        new.bias.zero_()
        for row, old_row in enumerate(old_rows):
            if old_row is not None:
                new.weight[row], new.bias[row] = old.weight[old_row], old.bias[old_row]
    model.set_submodule(_output_name(model), new)
    model.num_labels = len(names)
    model.config.id2label = dict(enumerate(names))
    model.config.label2id = {name: i for i, name in enumerate(names)}
    model.config.__dict__.pop("_num_labels", None)  # older configs have it, and it would be stale
