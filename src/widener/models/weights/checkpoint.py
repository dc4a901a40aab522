"""A Hugging Face model folder, or one that holds only what was trained on another."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from widener.errors import ModelError
from widener.models.running.encoder import Task

SETTINGS_FILE = "widener.json"
# In config.json, so that a cache filled by `transformers` is known to lack the settings.
SETTINGS_FLAG = "has_widener_settings"

# Other keys of ours in config.json, which training hands on from a base.
RECASE, WORD_SHAPES, UNSPACED = "widener_recase", "widener_word_shapes", "widener_unspaced"
BASE = "widener_base"  # of a folder with a CHANGES_FILE
CHECKSUMS = "widener_base_sha256"  # of the base's files

ADAPTER_CONFIG, ADAPTER_FILE = "adapter_config.json", "adapter_model.safetensors"
CHANGES_FILE = "changes.safetensors"  # for what no adapter can hold
WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # in order of preference
TOKENIZER_FILES = ("tokenizer.json", "vocab.*", "*.model")
# RoBERTa and its kin count positions on from the padding id.
_AFTER_PADDING = {
    *("roberta", "roberta-prelayernorm", "xlm-roberta", "xlm-roberta-xl", "camembert", "xmod"),
    *("data2vec-text", "ibert", "lilt", "longformer", "luke", "markuplm", "mpnet"),
}
HEADS: dict[Task, tuple[str, str]] = {
    "tag": ("ForTokenClassification", "tagging"),
    "classify": ("ForSequenceClassification", "classification"),
    "answer": ("ForQuestionAnswering", "question-answering"),
}


def first_position(config: dict[str, Any]) -> int:
    after_padding = config.get("model_type") in _AFTER_PADDING
    return int(config.get("pad_token_id", 1)) + 1 if after_padding else 0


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
    base: "Checkpoint | None" = None  # where the folder holds only its changes to that

    @classmethod
    def at(cls, name: str, folder: Path) -> "Checkpoint":
        return cls(name, folder, read_json(folder / "config.json"))

    @property
    def weights(self) -> list[Path]:
        """The files of the unchanged weights, or none unless all of them are there."""
        if self.base:
            return self.base.weights
        for name in WEIGHT_FILES:
            if (self.folder / name).is_file():  # before any index, as in `transformers`
                return [self.folder / name]
            shards = read_json(self.folder / f"{name}.index.json").get("weight_map", {}).values()
            files = [self.folder / shard for shard in sorted(set(shards))]
            if files and all(file.is_file() for file in files):
                return files
        return []

    @property
    def changes(self) -> list[Path]:
        files = (self.folder / name for name in (ADAPTER_FILE, CHANGES_FILE))
        return [file for file in files if file.is_file()] if self.base else []

    @property
    def base_name(self) -> str | None:
        """The model that this folder changes, unless it has all its weights itself."""
        adapter = read_json(self.folder / ADAPTER_CONFIG)
        named: str | None = adapter.get("base_model_name_or_path") or self.config.get(BASE)
        return named if self.base or not self.weights else None

    @property
    def has_tokenizer(self) -> bool:
        return any(any(self.folder.glob(pattern)) for pattern in TOKENIZER_FILES)

    @property
    def tokenizer_folder(self) -> Path:
        return self.base.folder if self.base and not self.has_tokenizer else self.folder

    @property
    def files(self) -> list[Path]:
        """All that decide the model's result."""
        folders = dict.fromkeys([self.folder, self.tokenizer_folder])
        small = [file for folder in folders for file in sorted(folder.iterdir())]
        return [
            *self.weights,
            *self.changes,
            *(file for file in small if file.suffix in (".json", ".txt", ".model")),
        ]

    def checksums(self) -> dict[str, str]:
        """Of what an adapter relies on."""
        sums = {}
        for path in filter(Path.is_file, [*self.weights, self.folder / "tokenizer.json"]):
            with path.open("rb") as file:
                sums[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
        return sums

    def check_base(self) -> None:
        if not self.base or not (recorded := self.config.get(CHECKSUMS)):
            return
        found = self.base.checksums()
        if other := [name for name in recorded if found.get(name) != recorded[name]]:
            raise ModelError(
                f"{self.name} was trained on another {self.base.name}: the checksum of "
                f"{self.base.folder / other[0]} differs. Delete that model and download it again."
            )

    @property
    def labels(self) -> list[str]:
        names = self.config.get("id2label") or {"0": "LABEL_0", "1": "LABEL_1"}
        return [str(names[key]) for key in sorted(names, key=int)]

    @property
    def longest_input(self) -> int:
        stated = read_json(self.tokenizer_folder / "tokenizer_config.json").get("model_max_length")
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
        if self.config.get("quantization_config"):
            raise ModelError(
                f"{self.name} has quantised weights, which widener cannot read. "
                "Give the model that it was made from: widener quantises that itself."
            )
        names = self.config.get("architectures")
        if task and names and self.task != task:
            raise ModelError(
                f"{self.name} has no {HEADS[task][1]} head (it is a {names[0]}). "
                f"Choose a fine-tuned model, or make one: `widener train --base {self.name}`"
            )
