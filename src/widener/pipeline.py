"""`redact` over files: the steps of a case, in order."""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from widener.case import store
from widener.case.asking import Runner, labels_of, tag_here
from widener.case.copies import output as out
from widener.case.copies.folder import claimed
from widener.case.copies.strings import Strings
from widener.case.copies.targets import Inputs, is_folder, keep_apart
from widener.case.decide import decide, n_lapsed
from widener.case.find import Finder, find
from widener.case.numbers import key_of
from widener.case.read import View, enter, read, read_uploads
from widener.case.read import inputs as files_of
from widener.case.resolve import resolve
from widener.case.review.asked import Asked
from widener.case.review.history import choices, run_of
from widener.case.review.joins import store_listed
from widener.case.settle import note_written, review_key, settle
from widener.case.store import Case, Progress, quiet
from widener.case.write import IS_CONTENT
from widener.document import Document
from widener.documents.pages import ocr
from widener.documents.passages import Passage
from widener.errors import UsageError, plural, quote, warn
from widener.files.atomic import real
from widener.files.options import Pictures, ReadOptions
from widener.formats.corpus import Corpus
from widener.names.joins import read_joins, warn_unmet
from widener.options import MASKING_MODEL, MULTILINGUAL_MODEL
from widener.redaction import THRESHOLD
from widener.redaction.finding.columns import KEEP, identity
from widener.redaction.masks import Mask
from widener.redaction.policy import Policy
from widener.redaction.stand_ins import key as keys
from widener.redaction.stand_ins.key import Key
from widener.reports.log import log_format, write_log
from widener.reports.summary import Redaction, summary
from widener.rules import Rules
from widener.rules.rules import Expressions, Terms
from widener.rules.term_files import read_terms
from widener.segment import Segmenter
from widener.tagger import Tagger, TagOptions

Name = str | os.PathLike[str]
IN_PLACE_OF = "in place of"  # in a case: from its trained model's folder to a default model


