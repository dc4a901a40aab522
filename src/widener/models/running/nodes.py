"""ONNX nodes and constants, and the int8 matrix product that tagging and training share."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from widener.context.pieces import Floats

WEIGHTS_FILE = "weights.bin"
_FUSED = "com.microsoft"
_FUSED_OPERATORS = ("Gelu", "FastGelu", "MatMulIntegerToFloat")
_ALIGNMENT = 65536  # lets the runtime map a tensor instead of copying it
# Seven bits: without VNNI, x86 adds pairs of 8-bit products in 16 bits, which would saturate.
_LARGEST_WEIGHT = 63


class Nodes:
    def __init__(self, data: BinaryIO | None = None) -> None:
        """Large constants go to `data`, if it is given, which lies beside the graph."""
        self._nodes: list[NodeProto] = []
        self._tensors: list[TensorProto] = []
        self._data = data

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        output = f"{kind}_{len(self._nodes)}"
        domain = _FUSED if kind in _FUSED_OPERATORS else None
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def int8_product(self, x: str, weight: Floats, least: float | None = None) -> str:
        """`x @ weight.T`. Each row has its own scale, so it cannot depend on the others.

        `least` is a bound below x, where one is known, which saves a search.
        """
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        quantised = np.round(weight.T / scales).astype(np.int8)
        along, zero = np.array([1], np.int64), np.array(128, np.uint8)
        sizes = [self.op("ReduceMax", x, along, keepdims=0)]
        if least is None:
            sizes.append(self.op("Neg", self.op("ReduceMin", x, along, keepdims=0)))
        size = self.op("Max", *sizes, np.array(1e-20 - (least or 0), np.float32))
        steps = self.op("Div", size, np.array(127, np.float32))
        zeros = self.op("Expand", zero, self.op("Shape", steps))
        rows = self.op("QuantizeLinear", x, steps, zeros, axis=0)
        one = np.array(1, np.float32)
        product = self.op("MatMulIntegerToFloat", rows, quantised, one, scales, zero)
        return self.op("Mul", product, self.op("Unsqueeze", steps, along))

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._tensors)}"
        if self._data is None or array.nbytes < _ALIGNMENT:
            self._tensors.append(numpy_helper.from_array(array, name))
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
        place = {"location": WEIGHTS_FILE, "offset": offset, "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._tensors.append(tensor)
        return name

    def model(self, inputs: Sequence[ValueInfoProto], output: str) -> bytes:
        rows = helper.make_tensor_value_info(output, TensorProto.FLOAT, ["rows", "outputs"])
        model: bytes = helper.make_model(
            helper.make_graph(self._nodes, "widener", inputs, [rows], self._tensors),
            ir_version=11,
            opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid(_FUSED, 1)],
        ).SerializeToString()
        return model
