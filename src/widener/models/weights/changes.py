"""What was trained on a base: PEFT's low-rank adapters, new tensors, and differences in int8."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from widener.context.pieces import Floats
from widener.errors import ModelError, first_line
from widener.models.running.encoder import Task
from widener.models.weights.adapter_options import unread_option
from widener.models.weights.checkpoint import ADAPTER_CONFIG, HEADS, Checkpoint, read_json

SCALES = ".scales"  # ends the name of the row scales of a difference
_TASKS: dict[str, Task] = {"TOKEN_CLS": "tag", "SEQ_CLS": "classify", "QUESTION_ANS": "answer"}
TASK_TYPES = {task: name for name, task in _TASKS.items()}
_WRAPPERS = re.compile(r"^base_model\.model\.|\.(?:base_layer|modules_to_save|token_adapter)(?=\.)")
# PEFT saves these, and computes no output from them.
_IDLE = re.compile(r"\.original_module\.|\.lora_velora_embed$|\.position_ids$")
_PARTS = {  # of a layer's adapter
    *("A.weight", "B.weight", "B.bias", "embedding_A", "embedding_B"),
    *("magnitude_vector", "magnitude_vector.weight"),
}
_ROWS = ".trainable_tokens_delta"  # despite the name, they take the place of the base's rows
_WORDS = ("word_embeddings", "tok_embeddings", "embed_tokens", "wte")
# All that an adapter may bring and its base lack.
_HEAD = re.compile(
    r"(classifier(\.dense|\.out_proj)?|pre_classifier|qa_outputs|pooler\.dense)\.(weight|bias)"
)


def plain_name(key: str) -> str:
    """A weight's name, whichever family or age of checkpoint it is from."""
    prefix, _, rest = key.partition(".")
    name = rest if prefix in ("bert", "roberta", "distilbert") else key
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


def adapted_config(checkpoint: Checkpoint, base: Checkpoint) -> dict[str, Any]:
    """PEFT saves no config.json: it is the base's, with the head that the adapter brings."""
    adapter = read_json(checkpoint.folder / ADAPTER_CONFIG)
    if unread := unread_option(adapter):
        raise _unreadable(checkpoint.name, unread)
    config = base.config | checkpoint.config
    if checkpoint.config.get("architectures") and checkpoint.task:
        return config
    whole = Changes(checkpoint).whole
    task = _TASKS.get(adapter.get("task_type") or "")
    if task:
        config["architectures"] = [HEADS[task][0]]
    for name in whole.keys() & {"classifier.weight", "classifier.out_proj.weight"}:
        n_labels = len(config.get("id2label") or ())
        if n_labels != len(whole[name]) and "id2label" not in checkpoint.config:
            config["id2label"] = {str(i): f"LABEL_{i}" for i in range(len(whole[name]))}
            config.pop("label2id", None)
    for name, table in whole.items():
        if name.removesuffix(".weight").rpartition(".")[2] in _WORDS:  # it may have new tokens
            config["vocab_size"] = len(table)
    return config


def _unreadable(name: str, what: str) -> ModelError:
    return ModelError(
        f"{name} is an adapter with {what}, which widener cannot read. "
        "Merge it with PEFT's merge_and_unload, and save that."
    )


