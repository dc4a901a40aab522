"""Named entities in whole documents, with BERT. Only what `__all__` names is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from widener.document import Document, Entity, Sentence
from widener.errors import (
    InputError,
    ModelError,
    UnreadWarning,
    UsageError,
    WidenerError,
    WidenerWarning,
)

if TYPE_CHECKING:
    from widener.formats.corpus import read
    from widener.formats.records.labelled import LabelledText, read_labelled
    from widener.formats.records.squad import Question, read_questions
    from widener.models.export import export
    from widener.names.records import Mention, Message, Name
    from widener.output import write
    from widener.pipeline import redact_files
    from widener.redaction.masking import redact
    from widener.redaction.policy import Policy
    from widener.redaction.stand_ins.restoring import restore
    from widener.reports.index import Index, index
    from widener.reports.summary import Redaction
    from widener.rules.rules import Rules
    from widener.scoring.scores import Scores, score
    from widener.tagger import Tagger
    from widener.tasks.answer import Answer, Answerer
    from widener.tasks.classify import Classification, Classifier
    from widener.training.answer.api import train_answerer
    from widener.training.classify.api import train_classifier
    from widener.training.options import Monitor, TrainOptions
    from widener.training.pretrain.api import pretrain
    from widener.training.tag.api import train
    from widener.training.tag.corpora import TrainingCorpus
    from widener.training.tag.plan import read_plan

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Answerer",
    "Classification",
    "Classifier",
    "Document",
    "Entity",
    "Index",
    "InputError",
    "LabelledText",
    "Mention",
    "Message",
    "ModelError",
    "Monitor",
    "Name",
    "Policy",
    "Question",
    "Redaction",
    "Rules",
    "Scores",
    "Sentence",
    "Tagger",
    "TrainOptions",
    "TrainingCorpus",
    "UnreadWarning",
    "UsageError",
    "WidenerError",
    "WidenerWarning",
    "export",
    "index",
    "pretrain",
    "read",
    "read_labelled",
    "read_plan",
    "read_questions",
    "redact",
    "redact_files",
    "restore",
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
    "Index": "reports.index",
    "LabelledText": "formats.records.labelled",
    "Mention": "names.records",
    "Message": "names.records",
    "Monitor": "training.options",
    "Name": "names.records",
    "Policy": "redaction.policy",
    "Question": "formats.records.squad",
    "Redaction": "reports.summary",
    "Rules": "rules.rules",
    "Scores": "scoring.scores",
    "Tagger": "tagger",
    "TrainOptions": "training.options",
    "TrainingCorpus": "training.tag.corpora",
    "export": "models.export",
    "index": "reports.index",
    "pretrain": "training.pretrain.api",
    "read": "formats.corpus",
    "read_labelled": "formats.records.labelled",
    "read_plan": "training.tag.plan",
    "read_questions": "formats.records.squad",
    "redact": "redaction.masking",
    "redact_files": "pipeline",
    "restore": "redaction.stand_ins.restoring",
    "score": "scoring.scores",
    "train": "training.tag.api",
    "train_answerer": "training.answer.api",
    "train_classifier": "training.classify.api",
    "write": "output",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'widener' has no attribute {name!r}")
        return getattr(import_module(f"widener.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
