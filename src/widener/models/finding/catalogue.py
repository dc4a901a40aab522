"""What `widener models` tells of the built-in models."""

from typing import Any

from widener.models.finding import hub
from widener.models.finding.lookup import BUILT_IN, built_in
from widener.models.weights.checkpoint import Checkpoint, read_json
from widener.options import DEFAULT_MODEL

FIGURES = BUILT_IN / "figures.json"  # written by benchmarks/speed/models.py


def catalogue() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "default": name == DEFAULT_MODEL,
            "base": (base := Checkpoint.at(name, folder).base_name),
            "downloaded": hub.cached(str(base)) is not None,
            **read_json(FIGURES).get(name, {}),
        }
        for name, folder in built_in().items()
    ]
