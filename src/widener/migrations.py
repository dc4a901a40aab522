"""All that is kept so that what an earlier release stored still opens.

A stored format's version is checked by `files.versions`. What an older one lacks is made good here.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from widener.errors import WidenerError, warn
from widener.files.source import Source
from widener.formats.corpus import Corpus

FIRST_DEFAULT_MODEL = "dslim/bert-base-NER"
# Release 0.1.0 read no documents.
_THEN_PASSED_OVER = (".pdf", ".docx", ".xlsx")
_THEN_PLAIN_TEXT = (".html", ".htm", ".xhtml", ".eml", ".mbox")


class StoredJob:
    """A job of shards goes on reading its input as it began, or its shards would not line up."""

    def __init__(self, record: dict[str, Any]) -> None:
        self._record, self._is_first = record, record["format"] == 1
        self.default_model: str | None = record.get("default_model", FIRST_DEFAULT_MODEL)

    def adapt_corpus(self, corpus: Corpus) -> None:
        if not corpus.options.encoding and self._record["options"].get("encoding") == "utf-8-sig":
            corpus.options = replace(corpus.options, encoding="utf-8-sig")  # the default then
        left = {
            file
            for file in corpus.files
            if self._is_first
            and file
            and file.suffix.lower() in _THEN_PASSED_OVER
            and any(folder in file.parents for folder in corpus.folders)
        }
        if left:
            corpus.files = [file for file in corpus.files if file not in left]
            warn(
                f"files passed over, as when this job began: {len(left)} (first {min(left)}). "
                "Tag them into another folder."
            )

    def adapt_source(self, source: Source) -> None:
        if self._is_first and source.suffix in _THEN_PLAIN_TEXT:
            source.options = replace(source.options, format=source.options.format or "text")

    def check_shard(self, shard: Path, n_documents: int) -> None:
        if self._is_first and shard.suffix == ".jsonl":
            with shard.open("rb") as lines:
                if sum(1 for _ in lines) != n_documents:
                    raise WidenerError(
                        f"{shard} is of an earlier release, which found other documents in this "
                        "input. Give a new folder."
                    )


def may_keep_labels(identity: dict[str, Any] | None) -> bool:
    """Not in a run that began before corpora had weights: its base filled in no labels."""
    return identity is None or "weights" in identity


def may_fit_to_data(identity: dict[str, Any] | None) -> bool:
    """Not in a run that began before that was done: it has all its base's labels."""
    return identity is None or "parents" in identity


def may_drop_spaces(identity: dict[str, Any] | None) -> bool:
    """Nor in such a run: it has learnt on Chinese with a space before each character."""
    return may_fit_to_data(identity)


def has_tallies(outcome: dict[str, Any]) -> bool:
    """The first trials of a study stored their scores alone, from which no interval follows."""
    return "tallies" in outcome
