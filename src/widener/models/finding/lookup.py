"""From what a user calls a model to its files: a folder, a built-in name or a hub name."""

from dataclasses import replace
from pathlib import Path

from widener.errors import ModelError
from widener.models.finding import hub
from widener.models.running.encoder import Task
from widener.models.weights.changes import adapted_config
from widener.models.weights.checkpoint import (
    ADAPTER_CONFIG,
    ADAPTER_FILE,
    BASE,
    CHANGES_FILE,
    WEIGHT_FILES,
    Checkpoint,
    read_json,
)
from widener.options import DEFAULT_MODEL

BUILT_IN = Path(__file__).parents[1] / "built_in"


def built_in() -> dict[str, Path]:
    return {config.parent.name: config.parent for config in sorted(BUILT_IN.glob("*/config.json"))}


def find_checkpoint(model: str | Path | None, task: Task | None) -> Checkpoint:
    """None is the default tagger, whatever folders there are."""
    if model is None:
        return _whole(Checkpoint.at(DEFAULT_MODEL, BUILT_IN / DEFAULT_MODEL), task)
    return _whole(_located(model, task), task)


def is_at_hand(model: str | None) -> bool:
    """Whether it is the default, built in, a folder, or in the hub's cache."""
    if model is None or model in built_in() or Path(model).expanduser().is_dir():
        return True
    try:
        return hub.cached(model) is not None
    except ModelError:  # not even a hub name
        return False


def _located(model: str | Path, task: Task | None) -> Checkpoint:
    name, folder = str(model), Path(model).expanduser()
    holds_model = any((folder / file).is_file() for file in ("config.json", ADAPTER_CONFIG))
    if isinstance(model, str) and model in built_in() and not holds_model:
        return Checkpoint.at(name, BUILT_IN / name)
    if folder.is_dir():
        return Checkpoint.at(name, folder)
    if folder.exists():
        raise ModelError(f"{name} is a file. Give the model's folder, the one with config.json.")
    is_path = name.startswith((".", "/", "~")) or name.partition("@")[0].count("/") > 1
    if isinstance(model, Path) or is_path:
        raise ModelError(f"{name}: no such model folder. Check the path.")
    return hub.cached(name) or hub.download(name, task)


def _whole(checkpoint: Checkpoint, task: Task | None) -> Checkpoint:
    if checkpoint.base_name:
        checkpoint = _with_base(checkpoint, checkpoint.base_name)
    if not checkpoint.config:
        raise ModelError(
            f"{checkpoint.name} has no config.json. Give the folder of a Hugging Face model."
        )
    checkpoint.check(task)
    if not checkpoint.weights:
        raise ModelError(
            f"{checkpoint.name} has no {' or '.join(WEIGHT_FILES)}. Copy or download it again."
        )
    return checkpoint


def _with_base(checkpoint: Checkpoint, name: str) -> Checkpoint:
    revision = read_json(checkpoint.folder / ADAPTER_CONFIG).get("revision")
    try:
        base = _located(
            f"{name}@{revision}" if revision and not Path(name).is_dir() else name, None
        )
        if base.base_name:
            raise ModelError(f"{name} is an adapter too. Merge it with `widener export`.")
        checkpoint = replace(checkpoint, base=_whole(base, None))
    except ModelError as error:
        raise ModelError(f"{checkpoint.name} needs its base: {error}") from error
    if not checkpoint.changes:
        file = CHANGES_FILE if BASE in checkpoint.config else ADAPTER_FILE
        raise ModelError(f"{checkpoint.name} has no {file}. Copy or download it again.")
    return replace(checkpoint, config=adapted_config(checkpoint, base))
