"""The head's new rows, as a linear fit to what the encoder already tells apart.

Rows that start blank send noise into the encoder, and a short run ends before they have grown.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from widener.training.heads import output_layer
from widener.training.schedule import Example
from widener.training.unpadded import forward

_BATCH_WINDOWS, _ITERATIONS = 8, 60
_N_STRANGERS = 6  # for each piece of a name
# Towards the rows as they came, for features of length 1. Strangers hold them back too.
_PULL, _PULL_WITH_STRANGERS = 0.1, 0.03


def fit_rows(
    model: Any,
    examples: Sequence[Example],
    rows: Sequence[int],
    loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor],
    outside: int | None,
) -> None:
    """Only these rows change. Given the row of O, they spare the names of the other rows."""
    head = output_layer(model)
    features = _features(model, examples).float()
    targets = torch.cat([torch.from_numpy(one.targets) for one in examples]).to(features.device)
    with torch.no_grad():
        if outside is not None:
            old = [i for i in range(len(head.bias)) if i not in rows]
            more = _strangers(head, features, features[targets[:, old].any(1)], old, outside)
            features, targets = torch.cat([features, more[0]]), torch.cat([targets, more[1]])
        logits = head(features)
    # Centred and scaled, so that one pull suits every encoder.
    centre = features.mean(0)
    scale = (features - centre).norm(dim=1).mean()
    inputs = torch.nn.functional.pad((features - centre) / scale, (0, 1), value=1.0)
    change = features.new_zeros((len(rows), inputs.shape[1]), requires_grad=True)
    columns = torch.tensor(rows, device=features.device)
    pull = _PULL if outside is None else _PULL_WITH_STRANGERS
    optimizer = torch.optim.LBFGS([change], max_iter=_ITERATIONS, line_search_fn="strong_wolfe")

    def total() -> torch.Tensor:
        optimizer.zero_grad()
        value = loss(logits.index_add(1, columns, inputs @ change.T), targets)
        value = value + pull * change.square().sum()
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimizer.step(total)  # type: ignore[no-untyped-call]
    with torch.no_grad():
        weight = change[:, :-1] / scale
        head.weight[columns] += weight
        head.bias[columns] += change[:, -1] - weight @ centre


def _strangers(
    head: Any, features: torch.Tensor, others: torch.Tensor, old: list[int], outside: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """Made-up names from other fields, and the old tags that they should keep.

    Where most ORGs in the data are bands, nothing else says that a football club is none. Each has
    the features that the old rows see from a piece of a name, and the rest from one of `others`.
    """
    basis = torch.linalg.qr(head.weight[old].T).Q
    targets = features.new_zeros((len(features), len(head.bias)))
    targets[:, old] = head(features)[:, old].softmax(-1)
    names = (targets[:, outside] < 0.5).nonzero()[:, 0].repeat(_N_STRANGERS)
    rest = others[
        torch.randint(len(others), names.shape, generator=torch.Generator().manual_seed(0))
    ]
    return rest + (features[names] - rest) @ basis @ basis.T, targets[names]


def _features(model: Any, examples: Sequence[Example]) -> torch.Tensor:
    """[n_pieces, width]: what the head is given."""
    given: list[torch.Tensor] = []
    hook = output_layer(model).register_forward_pre_hook(lambda _, x: given.extend(x[0]))
    with hook, torch.no_grad():
        for i in range(0, len(examples), _BATCH_WINDOWS):
            forward(model.eval(), model, [one.window for one in examples[i : i + _BATCH_WINDOWS]])
    return torch.cat([x[: len(one.targets)] for x, one in zip(given, examples, strict=True)])
