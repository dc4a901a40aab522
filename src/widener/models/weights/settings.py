"""`widener.json`: how a model was trained and how it is best read."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, get_args

from widener.errors import ModelError, check_choice
from widener.files.versions import check_format
from widener.models.weights.checkpoint import SETTINGS_FILE, read_json
from widener.options import Precision, Reading

FORMAT = 1


@dataclass(frozen=True)
class Settings:
    reading: Reading | None = None  # None for a model that widener did not train to tag
    precision: Precision = "int8"
    context: bool = False  # whether it was trained on windows of several sentences
    training: dict[str, Any] = field(default_factory=dict)
    language: str | None = None  # the only one that it knows, where that is certain

    @classmethod
    def load(cls, folder: Path) -> "Settings":
        path = folder / SETTINGS_FILE
        if not path.exists():
            return cls()
        stored = read_json(path)
        check_format(stored.get("format"), FORMAT, path, ModelError)
        try:
            check_choice("precision", stored["precision"], get_args(Precision))
            reading = Reading(**stored["reading"]) if stored["reading"] else None
            rest = {key: stored[key] for key in stored.keys() & {"training", "language"}}
            return cls(reading, stored["precision"], stored["context"], **rest)
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{path} is not valid ({error}). Correct it, or delete it.") from None

    def save(self, folder: Path) -> None:
        stored = json.dumps({"format": FORMAT, **asdict(self)}, indent=2)
        (folder / SETTINGS_FILE).write_text(stored + "\n", "utf-8")
