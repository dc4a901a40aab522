"""Changes to a base's shape, for a tagger that is quick to train or to run."""

from typing import Any

from torch import nn

from widener.context.capitals import N_SHAPES
from widener.errors import UsageError
from widener.models.running.families import Family, family_of


def keep_layers(model: Any, n_layers: int) -> None:
    """Keep the lowest layers."""
    family, layers = _layers(model, "--layers")
    if n_layers > len(layers):
        raise UsageError(f"--layers is {n_layers}, and the base has {len(layers)}.")
    del layers[n_layers:]
    setattr(model.config, family.n_layers, n_layers)


def lowest_layers(model: Any, n_layers: int) -> list[nn.Module]:
    """With the embeddings: all that a backward pass can then leave out."""
    _, layers = _layers(model, "--freeze-layers")
    if n_layers >= len(layers):
        raise UsageError(
            f"--freeze-layers is {n_layers}, and the model has {len(layers)}. Leave one to train."
        )
    return [model.base_model.embeddings, *layers[:n_layers]]


def _layers(model: Any, flag: str) -> tuple[Family, Any]:
    family = family_of(model.config.to_dict())
    if family is None:
        raise UsageError(f"{flag} does not know a {model.config.model_type}. Choose a BERT.")
    return family, model.base_model.get_submodule(family.layer)


def add_word_shapes(model: Any) -> None:
    """Give the table of token types a row for each shape, all alike to begin with."""
    embeddings = model.base_model.embeddings
    rows = embeddings.token_type_embeddings.weight.detach()[:1].repeat(N_SHAPES, 1)
    embeddings.token_type_embeddings = nn.Embedding(N_SHAPES, rows.shape[1], _weight=rows)
    model.config.type_vocab_size = N_SHAPES
