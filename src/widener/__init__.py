"""Named entities in whole documents, with BERT. Only what `__all__` names is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from widener.document import Document, Entity, Sentence
from widener.errors import InputError, ModelError, UsageError, WidenerError, WidenerWarning

if TYPE_CHECKING:
    from widener.formats.corpus import read
    from widener.formats.output import write
    from widener.formats.records.labelled import LabelledText, read_labelled
    from widener.formats.records.squad import Question, read_questions
    from widener.redaction.masking import redact
    from widener.scoring.scores import Scores, score
    from widener.tagger import Tagger
    from widener.tasks.answer import Answer, Answerer
    from widener.tasks.classify import Classification, Classifier
    from widener.training.answer.api import train_answerer
    from widener.training.classify.api import train_classifier
    from widener.training.options import Monitor, TrainOptions
    from widener.training.pretrain.api import pretrain
    from widener.training.tag.api import train

__all__ = [
    "Answer",
    "Answerer",
    "Classification",
    "Classifier",
    "Document",
    "Entity",
    "InputError",
    "LabelledText",
    "ModelError",
    "Monitor",
    "Question",
    "Scores",
    "Sentence",
    "Tagger",
    "TrainOptions",
    "UsageError",
    "WidenerError",
    "WidenerWarning",
    "pretrain",
    "read",
    "read_labelled",
    "read_questions",
    "redact",
    "score",
    "train",
    "train_answerer",
    "train_classifier",
    "write",
]

# Imported on first use, so that `widener --help` and `widener score` load no model library.
_HOMES = {
    "Answer": "tasks.answer",
    "Answerer": "tasks.answer",
    "Classification": "tasks.classify",
    "Classifier": "tasks.classify",
    "LabelledText": "formats.records.labelled",
    "Monitor": "training.options",
    "Question": "formats.records.squad",
    "Scores": "scoring.scores",
    "Tagger": "tagger",
    "TrainOptions": "training.options",
    "pretrain": "training.pretrain.api",
    "read": "formats.corpus",
    "read_labelled": "formats.records.labelled",
    "read_questions": "formats.records.squad",
    "redact": "redaction.masking",
    "score": "scoring.scores",
    "train": "training.tag.api",
    "train_answerer": "training.answer.api",
    "train_classifier": "training.classify.api",
    "write": "formats.output",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'widener' has no attribute {name!r}")
        return getattr(import_module(f"widener.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
