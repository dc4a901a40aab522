"""What Label Studio asks of an ML backend."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any
from xml.etree import ElementTree

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from widener.document import Document
from widener.errors import InputError
from widener.formats.records.label_studio import prediction
from widener.formats.records.label_studio_values import shown_parts
from widener.server.guard import Guard
from widener.server.work import Checkpoint, reply, work_router
from widener.tagger import Tagger

_MAX_NAME = 200  # characters: every entity of a reply repeats the project's names
_ENCODINGS = {"base64": "latin-1", "base64unicode": "utf-8"}


class Setup(BaseModel):
    config: str | None = Field(None, alias="schema")


class Task(BaseModel):
    data: dict[str, Any]


class Tasks(BaseModel):
    tasks: Annotated[list[Task], Field(fail_fast=True)]
    label_config: str | None = None


class Version(BaseModel):
    model_version: str


class Predictions(Version):
    results: list[dict[str, Any]]


def routes(tagger: Tagger, model_name: str, guard: Guard) -> APIRouter:
    router = work_router(guard, guard.max_bytes)
    version = {"model_version": model_name}

    @router.post("/setup", response_model=Version)
    def setup(body: Setup) -> Response:
        """Check that the project has a label that the model can give."""
        Project.parse(body.config, tagger.labels)
        return reply(version)

    @router.post("/predict", response_model=Predictions)
    def predict(body: Tasks, checkpoint: Checkpoint) -> Response:
        """A prediction for each task, in the project's own names."""
        project = Project.parse(body.label_config, tagger.labels)
        tagged = tagger.tag_many(project.texts(body.tasks, guard.max_bytes), progress=checkpoint)
        return reply({"results": [project.predicted(one) | version for one in tagged]} | version)

    return router


@dataclass(frozen=True)
class Project:
    """The names that a project's labelling interface uses."""

    from_name: str = "label"
    to_name: str = "text"
    value: str = "$text"
    labels: dict[str, str] = field(default_factory=dict)  # the model's to the project's
    encoding: str | None = None  # of the bytes, where a task has its text in Base64

    def __post_init__(self) -> None:
        if max(map(len, (self.from_name, self.to_name, *self.labels.values()))) > _MAX_NAME:
            raise InputError(f"The labelling config has a name of over {_MAX_NAME} characters.")

    @classmethod
    def parse(cls, config: str | None, model_labels: Sequence[str]) -> "Project":
        if not config:
            return cls(labels={label: label for label in model_labels})
        if "<!DOCTYPE" in config:
            raise InputError("The labelling config must be plain XML.")
        try:
            root = ElementTree.fromstring(config)
        except (ElementTree.ParseError, UnicodeError) as error:
            raise InputError(f"The labelling config is not valid XML ({error}).") from None
        fields = {text.get("name"): text for text in root.iter("Text")}
        for control in root.iter("Labels"):
            offered = {
                # Label Studio stores a label under its alias, where it has one.
                name.strip().casefold(): label.get("alias") or label.get("value", "")
                for label in control.iter("Label")
                for name in (
                    label.get("value", ""),
                    label.get("alias", ""),
                    *label.get("predicted_values", "").split(","),
                )
            }
            labels = {
                label: offered[label.casefold()]
                for label in model_labels
                if label.casefold() in offered
            }
            if labels and (target := control.get("toName", "")) in fields:
                text = _attributes(fields[target])
                encoding = _ENCODINGS.get(text.get("encoding", ""))
                return cls(control.get("name", ""), target, text.get("value", ""), labels, encoding)
        raise InputError(
            "The labelling config has no <Labels> on a <Text> with any of "
            f"{', '.join(model_labels)}. "
            'Add them, or map them: <Label value="Person" predicted_values="PER"/>.'
        )

    def texts(self, tasks: Sequence[Task], limit: int) -> list[str]:
        """As the annotator sees them. A template must not turn a small request into a huge one."""
        texts, size = [], 0
        for task in tasks:
            parts, size = [], size + len(self.value)
            for part in shown_parts(self.value, task.data):
                parts.append(part)
                if (size := size + len(part)) > limit:
                    raise InputError(
                        f"The tasks' texts come to over {limit:,} characters. Send fewer at a time."
                    )
            texts.append(self._decoded("".join(parts)))
        return texts

    def _decoded(self, text: str) -> str:
        if not self.encoding:
            return text
        try:
            return base64.b64decode("".join(text.split()) + "==").decode(self.encoding)
        except ValueError:
            raise InputError("A task's text is not in the encoding that <Text> names.") from None

    def predicted(self, document: Document) -> dict[str, Any]:
        entities = (e for e in document.entities or () if e.label in self.labels)
        renamed = tuple(replace(entity, label=self.labels[entity.label]) for entity in entities)
        return prediction(replace(document, entities=renamed), self.from_name, self.to_name)


def _attributes(text: ElementTree.Element) -> dict[str, str]:
    """Of a <Text> whose text is in the task itself. Label Studio takes their names in any case."""
    attributes = {name.lower(): value for name, value in text.items()}
    for name, fetches in (
        ('valueType="url"', attributes.get("valuetype", "").lower() == "url"),
        ("a resolver", bool(attributes.get("resolver"))),
    ):
        if fetches:
            raise InputError(
                f"The <Text> has {name}, so its tasks hold an address, and widener fetches "
                'nothing. Import the texts themselves, with valueType="text".'
            )
    if "{{" in attributes.get("value", ""):  # the index that a <Repeater> fills in
        raise InputError("The <Text> is in a <Repeater>. Give each of its texts a task of its own.")
    return attributes
