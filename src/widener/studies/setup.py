"""A set-up: an encoder and a corpus, as a small TOML file names them."""

import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_args

from widener.document import Document
from widener.errors import InputError, UsageError, first_line, quote
from widener.files.versions import check_format
from widener.formats.corpus import read
from widener.options import Wrap
from widener.scoring.scores import labels_of, require_annotated

FORMAT = 1
_PAPER = Path(__file__).with_name("setups")
_SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Setup:
    name: str
    base: str
    train: list[Path]
    dev: list[Path]
    test: list[Path]
    language: str = "en"
    wrap: Wrap = "document"
    encoding: str | None = None
    obtain: str = "Check the set-up."

    @classmethod
    def load(cls, name: str, corpora: Path | None = None) -> "Setup":
        """One of the paper's, or a file, whose paths start from its folder unless `corpora`."""
        paper = {file.stem: file for file in sorted(_PAPER.glob("*.toml"))}
        path = paper.get(name, Path(name))
        if not path.is_file():
            raise UsageError(f"{name} is no set-up. Give a .toml file, or {', '.join(paper)}.")
        usual = Path(os.environ.get("WIDENER_CORPORA", "")) if name in paper else path.parent
        root = corpora or usual
        stored = _checked(path)
        for split in _SPLITS:
            names = stored.get(split, [])
            stored[split] = [root / one for one in ([names] if isinstance(names, str) else names)]
        if (path.parent / stored["base"]).is_dir():
            stored["base"] = str((path.parent / stored["base"]).resolve())
        return cls(path.stem, **stored)

    def read(self, split: str) -> list[Document]:
        paths = getattr(self, split)
        for path in paths:
            if not path.exists():
                raise InputError(
                    f"{path} is missing. {self.obtain} --corpora names the folder that holds them."
                )
        documents = list(read(*paths, encoding=self.encoding))
        require_annotated(documents, f"{split} data")
        if not labels_of(documents):
            raise InputError(f"The set-up {self.name} has no entities in `{split}`. Check it.")
        return documents


def _checked(path: Path) -> dict[str, Any]:
    try:
        stored = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8 ({first_line(error)}).") from None
    check_format(stored.pop("format", FORMAT), FORMAT, path, InputError)
    known = [field.name for field in fields(Setup)[1:]]
    for key, value in stored.items():
        if key not in known:
            raise InputError(f"{path}: {quote(key)} is not a key. Use {', '.join(known)}.")
        values = value if key in _SPLITS and isinstance(value, list) else [value]
        if not all(isinstance(one, str) for one in values):
            raise InputError(f"{path}: {key} is {quote(value)}. Give text in quotes.")
    if stored.get("wrap", "document") not in get_args(Wrap):
        raise InputError(f"{path}: wrap is {quote(stored['wrap'])}. Give document or corpus.")
    if "base" not in stored:
        raise InputError(f'{path} names no encoder. Add base = "NAME".')
    return stored
