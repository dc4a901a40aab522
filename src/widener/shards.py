"""A corpus tagged into numbered shards, by a job that can be killed and run again."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TextIO

from widener.document import Document
from widener.errors import InputError, UsageError, WidenerError, warn
from widener.files.atomic import clear_stale, sole_writer, text_output
from widener.files.json_values import to_json
from widener.files.versions import check_format
from widener.formats.corpus import Corpus, items
from widener.formats.folders import JOB_FILE
from widener.models.checkpoint import find_checkpoint, read_json

FORMAT = 1
SUFFIXES = {"jsonl": ".jsonl", "conll": ".conll", "parquet": ".parquet", "csv": ".csv"}
_SHARD_CHARACTERS = 2_000_000  # a few minutes' work, and so the most that a kill can cost
_NOT_OF_THE_RESULT = ("model", "threads", "device")  # the model counts by its files, not its name

Shard = tuple[int, list[Document]]
Runner = Callable[[Iterator[Shard]], Iterable[Shard]]  # tags shards, and gives them in any order


@dataclass
class ShardJob:
    corpus: Corpus
    folder: Path
    tagger_options: dict[str, Any]
    format: str = "jsonl"
    scheme: str = "iob2"
    shard_size: int = 1000  # documents
    skip_errors: bool = False

    def __post_init__(self) -> None:
        self.n_shards = self.n_kept = self.n_documents = self.n_rejects = 0
        if self.format not in SUFFIXES:
            raise UsageError(f"Shards cannot be {self.format}. Choose --to {', '.join(SUFFIXES)}.")
        if not all(file and file.is_file() for file in self.corpus.files):
            raise UsageError("--shards needs files, which can be read again, and not a pipe.")
        if any(
            file and self.folder.resolve() in file.resolve().parents for file in self.corpus.files
        ):
            raise UsageError(f"{self.folder} is among the input. Put the shards elsewhere.")

    def run(self, runner: Runner, write: Callable[[list[Document], Path], None]) -> None:
        identity = self._identity()
        self.folder.mkdir(parents=True, exist_ok=True)
        with sole_writer(self.folder):
            self._claim(identity)
            # Every run reads the whole corpus, so the rejects are written anew, each once.
            with text_output(self.folder / "rejects.jsonl") as rejects:
                for number, documents in runner(self._unfinished(rejects)):
                    write(documents, self._path(number))
            self._note(identity, finished=True)
        if self.n_rejects:
            warn(f"bad records skipped: {self.n_rejects}. See {self.folder / 'rejects.jsonl'}.")
        else:
            (self.folder / "rejects.jsonl").unlink()

    def _path(self, number: int) -> Path:
        return self.folder / f"shard-{number:06}{SUFFIXES[self.format]}"

    def _unfinished(self, rejects: TextIO) -> Iterator[Shard]:
        for number, documents in enumerate(self._shards(rejects)):
            self.n_shards += 1
            self.n_documents += len(documents)
            if self._path(number).exists():
                self.n_kept += 1
            else:
                yield number, documents

    def _shards(self, rejects: TextIO) -> Iterator[list[Document]]:
        shard, size = [], 0
        for item in self._items():
            if isinstance(item, InputError):
                if not self.skip_errors:
                    raise InputError(f"{item} To go on without it, add --on-error skip.")
                rejects.write(
                    to_json({"format": FORMAT, "reason": str(item), "record": item.record}) + "\n"
                )
                self.n_rejects += 1
                continue
            shard.append(item)
            size += len(item.text)
            if len(shard) >= self.shard_size or size >= _SHARD_CHARACTERS:
                yield shard
                shard, size = [], 0
        if shard:
            yield shard

    def _items(self) -> Iterator[Document | InputError]:
        for source in self.corpus.sources():
            try:
                yield from items(source)
            except InputError as error:
                yield InputError(f"{error} The rest of this file cannot be read.")

    def _identity(self) -> dict[str, Any]:
        model = find_checkpoint(self.tagger_options["model"], "tag")
        small = [
            file
            for file in sorted(model.folder.iterdir())
            if file.suffix in (".json", ".txt", ".model")
        ]
        options = {
            name: value
            for name, value in self.tagger_options.items()
            if name not in _NOT_OF_THE_RESULT
        }
        options |= asdict(self.corpus.options) | {
            "to": self.format,
            "scheme": self.scheme,
            "shard_size": self.shard_size,
        }
        names = hashlib.sha256(
            to_json(self.corpus.files).encode()
        ).hexdigest()  # they are in the ids
        return {
            "model": _digest([*model.weights, *small]),
            "input": [names, _digest(file for file in self.corpus.files if file)],
            "options": json.loads(to_json(options)),
        }

    def _claim(self, identity: dict[str, Any]) -> None:
        clear_stale(self.folder, sole=True)
        began = read_json(self.folder / JOB_FILE)
        if began:
            check_format(began.get("format"), FORMAT, self.folder)
        if not began:
            if any(file.name[0] != "." for file in self.folder.iterdir()):
                raise WidenerError(f"{self.folder} holds other files. Give a new or empty folder.")
        elif any(self.folder.glob("shard-*")):
            changed = [name for name in ("model", "input") if began[name] != identity[name]]
            changed += [
                f"option {name}"
                for name, value in began["options"].items()
                if identity["options"][name] != value
            ]
            if changed:
                raise WidenerError(
                    f"The shards in {self.folder} were made with another {' and '.join(changed)}. "
                    "Repeat the first command, or give a new folder."
                )
        self._note(identity, finished=False)

    def _note(self, identity: dict[str, Any], finished: bool) -> None:
        with text_output(self.folder / JOB_FILE) as file:
            file.write(to_json({"format": FORMAT, "finished": finished, **identity}) + "\n")


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
