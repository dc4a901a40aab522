"""A TOML file that holds a whole run of `train`: its corpora, its base and its options."""

import glob
import os
import tomllib
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from widener.document import Document
from widener.errors import InputError, first_line, quote
from widener.files.options import ReadOptions
from widener.files.versions import check_format
from widener.formats.corpus import Corpus
from widener.training.options import TrainOptions
from widener.training.tag.corpora import TrainingCorpus

FORMAT = 1
_NUMBER = (int, float)
_Kinds = dict[str, type | tuple[type, ...]]
_TOP: _Kinds = {
    **dict.fromkeys(("base", "teacher", "recipe", "wrap", "language", "lines"), str),
    **dict.fromkeys(("augment", "corpus", "dev", "unlabelled"), list),
    **dict.fromkeys(("keep_labels", "word_shapes"), bool),
    "options": dict,
}
_CORPUS: _Kinds = {
    "labels": list,
    "rename": dict,
    "weight": _NUMBER,
    "unrelated": bool,
    "keep_empty": _NUMBER,
    "taught": bool,
}
_READ: _Kinds = {
    **dict.fromkeys(("format", "encoding", "lines", "text_field", "offsets"), str),
    **dict.fromkeys(("word_column", "tag_column"), (int, str)),
    "tag_names": list,
}
_OPTIONS: _Kinds = {field.name: int for field in fields(TrainOptions)} | {
    **dict.fromkeys(("learning_rate", "checkpoint_minutes"), _NUMBER),
    **dict.fromkeys(("mixed_precision", "device"), str),
}


def read_plan(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The arguments of `train` that a run's TOML file gives.

    Args:
        path: The file. The paths in it start from its own folder.
    """
    path = Path(path)
    try:
        plan = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8 ({first_line(error)}).") from None
    check_format(plan.pop("format", FORMAT), FORMAT, path, InputError)
    _check(path, plan, _TOP)
    plan["options"] = TrainOptions(**_check(path, plan.get("options", {}), _OPTIONS))
    for key in plan.keys() & {"corpus", "dev", "unlabelled"}:
        plan[key] = [_corpus(path, entry) for entry in plan[key]]
    if plan.get("dev") == []:  # TOML has no null
        plan["dev"] = None
    for key in plan.keys() & {"base", "teacher"}:
        if (folder := _located(path, plan[key])).is_dir():
            plan[key] = str(folder)
    return {"documents": plan.pop("corpus", []), **plan}


def _corpus(plan: Path, entry: object) -> TrainingCorpus:
    given: dict[str, Any] = entry if isinstance(entry, dict) else {"path": entry}
    _check(plan, given, {"path": (str, list)} | _CORPUS | _READ)
    if not given.get("path"):
        raise InputError(f"{plan}: a corpus has no path. Add one.")
    names = given["path"] if isinstance(given["path"], list) else [given["path"]]
    paths = [_located(plan, str(name)) for name in names]

    options = ReadOptions(**{key: given[key] for key in given.keys() & _READ})

    def documents() -> Iterator[Document]:
        for path in paths:
            matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
            yield from Corpus(matches or [path], options).whole()

    own = {key: given[key] for key in given.keys() & _CORPUS}
    return TrainingCorpus(documents(), name=paths[0].name, **own)


def _located(plan: Path, name: str) -> Path:
    return plan.parent / Path(os.path.expandvars(name)).expanduser()


def _check(path: Path, table: dict[str, Any], kinds: _Kinds) -> dict[str, Any]:
    for key, value in table.items():
        if key not in kinds:
            raise InputError(
                f"{path}: {quote(key)} is no key here. Choose from {', '.join(kinds)}."
            )
        if not isinstance(value, kinds[key]):
            raise InputError(f"{path}: {key} cannot be {quote(value)}. See docs/training.md.")
    return table
