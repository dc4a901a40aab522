"""The output folder of a run: its checkpoint, and the model once it is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from safetensors import SafetensorError

from widener.errors import WidenerError, first_line
from widener.files.atomic import sole_writer
from widener.files.versions import check_format
from widener.training.options import TrainOptions

FORMAT = 1
_MARK, _SCRATCH = ".widener", ".widener-scratch-"
_OWN_FILES = ("checkpoint.pt", "checkpoint.partial", "lock", _MARK)
_MODEL_FILES = ("config.json", "model.safetensors", "pytorch_model.bin", "adapter_config.json")
# An earlier model's files that would be misread as the new one's.
_LEFTOVERS = (
    "*.index.json",
    "model.safetensors",
    "model-*.safetensors",
    "adapter_config.json",
    "adapter_model.safetensors",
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
        ours = any((self._work / name).exists() for name in ("checkpoint.pt", "lock", _MARK))
        in_the_way = [self.staging, self.graphs] if self._work.is_dir() else [self._work]
        if not ours and any(path.exists() for path in in_the_way):
            raise WidenerError(
                f"{self._work} is not widener's, and training needs that name. "
                "Move it, or choose another folder."
            )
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
        self._make()
        with sole_writer(self.folder, f"{self._work.name}/lock"):
            shutil.rmtree(self.staging, ignore_errors=True)
            if not self._resume:
                self._checkpoint.unlink(missing_ok=True)
            yield
        for folder in (self.staging, self.graphs, *self._work.glob(f"{_SCRATCH}*")):
            shutil.rmtree(folder, ignore_errors=True)
        for name in _OWN_FILES:
            (self._work / name).unlink(missing_ok=True)
        with suppress(OSError):  # the user has put something there
            self._work.rmdir()

    def scratch(self) -> TemporaryDirectory[str]:
        """Room for large temporary files, on the disk that the user chose."""
        self._make()
        return TemporaryDirectory(prefix=_SCRATCH, dir=self._work, ignore_cleanup_errors=True)

    def began_as(self) -> dict[str, Any] | None:
        """The settings of the run to resume, if there is one."""
        return self._stored(mmap=True)["identity"] if self._resume else None

    def _make(self) -> None:
        self._work.mkdir(parents=True, exist_ok=True)
        (self._work / _MARK).touch()

    def save(self, identity: dict[str, Any], state: dict[str, Any]) -> None:
        import torch

        partial = self._checkpoint.with_suffix(".partial")
        with self.writing(), partial.open("wb") as file:
            torch.save({"format": FORMAT, "identity": identity, **state}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self._checkpoint)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """PyTorch and safetensors report a full disk as errors of their own, with no path."""
        try:
            yield
        except (OSError, RuntimeError, SafetensorError) as error:
            cause = error.__context__ if isinstance(error.__context__, OSError) else error
            raise WidenerError(
                f"{self.folder}: cannot be written "
                f"({getattr(cause, 'strerror', None) or first_line(cause)}). "
                "Make room, and repeat the command with --resume."
            ) from error

    def load(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        """The state to resume from, if it belongs to the same run."""
        if not self._resume:
            return None
        state = self._stored()
        if changed := [
            name for name, value in state["identity"].items() if identity.get(name) != value
        ]:
            raise WidenerError(
                f"The run in {self.folder} began with other settings ({', '.join(changed)}). "
                "Repeat its command, or start again with --overwrite in place of --resume."
            )
        return state

    def _stored(self, mmap: bool = False) -> dict[str, Any]:
        import torch

        try:
            state: dict[str, Any] = torch.load(
                self._checkpoint, "cpu", weights_only=True, mmap=mmap
            )
        except Exception as error:  # zip, pickle and PyTorch each have their own
            raise WidenerError(
                f"{self._checkpoint} is damaged ({first_line(error)}). "
                "Start again with --overwrite."
            ) from error
        check_format(state["format"], FORMAT, self._checkpoint)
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
