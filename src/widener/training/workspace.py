"""The output folder of a run: its checkpoint, and the model once it is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from widener.errors import WidenerError, first_line
from widener.files.atomic import sole_writer
from widener.files.versions import check_format
from widener.training.options import TrainOptions

FORMAT = 1
_MODEL_FILES = ("config.json", "model.safetensors", "pytorch_model.bin")
# An earlier model's files that would be misread as the new one's.
_LEFTOVERS = (
    "*.index.json",
    "model-*.safetensors",
    "pytorch_model*.bin",
    "vocab.*",
    "merges.txt",
    "*tokens*.json",
)


class Workspace:
    def __init__(self, folder: str | Path, options: TrainOptions) -> None:
        self.folder = Path(folder).expanduser()
        self._work = self.folder / "unfinished"
        self._checkpoint = self._work / "checkpoint.pt"
        self.staging = self._work / "model"
        self.graphs = self._work / "graphs"
        self._resume = options.resume and self._checkpoint.exists()
        if self.folder.exists() and not self.folder.is_dir():
            raise WidenerError(f"{folder} is a file. Give a folder for the model.")
        if self._resume or options.overwrite:
            return
        if self._checkpoint.exists():
            raise WidenerError(
                f"{folder} holds an unfinished run. "
                "Go on with --resume, or start again with --overwrite."
            )
        if any((self.folder / name).exists() for name in _MODEL_FILES):
            raise WidenerError(
                f"{folder} already holds a model. Choose another folder, or pass --overwrite."
            )
        if (self.folder / "README.md").exists():
            raise WidenerError(
                f"{folder} has a README.md that the model card would replace. "
                "Choose another folder."
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep a second run out of the folder."""
        self._work.mkdir(parents=True, exist_ok=True)
        with sole_writer(self.folder, f"{self._work.name}/lock"):
            shutil.rmtree(self.staging, ignore_errors=True)
            if not self._resume:
                self._checkpoint.unlink(missing_ok=True)
            yield
        shutil.rmtree(self._work, ignore_errors=True)

    def scratch(self) -> TemporaryDirectory[str]:
        """Room for large temporary files, on the disk that the user chose."""
        self._work.mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(dir=self._work, ignore_cleanup_errors=True)

    def save(self, identity: dict[str, Any], state: dict[str, Any]) -> None:
        import torch

        partial = self._checkpoint.with_suffix(".partial")
        with partial.open("wb") as file:
            torch.save({"format": FORMAT, "identity": identity, **state}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self._checkpoint)

    def load(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        """The state to resume from, if it belongs to the same run."""
        import torch

        if not self._resume:
            return None
        try:
            state: dict[str, Any] = torch.load(self._checkpoint, "cpu", weights_only=True)
        except Exception as error:  # zip, pickle and PyTorch each have their own
            raise WidenerError(
                f"{self._checkpoint} is damaged ({first_line(error)}). "
                "Start again with --overwrite."
            ) from error
        check_format(state["format"], FORMAT, self._checkpoint)
        if changed := [
            name for name, value in state["identity"].items() if identity.get(name) != value
        ]:
            raise WidenerError(
                f"The run in {self.folder} began with other settings ({', '.join(changed)}). "
                "Repeat its command, or start again with --overwrite in place of --resume."
            )
        return state

    def publish(self) -> None:
        """Move the staged model in. Without its config.json, half of one cannot be loaded."""
        for pattern in (
            ("config.json", *_LEFTOVERS) if (self.folder / "config.json").exists() else ()
        ):
            for file in self.folder.glob(pattern):
                file.unlink()
        for file in sorted(self.staging.iterdir(), key=lambda file: file.name == "config.json"):
            file.replace(self.folder / file.name)
