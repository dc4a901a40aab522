"""Writes the ONNX graph of a BERT-family model straight from its safetensors.

The windows of a batch lie end to end as [n_pieces, width], so that no matrix product is spent
on padding. Only attention sees them as [n_windows, longest, width].
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper

from widener.context.pieces import Floats
from widener.errors import ModelError
from widener.models.running.encoder import Input, Task
from widener.models.running.families import ACTIVATIONS, FAMILIES
from widener.models.running.nodes import WEIGHTS_FILE, Nodes
from widener.models.running.onnx_encoder import feed, open_session
from widener.models.weights.checkpoint import HEADS, Checkpoint, first_position
from widener.models.weights.tensors import Weights
from widener.options import Precision

_INPUTS = [
    *(
        helper.make_tensor_value_info(name, TensorProto.INT64, ["pieces"])
        for name in ("ids", "types", "positions", "unpad")
    ),
    helper.make_tensor_value_info("pad", TensorProto.INT64, ["windows", "longest"]),
    helper.make_tensor_value_info("lengths", TensorProto.INT32, ["windows"]),
]


def write_graph(
    checkpoint: Checkpoint, task: Task, precision: Precision, probe: Input, path: Path
) -> None:
    """A few columns of each layer norm are huge for every piece, and cost the rest their precision.

    So for int8, a first graph reads `probe`, and the real one has those columns centred.
    """
    weights, int8 = Weights(checkpoint), precision == "int8"
    centres: dict[str, Floats] = {}
    for is_last in (False, True) if int8 else (True,):
        with path.with_name(WEIGHTS_FILE).open("wb") as data:
            nodes = Nodes(data)
            graph = _Graph(checkpoint, weights, nodes, int8, centres)
            output = graph.head(graph.encoder(), task)
            if not is_last:
                output = nodes.op("Concat", *graph.norms.values(), axis=1)
        path.write_bytes(nodes.model(_INPUTS, output))
        if not is_last:
            (rows,) = open_session(path).run(None, feed([probe], len(probe.ids)))
            centres = dict(
                zip(graph.norms, np.split(np.median(rows, 0), len(graph.norms)), strict=True)
            )


class _Graph:
    def __init__(
        self,
        checkpoint: Checkpoint,
        weights: Weights,
        nodes: Nodes,
        int8: bool,
        centres: Mapping[str, Floats],
    ) -> None:
        self._checkpoint, self._config, self._weights = checkpoint, checkpoint.config, weights
        self._family = FAMILIES[self._config["model_type"]]
        self._nodes, self._op, self._int8, self._centres = nodes, nodes.op, int8, centres
        self.norms: dict[str, str] = {}  # each layer norm's output
        self._lacks: dict[str, Floats] = {}  # what was taken from an output to centre it

    def encoder(self) -> str:
        family, weights = self._family, self._weights
        positions = weights["embeddings.position_embeddings.weight"][first_position(self._config) :]
        x = self._op("Gather", weights["embeddings.word_embeddings.weight"], "ids")
        if "embeddings.token_type_embeddings.weight" in weights.names:
            table = weights["embeddings.token_type_embeddings.weight"]
            types = self._op("Min", "types", np.array(len(table) - 1, np.int64))
            x = self._op("Add", x, self._op("Gather", table, types))
        x = self._add_norm(x, self._op("Gather", positions, "positions"), "embeddings.LayerNorm")

        flat = self._nodes.constant(np.array([-1, positions.shape[1]], np.int64))
        # Query, key and value come from one product, as three rows for each piece.
        thrice = self._op("Mul", "pad", np.array(3, np.int64))
        rows = [self._op("Add", thrice, np.array(i, np.int64)) for i in range(3)]
        activation = ACTIVATIONS[self._config.get(family.activation, "gelu")]
        for i in range(self._config[family.n_layers]):
            layer = f"{family.layer}.{i}."
            qkv = self._op(
                "Reshape", self._dense(x, *(layer + name for name in family.attention)), flat
            )
            padded = [self._op("Gather", qkv, row) for row in rows]
            y = self._op(
                "MultiHeadAttention", *padded, "", "lengths", num_heads=self._config[family.n_heads]
            )
            y = self._op("Gather", self._op("Reshape", y, flat), "unpad")
            y = self._dense(y, layer + family.attention_out, added_to=x)
            x = self._add_norm(x, y, layer + family.attention_norm)
            y = self._op(activation, self._dense(x, layer + family.up))
            y = self._dense(y, layer + family.down, added_to=x)
            x = self._add_norm(x, y, layer + family.out_norm)
        return x

    def head(self, x: str, task: Task) -> str:
        dense, activation, classifier = self._family.classifier
        name = {"tag": "classifier", "classify": classifier, "answer": "qa_outputs"}[task]
        if f"{name}.weight" not in self._weights.names:
            raise ModelError(
                f"{self._checkpoint.name} has no {HEADS[task][1]} head among its weights. "
                "Choose a fine-tuned model, or make one with `widener train`."
            )
        n_outputs, n_labels = len(self._weights[f"{name}.weight"]), len(self._checkpoint.labels)
        if task != "answer" and n_outputs != n_labels:
            raise ModelError(
                f"{self._checkpoint.name} has {n_outputs} outputs but {n_labels} labels. "
                "Correct id2label in its config.json."
            )
        if task == "classify":
            first = self._op("Gather", "pad", np.array(0, np.int64), axis=1)
            pooled = self._op("Gather", x, first)
            if x in self._lacks:
                self._lacks[pooled] = self._lacks[x]
            x = self._op(activation, self._dense(pooled, dense, exact=True))
        return self._dense(x, name, exact=True)

    def _dense(self, x: str, *names: str, exact: bool = False, added_to: str = "") -> str:
        weight = np.concatenate([self._weights[f"{name}.weight"] for name in names])  # [out, in]
        bias = np.concatenate([self._weights[f"{name}.bias"] for name in names])
        # The bias makes up for centring, which so costs nothing to run.
        if x in self._lacks:
            bias += (weight * self._lacks[x]).sum(axis=1)
        bias += self._lacks.get(added_to, 0)
        if exact or not self._int8:
            return self._op("Gemm", x, weight, bias, transB=1)
        return self._op("Add", self._nodes.int8_product(x, weight), bias)

    def _add_norm(self, x: str, y: str, name: str) -> str:
        scale, shift = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        centre = self._centres.get(name, np.zeros_like(shift))
        epsilon = float(self._config.get("layer_norm_eps", 1e-12))
        # Two operators: SkipLayerNormalization takes several times as long on a CPU.
        x = self._op(
            "LayerNormalization", self._op("Add", x, y), scale, shift - centre, epsilon=epsilon
        )
        self.norms[name], self._lacks[x] = x, centre
        return x
