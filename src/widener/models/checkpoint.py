"""A Hugging Face model folder, found by path or by hub name."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from widener.errors import ModelError, first_line
from widener.models.encoder import Task

SETTINGS_FILE = "widener.json"
# In config.json, so that a cache filled by `transformers` is known to lack the settings.
SETTINGS_FLAG = "has_widener_settings"

_SMALL_FILES = ["*config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", SETTINGS_FILE]
_TOKENIZER_FILES = ("tokenizer.json", "vocab.*", "*.model")
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # in order of preference
HEADS: dict[Task, tuple[str, str]] = {
    "tag": ("ForTokenClassification", "tagging"),
    "classify": ("ForSequenceClassification", "classification"),
    "answer": ("ForQuestionAnswering", "question-answering"),
}


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa and its kin count positions on from the padding id."""
    offset = config.get("model_type") in (
        "roberta",
        "xlm-roberta",
        "camembert",
        "longformer",
        "mpnet",
    )
    return int(config.get("pad_token_id", 1)) + 1 if offset else 0


def read_json(path: Path) -> dict[str, Any]:
    """One of a model's JSON files; empty if the model has none."""
    if not path.is_file():
        return {}
    try:
        content = json.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise ModelError(
            f"{path} is damaged ({error}). Copy or download the model again."
        ) from None
    if not isinstance(content, dict):
        raise ModelError(f"{path} holds no JSON object. Copy or download the model again.")
    return content


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    config: dict[str, Any]

    @property
    def weights(self) -> list[Path]:
        """The weight files, or none unless all of them are there."""
        for name in _WEIGHT_FILES:
            shards = read_json(self.folder / f"{name}.index.json").get("weight_map", {}).values()
            files = [self.folder / shard for shard in sorted(set(shards)) or [name]]
            if all(file.is_file() for file in files):
                return files
        return []

    @property
    def labels(self) -> list[str]:
        names = self.config.get("id2label") or {"0": "LABEL_0", "1": "LABEL_1"}
        return [str(names[key]) for key in sorted(names, key=int)]

    @property
    def longest_input(self) -> int:
        stated = read_json(self.folder / "tokenizer_config.json").get("model_max_length")
        positions = self.config.get("max_position_embeddings", self.config.get("n_positions", -1))
        limits = [
            int(n) for n in (stated, positions - first_position(self.config)) if n and 0 < n < 1e9
        ]
        return min(limits, default=512)

    @property
    def task(self) -> Task | None:
        names = self.config.get("architectures") or []
        return next(
            (t for t, (end, _) in HEADS.items() if any(n.endswith(end) for n in names)), None
        )

    def check(self, task: Task | None) -> None:
        """Refuse a model that needs its own code or has another task's head."""
        if self.config.get("auto_map"):
            raise ModelError(
                f"{self.name} needs code of its own, which widener never runs. "
                "Choose another model."
            )
        names = self.config.get("architectures")
        if task and names and self.task != task:
            raise ModelError(
                f"{self.name} has no {HEADS[task][1]} head (it is a {names[0]}). "
                f"Choose a fine-tuned model, or make one: widener train --base {self.name}"
            )


def find_checkpoint(model: str | Path, task: Task | None) -> Checkpoint:
    """A folder as it is; a hub name from the cache or, only if it is not there, the hub."""
    name, folder = str(model), Path(model).expanduser()
    if folder.is_dir():
        checkpoint = _at(name, folder)
    elif folder.exists():
        raise ModelError(f"{name} is a file. Give the model's folder, the one with config.json.")
    elif isinstance(model, Path) or name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise ModelError(f"{name}: no such model folder. Check the path.")
    else:
        checkpoint = _cached(name) or _download(name, task)
    if not checkpoint.config:
        raise ModelError(f"{name} has no config.json. Give the folder of a Hugging Face model.")
    checkpoint.check(task)
    if not checkpoint.weights:
        raise ModelError(f"{name} has no {' or '.join(_WEIGHT_FILES)}. Copy or download it again.")
    return checkpoint


def _at(name: str, folder: Path) -> Checkpoint:
    return Checkpoint(name, folder, read_json(folder / "config.json"))


def _cached(name: str) -> Checkpoint | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        raise ModelError(
            f"{name!r} is neither a folder nor a hub name. Check the spelling."
        ) from None
    if not isinstance(config, str):
        return None
    found = _at(name, Path(config).parent)
    has_tokenizer = any(any(found.folder.glob(pattern)) for pattern in _TOKENIZER_FILES)
    has_settings = SETTINGS_FLAG not in found.config or (found.folder / SETTINGS_FILE).exists()
    return found if found.weights and has_tokenizer and has_settings else None


def _download(name: str, task: Task | None) -> Checkpoint:
    from huggingface_hub import snapshot_download

    def fetch(patterns: list[str]) -> Checkpoint:
        try:
            return _at(
                name, Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*"))
            )
        except Exception as error:  # the hub's client raises its HTTP library's errors too
            raise ModelError(
                f"{name} is not a folder and could not be downloaded ({first_line(error)}). "
                "Check the name and the connection; a private model needs `hf auth login`."
            ) from error

    # The weights come last: a wrong model is refused early, and having them implies the rest.
    checkpoint = fetch(_SMALL_FILES)
    checkpoint.check(task)
    for file in _WEIGHT_FILES:
        if checkpoint.config and not checkpoint.weights:
            checkpoint = fetch([file, f"{file}.index.json", file.replace(".", "-*-of-*.")])
    return checkpoint
