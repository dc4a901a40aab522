"""Named entities in whole documents, with BERT. Only what `__all__` names is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from widener.document import Document, Entity, Sentence
from widener.errors import InputError, ModelError, UsageError, WidenerError, WidenerWarning

if TYPE_CHECKING:
    from widener.formats.corpus import read
    from widener.formats.output import write
    from widener.redaction import redact
    from widener.scoring.scores import Scores, score
    from widener.tagger import Tagger
    from widener.training.options import Monitor, TrainOptions
    from widener.training.train import train

__all__ = [
    "Document",
    "Entity",
    "InputError",
    "ModelError",
    "Monitor",
    "Scores",
    "Sentence",
    "Tagger",
    "TrainOptions",
    "UsageError",
    "WidenerError",
    "WidenerWarning",
    "read",
    "redact",
    "score",
    "train",
    "write",
]

# Imported on first use, so that `widener --help` and `widener score` load no model library.
_HOMES = {
    "Monitor": "training.options",
    "Scores": "scoring.scores",
    "Tagger": "tagger",
    "TrainOptions": "training.options",
    "read": "formats.corpus",
    "redact": "redaction",
    "score": "scoring.scores",
    "train": "training.train",
    "write": "formats.output",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'widener' has no attribute {name!r}")
        return getattr(import_module(f"widener.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
