"""Writes the ONNX graph of a BERT-family model straight from its safetensors.

The windows of a batch lie end to end as [n_pieces, width], so that no matrix product is spent
on padding. Only attention sees them as [n_windows, longest, width].
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from widener.context.pieces import Floats
from widener.errors import ModelError
from widener.models.checkpoint import HEADS, Checkpoint, first_position
from widener.models.encoder import Task
from widener.models.families import ACTIVATIONS, FAMILIES
from widener.options import Precision

_FUSED = "com.microsoft"
_FUSED_OPERATORS = ("Gelu", "FastGelu", "MultiHeadAttention", "DynamicQuantizeMatMul")
_WEIGHTS = "weights.bin"
_ALIGNMENT = 65536  # lets the runtime map a tensor instead of copying it
# Seven bits: without VNNI, x86 adds pairs of 8-bit products in 16 bits, which would saturate.
_LARGEST_WEIGHT = 63


def write_graph(checkpoint: Checkpoint, task: Task, precision: Precision, path: Path) -> None:
    with path.with_name(_WEIGHTS).open("wb") as data:
        graph = _Graph(checkpoint, data, precision == "int8")
        logits = graph.head(graph.encoder(), task)
    inputs = [
        helper.make_tensor_value_info(name, kind, shape)
        for name, kind, shape in [
            *(
                (name, TensorProto.INT64, ["pieces"])
                for name in ("ids", "types", "positions", "unpad")
            ),
            ("pad", TensorProto.INT64, ["windows", "longest"]),
            ("lengths", TensorProto.INT32, ["windows"]),
        ]
    ]
    output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["rows", "outputs"])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "widener", inputs, [output], graph.tensors),
        ir_version=9,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
    )
    path.write_bytes(model.SerializeToString())


class _Graph:
    def __init__(self, checkpoint: Checkpoint, data: BinaryIO, int8: bool) -> None:
        self.nodes: list[NodeProto] = []
        self.tensors: list[TensorProto] = []
        self._checkpoint, self._config = checkpoint, checkpoint.config
        self._family = FAMILIES[self._config["model_type"]]
        self._data, self._int8 = data, int8
        self._stored: dict[str, tuple[Path, str]] = {}
        for file in checkpoint.weights:
            with safe_open(file, "np") as weights:
                for key in weights.keys():  # noqa: SIM118 (not a dict)
                    prefix, _, rest = key.partition(".")
                    name = rest if prefix in ("bert", "roberta", "distilbert") else key
                    self._stored[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = (
                        file,
                        key,
                    )

    def encoder(self) -> str:
        family = self._family
        positions = self._weight("embeddings.position_embeddings.weight")[
            first_position(self._config) :
        ]
        x = self._op("Gather", self._weight("embeddings.word_embeddings.weight"), "ids")
        if "embeddings.token_type_embeddings.weight" in self._stored:
            table = self._weight("embeddings.token_type_embeddings.weight")
            types = self._op("Min", "types", np.array(len(table) - 1, np.int64))
            x = self._op("Add", x, self._op("Gather", table, types))
        x = self._add_norm(x, self._op("Gather", positions, "positions"), "embeddings.LayerNorm")

        flat = self._constant(np.array([-1, positions.shape[1]], np.int64))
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
            x = self._add_norm(
                x, self._dense(y, layer + family.attention_out), layer + family.attention_norm
            )
            y = self._op(activation, self._dense(x, layer + family.up))
            x = self._add_norm(x, self._dense(y, layer + family.down), layer + family.out_norm)
        return x

    def head(self, x: str, task: Task) -> str:
        dense, activation, classifier = self._family.classifier
        name = {"tag": "classifier", "classify": classifier, "answer": "qa_outputs"}[task]
        if f"{name}.weight" not in self._stored:
            raise ModelError(
                f"{self._checkpoint.name} has no {HEADS[task][1]} head among its weights. "
                "Choose a fine-tuned model, or make one with `widener train`."
            )
        n_outputs, n_labels = len(self._weight(f"{name}.weight")), len(self._checkpoint.labels)
        if task != "answer" and n_outputs != n_labels:
            raise ModelError(
                f"{self._checkpoint.name} has {n_outputs} outputs but {n_labels} labels. "
                "Correct id2label in its config.json."
            )
        if task == "classify":
            first = self._op("Gather", "pad", np.array(0, np.int64), axis=1)
            x = self._op(activation, self._dense(self._op("Gather", x, first), dense, exact=True))
        return self._dense(x, name, exact=True)

    def _dense(self, x: str, *names: str, exact: bool = False) -> str:
        weight = np.concatenate([self._weight(f"{name}.weight") for name in names])  # [out, in]
        bias = np.concatenate([self._weight(f"{name}.bias") for name in names])
        if exact or not self._int8:
            return self._op("Gemm", x, weight, bias, transB=1)
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        quantised = np.round(weight.T / scales).astype(np.int8)
        # The operator has one scale for all its input, and a few pieces have huge activations.
        # Bringing every row to the same range first spares the others' precision.
        low, high = self._op("ReduceMin", x, axes=[1]), self._op("ReduceMax", x, axes=[1])
        size = self._op("Max", self._op("Neg", low), high, np.array(1e-12, np.float32))
        y = self._op("DynamicQuantizeMatMul", self._op("Div", x, size), quantised, scales)
        return self._op("Add", self._op("Mul", y, size), bias)

    def _add_norm(self, x: str, y: str, name: str) -> str:
        # Two operators: SkipLayerNormalization takes several times as long on a CPU.
        scale, shift = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        epsilon = float(self._config.get("layer_norm_eps", 1e-12))
        return self._op("LayerNormalization", self._op("Add", x, y), scale, shift, epsilon=epsilon)

    def _weight(self, name: str) -> Floats:
        if name not in self._stored:
            raise ModelError(
                f"{self._checkpoint.name} lacks the weight {name}. Copy or download it again."
            )
        file, key = self._stored[name]
        with safe_open(file, "np") as weights:  # opened each time, or the whole file stays resident
            return np.asarray(weights.get_tensor(key), np.float32)

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{kind}_{len(self.nodes)}"
        domain = _FUSED if kind in _FUSED_OPERATORS else None
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self.tensors)}"
        if array.nbytes < _ALIGNMENT:
            self.tensors.append(numpy_helper.from_array(array, name))
            return name
        # Written as it comes, so memory holds one tensor and the graph stays under protobuf's 2 GB.
        offset = self._data.seek(-self._data.tell() % _ALIGNMENT, 1)
        self._data.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in (("location", _WEIGHTS), ("offset", offset), ("length", array.nbytes)):
            tensor.external_data.add(key=key, value=str(value))
        self.tensors.append(tensor)
        return name
