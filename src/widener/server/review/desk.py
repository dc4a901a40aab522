"""A case that is open for review: it is kept settled, and takes one request at a time."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain, islice
from pathlib import Path

from widener.case.asking import Batch, tag_here
from widener.case.copies.strings import Strings
from widener.case.find import find
from widener.case.read import inputs as files_of
from widener.case.read import read, read_uploads
from widener.case.review import history
from widener.case.review.asked import Asked
from widener.case.settle import review_key, settle
from widener.case.store import RELEASE, Case, Progress, explained, fingerprint, quiet, stamp_of
from widener.errors import InputError, collecting_warnings, warn
from widener.options import MULTILINGUAL_MODEL
from widener.pipeline import corpus_of, for_masking, masking_finder
from widener.redaction.policy import Policy
from widener.tagger import Tagger, TagOptions

Load = Callable[[TagOptions], Tagger]
UPLOAD = "upload "  # and a number: the key of a file that came through the page


class Desk:
    def __init__(self, case: Case, asked: Asked, load: Load, progress: Progress = quiet) -> None:
        """Reads and searches what is new. `load` is called only if there is something to tag."""
        self.case, self._load, self.lock = case, load, threading.Lock()
        self.asked = asked = _joined(case, asked)
        self.corpus = corpus_of(asked.inputs, asked.reading, case.path)
        self._is_settled = False
        self._taught: dict[str | Path | None, Callable[[], Tagger]] = {}
        asked.check_extras()
        _drop_unused_uploads(case)
        self._read(progress)
        asked.store(case)
        case.set("reviewed", True)
        # Looking a model up takes a while, and only one in a folder changes under its name.
        model = for_masking(asked.tagger).model
        self._finder = fingerprint(RELEASE, case.get("asked"), model, MULTILINGUAL_MODEL)
        if Path(model or "").expanduser().is_dir():
            case.set("searched", None)
        self.settle(progress)

    def _read(self, progress: Progress) -> None:
        """Unless every input has the size and time that it had in the last sitting."""
        case, corpus = self.case, self.corpus
        stamps = [(str(one), stamp_of(one)) for one in (*corpus.files, *corpus.passed_over)]
        inputs = fingerprint(stamps, corpus.options, self.asked.retag)
        if not corpus.files:
            case.set("listed", [])
            case.set("inputs", None)
        elif case.get("inputs") != inputs:
            read(case, corpus, files_of(corpus), "whole", self.asked.retag, progress)
            case.set("inputs", inputs)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """What is done in it is saved, unless it fails."""
        with self.lock, collecting_warnings():  # they may quote the text, so no log gets them
            try:
                self.settle()
                yield
                self.case.save()
            except BaseException as error:
                self.unsettle()
                self.case.discard()
                if isinstance(error, sqlite3.DatabaseError):
                    raise InputError(str(explained(error, self.case.path))) from None
                raise

    def unsettle(self) -> None:
        self._is_settled = False
        vars(self).pop("strings", None)

    def settle(self, progress: Progress = quiet) -> None:
        if self._is_settled:
            return
        self.choices = history.choices(self.case)
        shown = self.asked.with_choices(self.choices)
        self.policy: Policy = shown.whole_policy
        self.style: history.Style = shown.style or "numbers"
        history.arrange(self.case)
        search = fingerprint(history.run_of(self.case), self._finder)
        if search != self.case.get("searched"):
            read_uploads(self.case, self.asked.reading.pictures)
            self.find(progress)
            self.case.set("searched", search)
        settle(self.case, self.policy, self.style, review_key(self.case, self.style), progress)
        self.case.save()
        self._is_settled = True

    def take_model(self, folder: Path) -> None:
        """From now on, in later sittings and runs too. It may have been trained anew."""
        self.asked = replace(self.asked, tagger=replace(self.asked.tagger, model=folder))
        self.asked.store(self.case)
        self._taught = {folder: cache(lambda: Tagger.of(self.asked.tagger))}
        self.case.set("searched", None)
        self.unsettle()

    def find(self, progress: Progress) -> None:
        asked = self.asked
        finder = masking_finder(self.case, asked.tagger, asked.rules, asked.threshold, self._tag)
        find(self.case, finder, progress)

    @cached_property
    def strings(self) -> Strings:
        return Strings(self.case, self.policy, self.asked.rules)

    def _tag(
        self,
        batches: Iterator[Batch],
        options: TagOptions,
        progress: Callable[[float], None],
        *,
        threshold: float | None,
    ) -> Iterable[Batch]:
        first = list(islice(batches, 1))
        load = self._taught.get(options.model) or partial(self._load, options)
        tagger = load() if first else options
        return tag_here(chain(first, batches), tagger, progress, threshold=threshold)


def _joined(case: Case, asked: Asked) -> Asked:
    """With what the case was asked before. New inputs are added to the earlier ones."""
    earlier = Asked.stored(case)
    given = {Path(one).resolve(): one for one in (*earlier.inputs, *asked.inputs)}
    for path, name in list(given.items()):
        if name not in asked.inputs and not path.exists():
            warn(f"{name} is gone, so it is left out. If it comes back, give it again.")
            del given[path]
    if asked.policy and history.choices(case).base:
        history.add_step(case, "Took the policy that the command gave", {"base": None})
    asked = asked.over(earlier)
    return replace(asked, inputs=list(given.values()), style=asked.style or "numbers")


def _drop_unused_uploads(case: Case) -> None:
    """Those that were refused, or whose step was undone for good."""
    used = "SELECT own.key + 0 FROM steps, json_each(change, '$.files') own"
    unused = f"SELECT id FROM files WHERE key LIKE '{UPLOAD}%' AND id NOT IN ({used})"
    for (id,) in case.run(unused).fetchall():
        for table in ("passages", "columns", "copies", "uploads"):
            case.run(f"DELETE FROM {table} WHERE file = ?", id)
        case.run("DELETE FROM files WHERE id = ?", id)
