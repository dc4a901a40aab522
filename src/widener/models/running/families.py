"""The encoders that run without PyTorch: one architecture under two sets of names."""

from dataclasses import dataclass, replace
from typing import Any

from widener.models.weights.checkpoint import Checkpoint

ACTIVATIONS = {
    "gelu": "Gelu",
    "gelu_new": "FastGelu",
    "gelu_pytorch_tanh": "FastGelu",
    "relu": "Relu",
}


@dataclass(frozen=True)
class Family:
    # keys of config.json
    n_layers: str
    n_heads: str
    activation: str
    # names of weights; those of a layer follow `layer`
    layer: str
    attention: tuple[str, str, str]
    attention_out: str
    attention_norm: str
    up: str
    down: str
    out_norm: str
    classifier: tuple[str, str, str]  # a dense layer, its activation, the output layer


_BERT = Family(
    n_layers="num_hidden_layers",
    n_heads="num_attention_heads",
    activation="hidden_act",
    layer="encoder.layer",
    attention=("attention.self.query", "attention.self.key", "attention.self.value"),
    attention_out="attention.output.dense",
    attention_norm="attention.output.LayerNorm",
    up="intermediate.dense",
    down="output.dense",
    out_norm="output.LayerNorm",
    classifier=("pooler.dense", "Tanh", "classifier"),
)
_ROBERTA = replace(_BERT, classifier=("classifier.dense", "Tanh", "classifier.out_proj"))
_DISTILBERT = Family(
    n_layers="n_layers",
    n_heads="n_heads",
    activation="activation",
    layer="transformer.layer",
    attention=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
    attention_out="attention.out_lin",
    attention_norm="sa_layer_norm",
    up="ffn.lin1",
    down="ffn.lin2",
    out_norm="output_layer_norm",
    classifier=("pre_classifier", "Relu", "classifier"),
)
FAMILIES = {
    "bert": _BERT,
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "distilbert": _DISTILBERT,
}


def family_of(config: dict[str, Any]) -> Family | None:
    family = FAMILIES.get(config.get("model_type", ""))
    ordinary = (
        family is not None
        and config.get(family.activation, "gelu") in ACTIVATIONS
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and not config.get("pruned_heads")
    )
    return family if ordinary else None


def needs_torch(checkpoint: Checkpoint) -> str | None:
    """Why the checkpoint cannot run on ONNX Runtime, if it cannot."""
    if family_of(checkpoint.config) is None:
        return f"this {checkpoint.config.get('model_type')} architecture"
    return None if checkpoint.weights[0].suffix == ".safetensors" else "a model with .bin weights"
