"""A corpus tagged into numbered shards, by a job that can be killed and run again."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TextIO

from widener.document import Document
from widener.engine import Progress
from widener.errors import InputError, UsageError, WidenerError, check_at_least, warn, warn_unread
from widener.files.atomic import clear_stale, real, sole_writer, text_output
from widener.files.json_values import to_json
from widener.files.versions import check_format
from widener.formats.corpus import Corpus
from widener.formats.documents import FORMATS as DOCUMENTS
from widener.formats.folders import JOB_FILE
from widener.formats.registry import by_extension
from widener.migrations import StoredJob
from widener.models.finding.lookup import find_checkpoint
from widener.models.weights.checkpoint import read_json
from widener.options import ReadingOptions, keep_documents_apart, values
from widener.output import OutputFormat, write
from widener.tagger import Tagger, TagOptions
from widener.tags import Scheme

FORMAT = 2  # of the job's file
_REJECTS_FORMAT = 1
SUFFIXES = {"jsonl": ".jsonl", "conll": ".conll", "parquet": ".parquet", "csv": ".csv"}
_SHARD_CHARACTERS = 2_000_000  # a few minutes' work, and so the most that a kill can cost
_NOT_OF_THE_RESULT = ("threads", "device")

Shard = tuple[int, list[Document]]
# Tags shards, and gives them in any order.
Runner = Callable[[Iterator[Shard], TagOptions, Progress], Iterable[Shard]]


def tag_here(shards: Iterator[Shard], options: TagOptions, progress: Progress) -> Iterator[Shard]:
    tagger = Tagger.of(options)
    for number, documents in shards:
        yield number, list(tagger.tag_many(documents, progress=progress))


@dataclass
class ShardJob:
    corpus: Corpus
    folder: Path
    options: TagOptions
    format: OutputFormat = "jsonl"
    scheme: Scheme = "iob2"
    fields: Sequence[str] | None = None
    shard_size: int = 1000  # documents
    skip_errors: bool = False

    def __post_init__(self) -> None:
        self.n_shards = self.n_kept = self.n_documents = self.n_rejects = 0
        self._n_waiting = 0.0  # characters that are read and not yet tagged
        self._stored: StoredJob | None = None
        keep_documents_apart(self.options.wrap, "--shards")
        check_at_least("--shard-size", self.shard_size, 1)
        if self.format not in SUFFIXES:
            raise UsageError(f"Shards cannot be {self.format}. Choose --to {', '.join(SUFFIXES)}.")
        if not all(file and (file.is_file() or not file.exists()) for file in self.corpus.files):
            raise UsageError("--shards needs files, which can be read again, and not a pipe.")
        place = real(self.folder)
        if any(file and place in real(file).parents for file in self.corpus.files):
            raise UsageError(f"{self.folder} is among the input. Put the shards elsewhere.")

    def run(self, runner: Runner = tag_here, show: Callable[[float], None] | None = None) -> None:
        """`show` is told about how many of the corpus's bytes are done."""

        def advance(n_characters: float) -> None:
            self._n_waiting -= n_characters
            if show:
                show(self.corpus.n_read - self._n_waiting)

        self.folder.mkdir(parents=True, exist_ok=True)
        with sole_writer(self.folder):
            record, options = self._claim()
            self._note(record, finished=False)
            # Every run reads the whole corpus, so the rejects are written anew, each once.
            with text_output(self.folder / "rejects.jsonl") as rejects:
                for number, documents in runner(self._unfinished(rejects), options, advance):
                    write(
                        documents,
                        self._path(number),
                        format=self.format,
                        scheme=self.scheme,
                        language=options.language,
                        lines=options.lines,
                        fields=self.fields,
                    )
            self._note(record, finished=True)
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
            if self._stored and self._path(number).exists():
                self._stored.check_shard(self._path(number), len(documents))
                self.n_kept += 1
            else:
                self._n_waiting += sum(len(document.text) for document in documents)
                yield number, documents

    def _shards(self, rejects: TextIO) -> Iterator[list[Document]]:
        shard, size = [], 0
        for item in self._items():
            if isinstance(item, InputError):
                reject = {"format": _REJECTS_FORMAT, "reason": str(item), "record": item.record}
                rejects.write(to_json(reject) + "\n")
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
        """The documents, and the errors that do not stop the job."""
        for source in self.corpus.sources():
            if self._stored:
                self._stored.adapt_source(source)
            for item in _to_the_end(self.corpus.items(source)):
                if isinstance(item, InputError) and not self.skip_errors:
                    if by_extension(source.suffix) not in DOCUMENTS:
                        raise InputError(f"{item} To go on without it, add --on-error skip.")
                    warn_unread(str(item))  # as in any folder of PDFs and the like
                yield item

    def _claim(self) -> tuple[dict[str, Any], TagOptions]:
        """The job's record and the options to tag with, once the folder is known to be its own."""
        clear_stale(self.folder, sole=True)
        began = read_json(self.folder / JOB_FILE)
        if not began:
            if any(file.name[0] != "." for file in self.folder.iterdir()):
                raise WidenerError(f"{self.folder} holds other files. Give a new or empty folder.")
            return self._record(None)
        check_format(began.get("format"), FORMAT, self.folder)
        if not any(self.folder.glob("shard-*")):
            return self._record(None)
        self._stored = StoredJob(began)
        self._stored.adapt_corpus(self.corpus)
        record, options = self._record(self._stored.default_model)
        changed = [name for name in ("model", "input") if began[name] != record[name]]
        changed += [
            f"option {name}"
            for name, value in record["options"].items()
            if began["options"].get(name) != value
        ]
        if changed:
            raise WidenerError(
                f"The shards in {self.folder} were made with another {' and '.join(changed)}. "
                "Repeat the first command, or give a new folder."
            )
        return began, options

    def _record(self, default_model: str | None) -> tuple[dict[str, Any], TagOptions]:
        """All that decides the shards. A job keeps the default model that it began with."""
        options = self.options.portable()
        checkpoint = find_checkpoint(options.model or default_model or options.chosen_model, "tag")
        if options.model is None and default_model:
            options = replace(options, model=checkpoint.name)
        settings = values(options, ReadingOptions) | asdict(options.segmenter)
        settings |= {k: v for k, v in asdict(self.corpus.options).items() if k != "pictures"}
        settings |= {
            "rules": options.rules.fingerprint if options.rules else None,
            "to": self.format,
            "scheme": self.scheme,
            "fields": self.fields,
            "shard_size": self.shard_size,
        }
        for name in _NOT_OF_THE_RESULT:
            del settings[name]
        names = hashlib.sha256(to_json(self.corpus.files).encode())  # they are in the ids
        return {
            "format": FORMAT,
            "model": _digest(checkpoint.files),  # a model counts by its files, not by its name
            "default_model": checkpoint.name if self.options.model is None else None,
            "input": [names.hexdigest(), _digest(file for file in self.corpus.files if file)],
            "options": json.loads(to_json(settings)),
        }, options

    def _note(self, record: dict[str, Any], finished: bool) -> None:
        with text_output(self.folder / JOB_FILE) as file:
            file.write(to_json(record | {"finished": finished}) + "\n")


def _to_the_end(found: Iterator[Document | InputError]) -> Iterator[Document | InputError]:
    try:
        yield from found
    except InputError as error:
        yield InputError(f"{error} The rest of this file cannot be read.")


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with suppress(OSError), path.open("rb") as file:  # reading it will name it
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
