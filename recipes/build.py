"""Rebuilds a built-in model from its recipe: python -m recipes.build NAME"""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from benchmarks.common import CORPORA
from recipes.prepare import BUILD, prepare
from widener.cli import main
from widener.models.checkpoint import ADAPTER_CONFIG, ADAPTER_FILE, SETTINGS_FILE
from widener.models.finding import BUILT_IN

RECIPES = Path(__file__).parent


def train(name: str) -> Path:
    """Goes on from where an earlier attempt stopped."""
    folder = BUILD.parent / name
    if not (folder / "config.json").exists():
        try:
            main(["train", str(RECIPES / f"{name}.toml"), "-o", str(folder), "--resume"])
        except SystemExit as stop:
            if stop.code:
                raise
    return folder


def pack(trained: Path, name: str) -> None:
    """Only what was trained goes into the package, in half precision."""
    folder = BUILT_IN / name
    folder.mkdir(parents=True, exist_ok=True)
    for file in ("config.json", ADAPTER_CONFIG, SETTINGS_FILE):
        shutil.copyfile(trained / file, folder / file)
    halved = {key: one.astype(np.float16) for key, one in load_file(trained / ADAPTER_FILE).items()}
    save_file(halved, folder / ADAPTER_FILE, {"format": "pt"})
    shutil.copymode(folder / "config.json", folder / ADAPTER_FILE)


if __name__ == "__main__":
    (name,) = sys.argv[1:]
    os.environ["WIDENER_CORPORA"] = str(CORPORA.resolve())
    prepare()
    pack(train(name), name)