class Changes:
    def __init__(self, checkpoint: Checkpoint) -> None:
        import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16, but is too slow for every start)

        self._name = checkpoint.name
        self._options = read_json(checkpoint.folder / ADAPTER_CONFIG)
        try:
            stored = {
                _WRAPPERS.sub("", key): tensor
                for file in checkpoint.changes
                for key, tensor in load_file(file).items()
                if not _IDLE.search(key)
            }
        except SafetensorError as error:
            raise ModelError(
                f"{self._name} is damaged ({first_line(error)}). Copy or download it again."
            ) from error
        self.whole: dict[str, Floats] = {}
        self._low_rank: dict[str, dict[str, Floats]] = {}  # by layer, then by part
        self._full_names: dict[str, str] = {}
        self._differences: dict[str, tuple[NDArray[np.int8], Floats]] = {}
        self._rows: dict[str, tuple[list[int], Floats]] = {}  # by table
        for key in [key.removesuffix(SCALES) for key in stored if key.endswith(SCALES)]:
            self._differences[plain_name(key)] = stored.pop(key), stored.pop(key + SCALES)
        for key, tensor in stored.items():
            value = tensor.astype(np.float32)
            layer, adapted, part = key.partition(".lora_")
            if key.endswith(_ROWS):
                table = key.removesuffix(_ROWS)
                self._rows[f"{plain_name(table)}.weight"] = self._indices(table, len(value)), value
            elif adapted:
                if part not in _PARTS:
                    raise _unreadable(self._name, f"the tensor {key}")
                self._low_rank.setdefault(plain_name(layer), {})[part] = value
                self._full_names[plain_name(layer)] = layer
            else:
                self.whole[plain_name(key)] = value
        if self._options.get("trainable_token_indices") and not self._rows:
            raise self._misfit("trainable_token_indices")

    @property
    def names(self) -> set[str]:
        """Of the weights that change."""
        return {*self.whole, *self._differences, *self._rows} | {
            f"{layer}.{'bias' if part == 'B.bias' else 'weight'}"
            for layer, parts in self._low_rank.items()
            for part in parts
        }

    def pairs(self) -> dict[str, tuple[Floats, Floats]] | None:
        """Each layer's (down, scaled up), unless the adapter is more than that."""
        plain = all(parts.keys() == {"A.weight", "B.weight"} for parts in self._low_rank.values())
        if self._differences or self._rows or not plain:
            return None
        return {
            layer: (
                parts["A.weight"],
                parts["B.weight"] * self._scale(layer, len(parts["A.weight"])),
            )
            for layer, parts in self._low_rank.items()
        }

    def check_fit(self, names: Iterable[str]) -> None:
        """Refuse a tensor that would not be used, given the names of the base's weights."""
        head = {name for name in self.whole if _HEAD.fullmatch(name)}
        if strays := sorted(self.names - {*names} - head):
            raise ModelError(
                f"{self._name} changes {strays[0]}, which its base lacks or has in another shape. "
                f"Check base_model_name_or_path in its {ADAPTER_CONFIG}."
            )

    def applied(self, name: str, weight: Floats) -> Floats:
        if name in self._differences:
            steps, scales = self._differences[name]
            return weight + steps * scales
        weight = self.whole.get(name, weight)
        if name in self._rows:
            indices, rows = self._rows[name]
            weight = weight.copy()
            try:
                weight[indices] = rows
            except (IndexError, ValueError):
                raise self._misfit("trainable_token_indices") from None
        layer, _, kind = name.rpartition(".")
        if not (parts := self._low_rank.get(layer)):
            return weight
        try:
            is_table = "embedding_A" in parts
            down = parts["embedding_A" if is_table else "A.weight"]
            scale = self._scale(layer, len(down))
            if kind == "bias":
                return weight + scale * parts["B.bias"] if "B.bias" in parts else weight
            change = scale * parts["embedding_B" if is_table else "B.weight"] @ down
            flipped = is_table or self._options.get("fan_in_fan_out")
            merged: Floats = (weight.T if flipped else weight) + change
            for part in parts.keys() & {"magnitude_vector", "magnitude_vector.weight"}:  # DoRA
                merged *= (parts[part] / np.linalg.norm(merged, axis=1))[:, None]
        except (KeyError, ValueError):
            raise self._misfit(f"the adapter of {layer}") from None
        return np.ascontiguousarray(merged.T) if flipped else merged

    def _indices(self, table: str, n_rows: int) -> list[int]:
        """Of a table's trained rows. PEFT takes one list, or one for each ending of a name."""
        indices = self._options.get("trainable_token_indices")
        if isinstance(indices, dict):
            indices = next((own for end, own in indices.items() if table.endswith(end)), None)
        if not isinstance(indices, list) or len(indices) != n_rows:
            raise self._misfit("trainable_token_indices")
        return indices

    def _misfit(self, what: str) -> ModelError:
        return ModelError(
            f"{self._name}: {what} does not fit its base or its weights. "
            f"Check base_model_name_or_path in its {ADAPTER_CONFIG}."
        )

    def _scale(self, layer: str, rank: int) -> float:
        alphas = (
            alpha
            for pattern, alpha in (self._options.get("alpha_pattern") or {}).items()
            if re.fullmatch(rf"(.*\.)?({pattern})", self._full_names[layer])
        )
        alpha: float = next(alphas, self._options.get("lora_alpha", 8))
        return alpha / (math.sqrt(rank) if self._options.get("use_rslora") else rank)
