"""The defaults for new labels with few examples. All were chosen on dev: see docs/own-labels.md."""

from dataclasses import replace

from widener.models.model import Model
from widener.models.running.families import family_of
from widener.models.weights.checkpoint import ADAPTER_CONFIG
from widener.training.options import TrainOptions
from widener.training.schedule import Defaults

FEW_PIECES = 100_000
_STEPS, _RANK = 160, 16
_USUAL_WIDTH, _MOST_BOOST = 768, 4


def defaults_for_few(usual: Defaults, base: Model, is_adding: bool) -> Defaults:
    """A head that starts fitted needs fewer updates, and a narrow encoder a higher rate."""
    width = base.checkpoint.config.get("hidden_size", _USUAL_WIDTH)
    boost = 1 if is_adding else min(max((_USUAL_WIDTH / width) ** 2, 1), _MOST_BOOST)
    return replace(usual, learning_rate=boost * usual.learning_rate, least_steps=_STEPS)


def options_for_few(given: TrainOptions, base: Model, int8: bool) -> TrainOptions:
    """An adapter is trained as one, unless an option says which weights to move or how fast."""
    chosen = (given.adapter, given.layers, given.freeze_layers, given.freeze_embeddings)
    if any(chosen) or given.learning_rate or not (base.checkpoint.folder / ADAPTER_CONFIG).exists():
        return given
    config = base.checkpoint.config
    n_frozen = config[family.n_layers] // 3 if (family := family_of(config)) else 0
    precision = "int8" if int8 and given.mixed_precision == "auto" else given.mixed_precision
    return replace(given, adapter=_RANK, freeze_layers=n_frozen or None, mixed_precision=precision)
