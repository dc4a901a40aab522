"""`redact_files`: files and folders in, the same files masked out."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from widener.case.copies import copy_of
from widener.case.finding import Finder
from widener.case.originals import Original
from widener.case.streams import stream_for, write_stream
from widener.case.summary import Redaction
from widener.case.targets import Inputs, Mirror, is_folder
from widener.document import Document
from widener.errors import InputError, UsageError, plural, quote, warn, warn_unread
from widener.files.atomic import replacing
from widener.files.options import ReadOptions
from widener.files.source import path_name
from widener.formats.corpus import Corpus
from widener.redaction import THRESHOLD
from widener.redaction.key import opened
from widener.redaction.plan import Plan, Policy, is_reviewed
from widener.rules import Rules
from widener.rules.rules import Expressions, Terms
from widener.rules.term_files import read_terms

if TYPE_CHECKING:
    from widener.tagger import Tagger, TagOptions

Name = str | os.PathLike[str]
Progress = Callable[[float, float], None]  # characters done, of how many


def redact_files(
    *inputs: Name,
    output: Name,
    labels: Collection[str] | None = None,
    keep: str | Path | Iterable[str | Path] = (),
    numbered: bool = False,
    key: Name | None = None,
    patterns: bool | Collection[str] = True,
    terms: Terms | None = None,
    expressions: Expressions | None = None,
    threshold: float = THRESHOLD,
    tagger: "TagOptions | None" = None,
    retag: bool = False,
    progress: Progress | None = None,
    **reading: Any,
) -> Redaction:
    """Mask files and folders into a folder, a file or "-". See docs/redaction.md.

    `keep` takes names, and a Path is a file of them. `reading` takes the options of `read`.
    """
    keep = [keep] if isinstance(keep, str | Path) else list(keep)
    lists = [Path(one) for one in (terms or {}).values() if isinstance(one, str | Path)]
    lists += [one for one in keep if isinstance(one, Path)]
    policy = Policy(
        labels=[labels] if isinstance(labels, str) else labels,
        keep=[n for one in keep for n in ([one] if isinstance(one, str) else read_terms(one))],
        numbered=numbered,
        rules=Rules(patterns, terms, expressions),
    )
    options = ReadOptions(**reading)
    if options.lines == "document":  # which would lose blank lines and line ends
        options = replace(options, lines="sentence")
    job = _Job(Corpus(inputs, options), None if output == "-" else Path(output), Redaction())
    folder, key = output != "-" and is_folder(output), None if key is None else Path(key)
    if key and key.exists():
        job.corpus.files = [f for f in job.corpus.files if not (f and f.resolve() == key.resolve())]
    read = Inputs(job.corpus, [*lists, *([key] if key else [])])
    if job.output:
        read.check(job.output, folder, key)

    with opened(key) if key else nullcontext() as shared:
        originals = job.open()
        stream = None if folder else stream_for(job.output, originals)
        originals = job.read(originals, whole=stream is None, retag=retag)
        job.result.annotated = any(d.entities for one in originals for d in one.documents)
        finder = Finder(_tagger(tagger, originals, policy), policy.rules, threshold)
        plan = Plan(_find(finder, originals, progress), replace(policy, key=shared))
        if key and shared:  # first, so that no number is ever published without it
            shared.save(key)
    if stream:
        write_stream(stream, originals, plan, job.output)
        job.done(originals, plan, job.output)
    else:
        job.copy(originals, plan, read, folder)
    for name in plan.keeping.never_met:
        warn(f"{quote(name)} was to be kept, but nothing was found under that name.")
    return job.result


@dataclass
class _Job:
    corpus: Corpus
    output: Path | None
    result: Redaction

    def open(self) -> list[Original]:
        self.result.unread += [
            f"{path_name(file)}: not a kind that can be masked, so it is left out."
            for file in self.corpus.passed_over
        ]
        return [Original.of(source) for source in self.corpus.sources()]

    def read(self, originals: list[Original], whole: bool, retag: bool) -> list[Original]:
        """Those that could be read."""
        read = []
        for original in originals:
            with self._forgiving(alone=len(originals) == 1):
                original.read(whole=whole, retag=retag)
                read.append(original)
        if not read:
            raise InputError("No file could be read, so nothing is written.")
        return read

    def copy(self, originals: list[Original], plan: Plan, inputs: Inputs, folder: bool) -> None:
        assert self.output
        mirror = Mirror(self.output, self.corpus, plan)
        for original in originals:
            with self._forgiving(alone=len(self.corpus.files) == 1):
                copy = copy_of(original, plan, None if folder else self.output.name)
                target = mirror.place(original, copy.name) if folder else self.output
                inputs.protect(target)
                target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(target) as partial:
                    partial.write_bytes(copy.data)
                self.result.unread += copy.unread
                self.done([original], plan, target)

    def done(self, originals: Sequence[Original], plan: Plan, target: Path | None) -> None:
        self.result.written += [target] if target else []
        for original in originals:
            for document in original.documents:
                self.result.add(document, plan)

    @contextmanager
    def _forgiving(self, alone: bool) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if alone:
                raise
            self.result.failed.append(str(error))
            warn_unread(f"{error} The file is left out.")


def _tagger(
    given: "TagOptions | None", originals: Sequence[Original], policy: Policy
) -> "Tagger | None":
    """The tagger, if any document needs one, once the labels to mask are known to exist."""
    documents = [document for original in originals for document in original.documents]
    seen = {entity.label for document in documents for entity in document.spans}
    unknown = set(policy.labels or ()) - seen - set(policy.rules.labels)
    if n_empty := sum(one.entities == () and not is_reviewed(one) for one in documents):
        warn(
            f"{plural(n_empty, 'record')} with no entity among those that have some: only known "
            "names and patterns are masked there. To find the entities anew, name a model with -m."
        )
    if all(document.entities is not None for document in documents):
        if fields := sorted({one.meta["field"] for given in originals for one in given.fields()}):
            warn(f"only known names and patterns are masked in the fields {quote(fields, 200)}.")
        if unknown:
            warn(
                f"nothing has the label {', '.join(sorted(unknown))}; "
                f"the input has {', '.join(sorted(seen))}."
            )
        return None
    from widener.tagger import Tagger, TagOptions

    tagger = given if isinstance(given, Tagger) else Tagger.of(given or TagOptions())
    if unknown := unknown - set(tagger.labels):
        raise UsageError(
            f"The model has no label {', '.join(sorted(unknown))}. "
            f"Choose from {', '.join(dict.fromkeys([*tagger.labels, *policy.rules.labels]))}."
        )
    return tagger


def _find(finder: Finder, originals: list[Original], progress: Progress | None) -> list[Document]:
    """Give the originals' documents their entities, and return them with the hints."""
    documents = [document for original in originals for document in original.documents]
    loose = (one for original in originals for one in (*original.names(), *original.fields()))
    hints = {(one.text, one.meta["field"]): one for one in loose}  # read only to learn their names
    done, total = 0.0, sum(len(one.text) for one in documents if one.entities is None)

    def advance(n_characters: float) -> None:
        nonlocal done
        done += n_characters
        if progress:
            progress(min(done, total), total)

    found = list(finder.find([*documents, *hints.values()], progress=advance))
    shares = iter(found)
    for original in originals:
        original.documents = list(islice(shares, len(original.documents)))
    return found
