"""`export`: a model as one folder that needs no network, no base and no cache."""

import json
import os
import shutil
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import save_file

from widener.errors import ModelError, first_line, warn
from widener.files.atomic import check_output, replacing
from widener.models.model import Model
from widener.models.running.families import FAMILIES, needs_torch
from widener.models.running.graph import write_graph
from widener.models.running.graph_cache import own_graph
from widener.models.weights.checkpoint import (
    ADAPTER_CONFIG,
    BASE,
    CHECKSUMS,
    RECASE,
    WORD_SHAPES,
    Checkpoint,
)
from widener.models.weights.tensors import Weights
from widener.options import Precision

_SMALL = (".json", ".txt", ".model", ".md", ".png")
_OWN_INPUTS = {RECASE: "capitals as Capitalised", WORD_SHAPES: "each word's case as its token type"}
_HEADS = ("classifier.", "pre_classifier.", "qa_outputs.")


def export(model: str | os.PathLike[str], output: str | os.PathLike[str]) -> None:
    """Write a `transformers` folder, with any adapter merged in, and its int8 graph.

    Args:
        model: A built-in name, a hub name or a folder.
        output: The folder to make.
    """
    check_output(Path(output), folder=True)
    found = Model.find(model if isinstance(model, str) else Path(model), None)
    source = found.checkpoint
    if reason := needs_torch(source):
        raise ModelError(f"{source.name} has no graph to export: {reason} runs on PyTorch.")
    if source.task is None:
        raise ModelError(f"{source.name} has no head to run. Export a fine-tuned model.")
    with replacing(Path(output)) as folder:
        folder.mkdir(exist_ok=True)
        tokenizer = [] if source.has_tokenizer else source.tokenizer_folder.iterdir()
        for file in [*(f for f in tokenizer if f.suffix != ".md"), *source.folder.iterdir()]:
            if file.suffix in _SMALL and not file.name.endswith((".index.json", ADAPTER_CONFIG)):
                shutil.copyfile(file, folder / file.name)
        config = {k: v for k, v in source.config.items() if k not in (BASE, CHECKSUMS)}
        (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n", "utf-8")
        _write_weights(source, folder / "model.safetensors")
        whole = Checkpoint.at(source.name, folder)
        precisions: set[Precision] = {"int8", found.settings.precision}
        for precision in precisions:
            graph = own_graph(whole, source.task, precision)
            graph.parent.mkdir(parents=True)
            write_graph(whole, source.task, precision, found.probe(), graph)
    for key in filter(source.config.get, _OWN_INPUTS):
        warn(
            f"widener gives {source.name} {_OWN_INPUTS[key]}. `transformers` loads the folder but "
            "does not do that, so its results are worse."
        )


def _write_weights(source: Checkpoint, path: Path) -> None:
    weights, kind = Weights(source), source.config["model_type"]
    family, prefix = (
        FAMILIES[kind],
        kind if kind.endswith("bert") and kind != "camembert" else "roberta",
    )
    layers = (f"{family.layer}.{i}." for i in range(source.config[family.n_layers]))
    pooler = ["pooler."] if source.task == "classify" and kind == "bert" else []
    encoder = ("embeddings.", *layers, *pooler)
    tensors = {
        name if name.startswith(_HEADS) else f"{prefix}.{name}": weights[name]
        for name in weights.names
        if name.startswith(encoder + _HEADS) and name.endswith((".weight", ".bias"))
    }
    try:
        save_file(tensors, path, {"format": "pt"})
    except SafetensorError as error:  # a full disk, which it does not report as an OSError
        raise OSError(None, first_line(error), str(path)) from None
    shutil.copymode(path.with_name("config.json"), path)  # it is written for the owner alone
