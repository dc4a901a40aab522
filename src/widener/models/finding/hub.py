"""A hub model, from the cache or, only if it is not there, from the hub."""

from pathlib import Path

from widener.errors import ModelError, first_line
from widener.models.running.encoder import Task
from widener.models.weights.checkpoint import (
    ADAPTER_CONFIG,
    ADAPTER_FILE,
    SETTINGS_FILE,
    SETTINGS_FLAG,
    WEIGHT_FILES,
    Checkpoint,
)

_SMALL_FILES = ["*config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", SETTINGS_FILE]


def cached(name: str) -> Checkpoint | None:
    """`name` may end in @REVISION."""
    from huggingface_hub import try_to_load_from_cache

    repository, _, revision = name.partition("@")
    for file in (ADAPTER_CONFIG, "config.json"):
        try:
            path = try_to_load_from_cache(repository, file, revision=revision or None)
        except ValueError:
            raise ModelError(
                f"{name!r} is neither a folder nor a hub name. Check the spelling."
            ) from None
        if isinstance(path, str):
            found = Checkpoint.at(name, Path(path).parent)
            whole = (found.weights and found.has_tokenizer) or (
                found.folder / ADAPTER_FILE
            ).exists()
            has_settings = (
                SETTINGS_FLAG not in found.config or (found.folder / SETTINGS_FILE).exists()
            )
            return found if whole and has_settings else None
    return None


def download(name: str, task: Task | None) -> Checkpoint:
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")

    def fetch(patterns: list[str]) -> Checkpoint:
        try:
            folder = snapshot_download(
                repository,
                revision=revision or None,
                allow_patterns=patterns,
                ignore_patterns="*/*",
            )
        except Exception as error:  # the hub's client raises its HTTP library's errors too
            raise ModelError(
                f"{name} is not a folder and could not be downloaded ({first_line(error)}). "
                "Check the name and the connection; a private model needs `hf auth login`."
            ) from error
        return Checkpoint.at(name, Path(folder))

    # The weights come last: a wrong model is refused early, and having them implies the rest.
    checkpoint = fetch(_SMALL_FILES)
    checkpoint.check(task)
    if (checkpoint.folder / ADAPTER_CONFIG).exists():
        return fetch([ADAPTER_FILE])
    for file in WEIGHT_FILES:
        if checkpoint.config and not checkpoint.weights:
            checkpoint = fetch([file, f"{file}.index.json", file.replace(".", "-*-of-*.")])
    if checkpoint.config and not checkpoint.weights:  # offline, the client gives what it has
        raise ModelError(
            f"{name} has no {' or '.join(WEIGHT_FILES)} that could be downloaded. "
            "Check the name and the connection."
        )
    return checkpoint
