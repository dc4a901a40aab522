"""What Label Studio asks of an ML backend."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from xml.etree import ElementTree

from widener.document import Document
from widener.errors import InputError, quote
from widener.formats.records.label_studio import prediction
from widener.tagger import Tagger


@dataclass(frozen=True)
class Project:
    """The names that a project's labelling interface uses."""

    from_name: str = "label"
    to_name: str = "text"
    text_field: str = "text"
    labels: dict[str, str] = field(default_factory=dict)  # the model's to the project's

    @classmethod
    def parse(cls, config: Any, model_labels: Sequence[str]) -> "Project":
        if not config:
            return cls(labels={label: label for label in model_labels})
        if not isinstance(config, str) or "<!DOCTYPE" in config:
            raise InputError("The labelling config must be plain XML.")
        try:
            root = ElementTree.fromstring(config)
        except (ElementTree.ParseError, UnicodeError) as error:
            raise InputError(f"The labelling config is not valid XML ({error}).") from None
        fields = {text.get("name"): text.get("value", "") for text in root.iter("Text")}
        for control in root.iter("Labels"):
            offered = {
                name.strip().casefold(): label.get("value", "")
                for label in control.iter("Label")
                for name in (label.get("value", ""), *label.get("predicted_values", "").split(","))
            }
            labels = {
                label: offered[label.casefold()]
                for label in model_labels
                if label.casefold() in offered
            }
            if labels and (target := control.get("toName", "")) in fields:
                return cls(control.get("name", ""), target, fields[target].lstrip("$"), labels)
        raise InputError(
            "The labelling config has no <Labels> on a <Text> with any of "
            f"{', '.join(model_labels)}. "
            'Add them, or map them: <Label value="Person" predicted_values="PER"/>.'
        )

    def text(self, task: Any) -> str:
        data = task.get("data") if isinstance(task, dict) else None
        data = data if isinstance(data, dict) else {}
        # Label Studio gives this name to a text that was imported from a plain file.
        text = data.get(self.text_field, data.get("$undefined$"))
        if not isinstance(text, str):
            raise InputError(f"A task has no text under data[{quote(self.text_field)}].")
        return text

    def predicted(self, document: Document) -> dict[str, Any]:
        entities = (e for e in document.entities or () if e.label in self.labels)
        renamed = tuple(replace(entity, label=self.labels[entity.label]) for entity in entities)
        return prediction(replace(document, entities=renamed), self.from_name, self.to_name)


def setup(tagger: Tagger, body: Any, version: str) -> dict[str, Any]:
    Project.parse(body.get("schema") if isinstance(body, dict) else None, tagger.labels)
    return {"model_version": version}


def predict(tagger: Tagger, body: Any, version: str) -> dict[str, Any]:
    if not isinstance(body, dict) or not isinstance(body.get("tasks"), list):
        raise InputError('Send {"tasks": [{"data": {"text": ...}}]}.')
    project = Project.parse(body.get("label_config"), tagger.labels)
    tagged = tagger.tag_many([project.text(task) for task in body["tasks"]])
    named = {"model_version": version}
    return {"results": [project.predicted(document) | named for document in tagged]} | named
