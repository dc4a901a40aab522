"""A hub model, from the cache or, only if it is not there, from the hub."""

from collections.abc import Iterator
from contextlib import contextmanager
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
    """File by file, as `transformers` does: a snapshot needs a listing that a mirror may lack."""
    from huggingface_hub import HfApi
    from huggingface_hub.utils import filter_repo_objects  # type: ignore[attr-defined]

    api = HfApi()
    repository, _, revision = name.partition("@")
    with _downloading(name):
        listed = api.model_info(repository, revision=revision or None).siblings or []

    def fetch(patterns: list[str]) -> Checkpoint | None:
        names = filter_repo_objects(
            [file.rfilename for file in listed], allow_patterns=patterns, ignore_patterns="*/*"
        )
        with _downloading(name):
            paths = [api.hf_hub_download(repository, n, revision=revision or None) for n in names]
        return Checkpoint.at(name, Path(paths[-1]).parent) if paths else None

    # The weights come last: a wrong model is refused early, and having them implies the rest.
    checkpoint = fetch(_SMALL_FILES)
    if checkpoint is None:
        raise ModelError(f"{name} has no config.json, so it is no model that widener can read.")
    checkpoint.check(task)
    if (checkpoint.folder / ADAPTER_CONFIG).exists():
        return fetch([ADAPTER_FILE]) or checkpoint
    for file in WEIGHT_FILES:
        if checkpoint.config and not checkpoint.weights:
            shards = [f"{file}.index.json", file.replace(".", "-*-of-*.")]
            checkpoint = fetch([file, *shards]) or checkpoint
    if checkpoint.config and not checkpoint.weights:
        raise ModelError(f"{name} has no {' or '.join(WEIGHT_FILES)}. Choose another model.")
    return checkpoint


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise ModelError(
            f"{name} is not a folder and could not be downloaded ({first_line(error)}). "
            "Check the name and the connection; a private model needs `hf auth login`."
        ) from error