def redact_files(
    *inputs: Name,
    output: Name,
    policy: Policy | Name | None = None,
    labels: Collection[str] | None = None,
    keep: str | Path | Iterable[str | Path] = (),
    columns: Mapping[str, str] | None = None,
    numbered: bool = False,
    realistic: bool = False,
    key: Name | None = None,
    joins: Name | None = None,
    case: Name | None = None,
    log: Name | None = None,
    patterns: bool | Collection[str] = True,
    terms: Terms | None = None,
    expressions: Expressions | None = None,
    pictures: Pictures | None = None,
    threshold: float = THRESHOLD,
    language: str | None = None,
    tagger: TagOptions | None = None,
    retag: bool = False,
    runner: Runner = tag_here,
    progress: Progress = quiet,
    **reading: Any,
) -> Redaction:
    """Mask files and folders, each in its own kind.

    Args:
        inputs: Files, folders, or `"-"` for standard input. A reviewed `case` knows its own.
        output: A folder, a file, or `"-"` for standard output.
        policy: What to mask: a `Policy`, the name of a built-in one, or the path of a file. The
            default is `anonymous`, or what the review of the `case` chose.
        labels: The only labels to mask, in place of the policy's.
        keep: Names to leave as they are. A `Path` is a file of them.
        columns: For a column's heading, the label of its cells, or `keep` to leave them.
        numbered: Whether each name gets a number of its own, as in `[PER-1]`.
        realistic: Whether names, places, contact details and dates get invented stand-ins.
        key: A file that records who each number is, for `restore` and for later runs.
        joins: A file of names to join and to part, which decides who shares a number.
        case: A file that stores the run, so that repeating the call goes on where it stopped.
        log: A CSV or JSON Lines file that lists every mask, without the masked text.
        patterns, terms, expressions: Rules to run beside the model, as for `Rules`.
        pictures: Whether pictures are removed, read by OCR and masked, or kept as they are. The
            default is `remove`, or what the review of the `case` had.
        threshold: A word that is likelier than this to be in a name is masked.
        language: The code of the texts' language. By default it is the `tagger`'s, and text that is
            not English is noticed.
        tagger: The tagger to use in place of the default ones.
        retag: Whether to ignore the entities that the input came with.
        runner: Runs the tagging. By default that happens in this process.
        progress: Called with a step's name, how much of it is done, and of how much.
        reading: The keywords of `read`.
    """
    keep = [keep] if isinstance(keep, str | Path) else list(keep)
    lists = [Path(one) for one in (terms or {}).values() if isinstance(one, str | Path)]
    lists += [one for one in keep if isinstance(one, Path)]
    lists += [Path(joins)] if joins else []
    joined = read_joins(joins) if joins else None
    if policy is not None and not isinstance(policy, Policy):
        lists += filter(Path.is_file, [Path(policy)])
        policy = Policy.load(policy)
    asked = Asked(
        [os.fspath(one) for one in inputs],
        policy,
        amendment(labels, keep, columns),
        "realistic" if realistic else "numbers" if numbered else None,
        Rules(patterns, terms, expressions),
        threshold,
        _in_language(tagger or TagOptions(), language),
        ReadOptions(pictures=pictures or "remove", **reading),
        retag,
        pictures,
    )
    target = None if output == "-" else Path(output)
    key, case, log = (None if one is None else Path(one) for one in (key, case, log))
    is_reviewed = False
    if case and os.path.isfile(case):  # noqa: PTH113  # Path.is_file raises if it is too long
        with store.opened(case) as stored:
            if is_reviewed := stored.get("reviewed", False):
                asked = asked.continuing(stored)
    if not (asked.inputs or is_reviewed):
        raise UsageError("Give the files to mask, or a --case that has been reviewed.")
    policy, rules = asked.whole_policy, asked.rules
    style = asked.style if asked.style == "realistic" or not key else "numbers"
    corpus = corpus_of(asked.inputs, asked.reading, key, case, log)
    asked.check_extras()
    ocr.limit_threads(getattr(tagger, "threads", None))
    _check_apart(target, key, case, log)
    guarded = Inputs(corpus, [*lists, *filter(None, (key, case))])

    with ExitStack() as stack:
        folder = None
        if target and is_folder(output):
            guarded.protect_folder(target)
            folder = stack.enter_context(claimed(target))
        for file in filter(None, (None if folder else target, log)):
            guarded.protect(file)
        del guarded
        shared = stack.enter_context(keys.opened(key)) if key else None
        files: Iterable[store.File] = files_of(corpus)
        only = next(iter(files)) if len(corpus.files) == 1 else None
        shape = "copy" if folder else out.shape_of(target, only)
        stored = stack.enter_context(store.opened(case))
        if joined is not None:
            store_listed(stored, joined)

        if not is_reviewed:
            replace(asked, style=style).store(stored)
        elif not key:
            shared = review_key(stored, style)

        view: View = "whole" if shape == "copy" or is_reviewed else "texts"
        read(stored, corpus, [only] if only else files, view, asked.retag, progress)
        if is_reviewed:
            _check_reviewed(stored, shape, bool(folder))
            read_uploads(stored, asked.reading.pictures)
        if target and not folder and shape == "copy":
            out.check_copy(stored, target)
        finder = masking_finder(stored, asked.tagger, rules, asked.threshold, runner)
        _check_labels(stored, finder.tagger, policy, rules)
        find(stored, finder, progress)
        state = settle(stored, policy, style or "labels", shared, progress, resuming=bool(key))
        if n := n_lapsed(stored):
            warn(
                f"{plural(n, 'decision')} in the case cannot be applied in full: the text that was "
                "reviewed has changed, or is not among these inputs. Review those files again."
            )
        if key:  # first, so that no number is ever published without it
            note_written(stored, written := key_of(stored))
            written.save(key)

        strings, removed, inside = Strings(stored, policy, rules), [], _inside(log, target)
        if folder:
            removed = out.write_folder(stored, strings, corpus, folder, state, inside, progress)
        else:
            out.write_one(stored, strings, shape, target, progress)
        if log:
            write_log(stored, strings, policy, log)
        if folder and inside:
            folder.adopt(*inside)
        result = summary(stored, target if folder else target and target.parent)
        result.removed = [Path(output, name) for name in removed]
        for name in stored.get("never kept"):
            warn(f"{quote(name)} was to be kept, but nothing was found under that name.")
        warn_unmet(stored.get("never joined", ()))
        headings = {identity(one.heading) for one in result.columns}
        for heading in (one for one in policy.columns if identity(one) not in headings):
            warn(f"no table has the column {quote(heading)}. Check its heading.")
        return result


def amendment(
    labels: Collection[str] | None, keep: Iterable[str | Path], columns: Mapping[str, str] | None
) -> Policy:
    """What is asked for beside a policy. A `Path` in `keep` is a file of names."""
    names = (n for one in keep for n in ([one] if isinstance(one, str) else read_terms(one)))
    return Policy(labels=labels, keep=list(names), columns=columns or {})


def for_masking(tagger: TagOptions) -> TagOptions:
    """With the model that knows all labels, unless one is named or loaded."""
    is_chosen = isinstance(tagger, Tagger) or tagger.model
    return tagger if is_chosen else replace(tagger, model=MASKING_MODEL, language="en")


def masking_finder(
    case: Case, tagger: TagOptions, rules: Rules, threshold: float, runner: Runner
) -> Finder:
    """Unless a model is chosen, `multilingual` reads what is not English beside the default one.

    A model that the review page has trained from one of the two takes only that one's place.
    """
    language = Segmenter(tagger.language).language
    if not needs_model(case):
        return Finder(None, rules, threshold, runner, language)
    taught: dict[str, TagOptions] = {}
    if not isinstance(tagger, Tagger) and (
        default := case.get(IN_PLACE_OF, {}).get(str(tagger.portable().model))
    ):
        taught, tagger = {default: tagger}, replace(tagger, model=None)
    first = for_masking(tagger)
    if first is tagger:
        return Finder(first, rules, threshold, runner, language)
    second = taught.get(MULTILINGUAL_MODEL) or replace(tagger, model=MULTILINGUAL_MODEL)
    return Finder(taught.get(MASKING_MODEL, first), rules, threshold, runner, language, second)


