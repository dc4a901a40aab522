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
    helper.make_tensor_value_info("mask", TensorProto.FLOAT, ["windows", 1, "longest", "longest"]),
    helper.make_tensor_value_info("wanted", TensorProto.INT64, ["wanted"]),
]
_LEAST_ACTIVATION = -0.1701  # of GELU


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
        self._lacks: dict[str, Floats] = {}  # what is left out of an output, mostly to centre it

    def encoder(self) -> str:
        family, weights = self._family, self._weights
        positions = weights["embeddings.position_embeddings.weight"][first_position(self._config) :]
        x = self._op("Gather", weights["embeddings.word_embeddings.weight"], "ids")
        if "embeddings.token_type_embeddings.weight" in weights.names:
            table = weights["embeddings.token_type_embeddings.weight"]
            types = self._op("Min", "types", np.array(len(table) - 1, np.int64))
            x = self._op("Add", x, self._op("Gather", table, types))
        x = self._add_norm(x, self._op("Gather", positions, "positions"), "embeddings.LayerNorm")

        n_layers = self._config[family.n_layers]
        for i in range(n_layers):
            layer = f"{family.layer}.{i}."
            y = self._attention(x, layer, positions.shape[1])
            rows = "unpad"
            if i == n_layers - 1:  # nothing attends to this layer, so rows may be left out
                x, rows = self._rows(x, "wanted"), self._op("Gather", rows, "wanted")
            y = self._dense(self._rows(y, rows), layer + family.attention_out, added_to=x)
            x = self._add_norm(x, y, layer + family.attention_norm)
            x = self._add_norm(x, self._feed_forward(x, layer), layer + family.out_norm)
        return x

    def _attention(self, x: str, layer: str, width: int) -> str:
        """[n_windows * longest, width]"""
        weight, bias = self._linear(x, *(layer + name for name in self._family.attention))
        flat, n_heads = np.array([-1, width], np.int64), self._config[self._family.n_heads]
        # Query, key and value come from one product, as three rows for each piece.
        qkv = self._op("Reshape", self._product(x, weight), flat)
        thrice = self._op("Mul", "pad", np.array(3, np.int64))
        query, key, value = (
            self._op("Gather", qkv, self._op("Add", thrice, np.array(i, np.int64)))
            for i in range(3)
        )
        # The keys' bias cancels in the softmax, and the values' comes through it whole.
        query = self._op("Add", query, bias[:width])
        y = self._op(
            "Attention", query, key, value, "mask", q_num_heads=n_heads, kv_num_heads=n_heads
        )
        y = self._op("Reshape", y, flat)
        self._lacks[y] = bias[-width:]
        return y

    def _feed_forward(self, x: str, layer: str) -> str:
        activation = ACTIVATIONS[self._config.get(self._family.activation, "gelu")]
        up = layer + self._family.up
        if self._int8 and activation != "Relu":
            # It adds the bias too, and is nearer to the exact GELU than int8 can tell.
            weight, bias = self._linear(x, up)
            y = self._op("FastGelu", self._product(x, weight), bias)
        else:
            y = self._op(activation, self._dense(x, up))
        return self._dense(y, layer + self._family.down, added_to=x, least=_LEAST_ACTIVATION)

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
            x = self._op(activation, self._exact(self._rows(x, first), dense))
        return self._exact(x, name)

    def _rows(self, x: str, indices: str) -> str:
        rows = self._op("Gather", x, indices)
        self._lacks[rows] = self._lacks[x]
        return rows

    def _linear(self, x: str, *names: str) -> tuple[Floats, Floats]:
        """The weight, [out, in], and a bias that makes up for what `x` lacks, at no cost to run."""
        weight = np.concatenate([self._weights[f"{name}.weight"] for name in names])
        bias = np.concatenate([self._weights[f"{name}.bias"] for name in names])
        if x in self._lacks:
            bias += (weight * self._lacks[x]).sum(axis=1)
        return weight, bias

    def _product(self, x: str, weight: Floats, least: float | None = None) -> str:
        if self._int8:
            return self._nodes.int8_product(x, weight, least)
        return self._op("Gemm", x, weight, transB=1)

    def _dense(self, x: str, name: str, added_to: str = "", least: float | None = None) -> str:
        weight, bias = self._linear(x, name)
        return self._op("Add", self._product(x, weight, least), bias + self._lacks.get(added_to, 0))

    def _exact(self, x: str, name: str) -> str:
        return self._op("Gemm", x, *self._linear(x, name), transB=1)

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
