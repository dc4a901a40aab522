"""Frozen layers multiplied in int8, forwards and backwards: twice the speed of fp32 on a CPU."""

from typing import Any

import torch
from onnx import TensorProto, helper

from widener.context.pieces import Floats
from widener.models.running.nodes import Nodes
from widener.models.running.onnx_encoder import open_session


class Int8Linear:
    def __init__(self, layer: torch.nn.Linear) -> None:
        self._weight, self._bias = layer.weight, layer.bias
        matrix = layer.weight.detach().numpy()
        self._sessions = _session(matrix), _session(matrix.T)

    def __call__(self, x: torch.Tensor) -> Any:
        """What the layer gives for [n_pieces, n_inputs]."""
        # A few columns are huge in every row, and would leave the others no precision.
        centre = x.detach().mean(0)
        y = _Product.apply(x - centre, self._sessions)  # type: ignore[no-untyped-call]
        shift = self._weight @ centre
        return y.add_(shift if self._bias is None else shift + self._bias)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: torch.Tensor, sessions: tuple[Any, Any]) -> torch.Tensor:
        context.transposed = sessions[1]
        return _run(sessions[0], x)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _run(context.transposed, gradient), None


def _session(weight: Floats) -> Any:
    nodes = Nodes()
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["pieces", weight.shape[1]])
    # Without an arena, or each of some 150 sessions would keep its own largest batch.
    return open_session(nodes.model([x], nodes.int8_product("x", weight)), arena=False)


def _run(session: Any, x: torch.Tensor) -> torch.Tensor:
    return torch.from_numpy(session.run(None, {"x": x.detach().contiguous().numpy()})[0])