def _in_language(tagger: TagOptions, language: str | None) -> TagOptions:
    if language is None or Segmenter(language) == Segmenter(tagger.language):
        return tagger
    if isinstance(tagger, Tagger):
        raise UsageError(f"The tagger's language is {tagger.language}. Give {language} to Tagger.")
    return replace(tagger, language=language)


def marks_of(
    documents: Iterable[Document], policy: Policy, numbered: bool = False, key: Key | None = None
) -> list[list[Mask]]:
    """What `redact` makes of the entities that documents have, with no model, rules or files."""
    with store.opened() as case:
        hold(case, documents)
        resolve(case, policy, numbered, key)
        decide(case, policy)
        return [case.marks(passage.id) for passage in case.passages()]


def hold(case: Case, documents: Iterable[Document]) -> None:
    """Add documents to the run as one file's passages, with their entities as the finds."""
    file = enter(case, store.File("the documents", ReadOptions()), "")
    assert file
    for number, document in enumerate(documents):
        case.put_passage(file.id, number, Passage(document))
    find(case, Finder(None, Rules()))


def corpus_of(inputs: Iterable[Name], options: ReadOptions, *own: Path | None) -> Corpus:
    """The inputs, without those files of the run's `own` that lie in an input folder."""
    if options.lines == "document":  # which would lose blank lines and line ends
        options = replace(options, lines="sentence")
    paths = [real(path) for path in own if path]
    return Corpus(list(inputs), options, but=[*paths, *(Path(f"{one}-journal") for one in paths)])


def _check_apart(
    output: Path | None, key: Path | None, case: Path | None, log: Path | None
) -> None:
    if output:
        keep_apart(output, key, "key")
        keep_apart(output, case, "case")
    if log:
        log_format(log)
    given = [real(path) for path in (output, key, case, log) if path]
    if len(set(given)) < len(given):
        raise UsageError("The output, the key, the case and the log each need a name of their own.")


def _inside(path: Path | None, folder: Path | None) -> list[str]:
    """Its name in the folder, if it lies there."""
    if path and folder and real(path).is_relative_to(real(folder)):
        return [real(path).relative_to(real(folder)).as_posix()]
    return []


def needs_model(case: Case) -> bool:
    return bool(case.one(f"SELECT 1 FROM run WHERE given IS NULL AND {IS_CONTENT}"))


def _check_labels(case: Case, tagger: TagOptions | None, policy: Policy, rules: Rules) -> None:
    """That the labels to mask exist. There is no `tagger` if no passage needs one."""

    def kinds(labels: Iterable[str]) -> set[str]:
        return {kind for label in labels for kind in policy.tree.lineage(label)}

    given = "SELECT DISTINCT json_extract(value, '$[2]') FROM run, json_each(given)"
    seen = sorted(chain.from_iterable(case.run(f"{given} WHERE given IS NOT NULL")))
    own = [*rules.labels, *(set(policy.columns.values()) - {KEEP})]
    unknown = {*(policy.labels or ()), *policy.mask} - kinds([*seen, *own])
    unreviewed = "json_type(extra, '$.meta.reviewed') IS NOT 'true'"
    if n_empty := case.one(f"SELECT count(*) FROM run WHERE given = '[]' AND {unreviewed}"):
        warn(
            f"{plural(n_empty, 'record')} with no entity among those that have some: only known "
            "names and patterns are masked there. To find the entities anew, name a model with -m."
        )
    if tagger is None:
        hidden = "SELECT col FROM run WHERE role = 'hidden'"
        headings = case.run(f"SELECT DISTINCT heading FROM columns WHERE id IN ({hidden})")
        if fields := sorted(chain.from_iterable(headings)):
            warn(f"only known names and patterns are masked in the fields {quote(fields, 200)}.")
        if unknown:
            warn(
                f"nothing has the label {', '.join(sorted(unknown))}; "
                f"the input has {', '.join(seen)}."
            )
    elif unknown and (unknown := unknown - kinds(labels_of(tagger))):
        raise UsageError(
            f"The model has no label {', '.join(sorted(unknown))}. "
            f"Choose from {', '.join(dict.fromkeys([*labels_of(tagger), *rules.labels]))}."
        )


def _check_reviewed(case: Case, shape: out.Shape, is_folder: bool) -> None:
    """Its run may have more files than the inputs, or fewer."""
    if shape != "copy" and any(one["boxes"] for one in choices(case).drawings.values()):
        raise UsageError("Boxes were drawn in the review, and text has none. Give -o a folder.")
    if not is_folder and shape != "records" and len(run_of(case)) > 1:
        raise UsageError("Other files were added to the case on its page. Give -o a folder.")
    if n_closed := list(choices(case).files.values()).count(False):
        warn(f"{plural(n_closed, 'file')} that the review closed will be left out.")
