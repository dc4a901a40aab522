"""A checkpoint made ready to run."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from widener.context.pieces import Vocabulary
from widener.errors import ModelError, UsageError, check_at_least, check_choice, require
from widener.models.finding.lookup import find_checkpoint
from widener.models.running.encoder import Encoder, Input, Task
from widener.models.running.families import needs_torch
from widener.models.running.graph_cache import cache_folder, cached_graph
from widener.models.weights.checkpoint import Checkpoint
from widener.models.weights.settings import Settings
from widener.models.weights.tokenizer import load_vocabulary
from widener.options import Precision

_PROBE = (
    "On Monday, after 3 hours of talks in Lisbon, Maria Chen said that the bank would pay. "
    "It was not what they had hoped for (or expected), but nobody from Siemens was there to ask."
)


@dataclass(frozen=True)
class Model:
    """All that a model's small files say. Its weights are read by `encoder`."""

    checkpoint: Checkpoint
    vocabulary: Vocabulary
    settings: Settings

    @classmethod
    def find(cls, name: str | Path | None, task: Task | None) -> "Model":
        checkpoint = find_checkpoint(name, task)
        vocabulary = load_vocabulary(checkpoint)
        n_pieces = vocabulary.tokenizer.get_vocab_size(with_added_tokens=False)
        if n_pieces > checkpoint.config.get("vocab_size", n_pieces):
            raise ModelError(
                f"{checkpoint.name} has fewer embeddings than its tokenizer has pieces. "
                "Use its own tokenizer."
            )
        return cls(checkpoint, vocabulary, Settings.load(checkpoint.folder))

    def window(self, asked: int | None = None) -> int:
        """The window asked for, if the model takes it; by default its longest."""
        # Plans allow for two special tokens.
        extra = max(len(self.vocabulary.opening) - 1, 0) + max(len(self.vocabulary.closing) - 1, 0)
        longest = self.checkpoint.longest_input - extra
        if asked is not None and asked > longest:
            raise UsageError(
                f"--window is {asked}, but {self.checkpoint.name} takes at most {longest} pieces."
            )
        return longest if asked is None else asked

    def trained_window(self, asked: int | None, usual: int, *tasks: str) -> int:
        """The window asked for, or else that of its training for these tasks, or a usual one."""
        check_at_least("--window", asked, 8)
        record = self.settings.training
        own = record.get("window") if record.get("task") in tasks else None
        return self.window(asked or own or min(usual, self.window()))

    def probe(self) -> Input:
        """Some ordinary text, to see the model's usual activations on."""
        vocabulary = self.vocabulary
        ids = vocabulary.pieces([_PROBE.split()]).ids[: self.window() - 2].tolist()
        return Input(np.array(vocabulary.opening + ids + vocabulary.closing, np.int64))

    def encoder(
        self,
        task: Task,
        precision: Precision | None = None,
        device: str = "cpu",
        threads: int | None = None,
        cache: Path | None = None,
    ) -> Encoder:
        check_choice("--precision", precision or "int8", get_args(Precision))
        check_at_least("--threads", threads, 1)
        if reason := needs_torch(self.checkpoint) if device == "cpu" else f"--device {device}":
            if precision == "int8":
                raise UsageError(f"{reason} runs on PyTorch, in fp32. Leave out --precision int8.")
            for module in ("torch", "transformers"):
                require(module, "torch", f"{self.checkpoint.name}: {reason}")
            from widener.models.running.torch_encoder import TorchEncoder

            return TorchEncoder.load(self.checkpoint, task, device, threads)

        from widener.models.running.onnx_encoder import OnnxEncoder

        precision = precision or self.settings.precision
        with cached_graph(
            self.checkpoint, task, precision, self.probe(), cache or cache_folder()
        ) as graph:
            return OnnxEncoder(graph, threads)
