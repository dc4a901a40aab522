"""`train`: checks the data, then fine-tunes a tagger on it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from widener.context.decoding import TagSet
from widener.document import Document
from widener.errors import InputError, UsageError, check_choice, warn
from widener.labels import TREE
from widener.migrations import may_drop_spaces, may_fit_to_data, may_keep_labels
from widener.models.model import Model
from widener.models.weights.checkpoint import RECASE, UNSPACED, WORD_SHAPES
from widener.models.weights.tokenizer import load_vocabulary
from widener.options import Wrap
from widener.scoring.scores import labels_of, require_annotated
from widener.segment import Lines, Segmenter
from widener.tagger import as_document
from widener.training.checks import prepare_torch, warn_of_twins
from widener.training.options import Augment, Monitor, Recipe, TrainOptions
from widener.training.tag.calibration import Judge
from widener.training.tag.corpora import (
    OUTSIDE,
    TrainingCorpus,
    documents_of,
    gathered,
    labels_in,
    opening,
    with_kinds,
)
from widener.training.tag.few import options_for_few
from widener.training.tag.head import head_rows
from widener.training.tag.kinship import Kinship, kinship, read_by
from widener.training.tag.lessons import Teach, narrowed, share_of
from widener.training.tag.targets import Targets
from widener.training.tag.teacher import Teacher
from widener.training.workspace import Workspace

_CHECK_CHARACTERS = 50_000  # of the training data, for the base and the trained model to read


def train(
    documents: Iterable[Document | TrainingCorpus],
    *,
    base: str | Path,
    output: str | Path,
    dev: Iterable[Document | TrainingCorpus] | None = None,
    recipe: Recipe = "packed",
    wrap: Wrap = "document",
    language: str = "en",
    lines: Lines = "prose",
    augment: Collection[Augment] = (),
    teacher: str | Path | None = None,
    unlabelled: Iterable[str | Document | TrainingCorpus] | None = None,
    keep_labels: bool = True,
    word_shapes: bool = False,
    options: TrainOptions | None = None,
    monitor: Monitor | None = None,
) -> dict[str, Any]:
    """Fine-tune a tagger.

    Returns the `training` record of the model's `widener.json`.

    Args:
        documents: Annotated documents, or a `TrainingCorpus` for each of several corpora.
        base: The model to start from: a built-in name, a hub name or a folder.
        output: The folder for the new model.
        dev: Held-out data, on which the epoch and the way of reading are chosen.
        recipe: How sentences are put in windows.
        wrap: With `"corpus"`, a window may run on into the next document.
        language, lines: How raw text is split into sentences, as for `Tagger`.
        augment: `"case"` also trains on other cases, and `"layout"` on headings, lists and tables.
        teacher: A tagger whose probabilities are learnt, where the data has no labels.
        unlabelled: Text for the teacher to read.
        keep_labels: Whether the base's labels stay, unless the data's replace them. If not, the
            model has only the data's.
        word_shapes: Whether to tell an uncased base the case of each word.
        options: How to run the loop.
        monitor: Hears how the run is going.
    """
    check_choice("--recipe", recipe, get_args(Recipe))
    check_choice("--wrap", wrap, get_args(Wrap))
    for kind in augment:
        check_choice("--augment", kind, get_args(Augment))
    if unlabelled is not None and teacher is None:
        raise UsageError("--unlabelled needs a --teacher to read it.")
    prepare_torch()
    options, segmenter = options or TrainOptions(), Segmenter(language, lines)
    if word_shapes and options.freeze_layers and not options.adapter:
        raise UsageError("--freeze-layers would keep --word-shapes from being learnt. Drop one.")
    workspace, monitor = Workspace(output, options), monitor or Monitor()
    say = monitor.say
    corpora = gathered(documents, "the training data")
    texts = _unlabelled(unlabelled)
    if corpora or not texts:
        check_annotations(documents_of(corpora))
    held_out = [] if dev is None else gathered(dev, "the dev data", corpora)
    began_as = workspace.began_as()
    found = _with_own_inputs(
        Model.find(base, None), "case" in augment, word_shapes, may_drop_spaces(began_as)
    )

    known = TagSet(found.checkpoint.labels).tags if found.checkpoint.task == "tag" else []
    old = _labels(found if OUTSIDE in known else None)  # else its outputs have no names
    guide = None if teacher is None else Model.find(teacher, "tag")
    wanted = labels_in(documents_of(corpora)).keys() | _labels(guide)
    samples = [opening(corpus, _CHECK_CHARACTERS // len(corpora)) for corpus in corpora]
    may_fit = may_fit_to_data(began_as)
    kin = Kinship()
    if may_fit and old and wanted - old:
        met = read_by(found, documents_of(samples), segmenter, options.threads)
        kin = kinship(met, old, wanted)
    if may_fit and not keep_labels:
        kin = replace(kin, replaced=old - wanted)
    for line in kin.described():
        say(line)
    tags, old_rows, scheme = head_rows(known, sorted(wanted), kin.parents, kin.replaced)
    targets = Targets(tags, scheme)
    if dev is not None:
        _check_dev(documents_of(held_out), targets.labels)
    corpora = [with_kinds(corpus, targets.labels) for corpus in corpora]
    lacking = {label for label in targets.labels if not TREE.among(label, wanted)}
    wanted = targets.labels - lacking
    keeping = bool(lacking) and keep_labels and may_keep_labels(began_as)
    if keeping:
        say(
            f"The data has no {', '.join(sorted(lacking))}, so {base} fills them in where it finds "
            "them. --no-keep-labels turns that off."
        )
        guide, wanted = guide or Model.find(base, "tag"), targets.labels
    teach: Teach | None = None
    if guide:
        every = Targets(head_rows(known, sorted(wanted))[0], scheme) if kin.replaced else targets
        teach = narrowed(Teacher(guide, every, options, monitor), every, targets)
    shares = []
    for corpus in [*corpora, *texts]:
        unknown = {label for label in wanted if not corpus.covers(label)}
        if corpus.labels and (left := unknown - lacking):
            say(f"{corpus.name} does not annotate {', '.join(sorted(left))}: unknown there, not O.")
        taught = _labels(guide if corpus.taught else None)
        shares.append(share_of(corpus, targets, unknown, segmenter, teach, taught))
    del teach

    from widener.training.fit import fit
    from widener.training.hardware import favours_int8
    from widener.training.tag.objective import Tagging

    is_adding = bool(old - kin.replaced) and keep_labels and not kin.is_scheme
    objective = Tagging(
        found,
        shares,
        targets,
        old_rows,
        Judge(samples, found.vocabulary, tags, segmenter),
        Judge(held_out, found.vocabulary, tags, segmenter) if held_out else None,
        recipe=recipe,
        window=options.window,
        wrap=wrap,
        augment=augment,
        may_fit=may_fit,
        is_adding=is_adding,
    )
    if (
        keeping and not kin.is_scheme and recipe == "packed"
    ):  # small steps, so that little is forgotten
        rate, adapter_rate = (2e-5, 2e-4) if objective.has_few else (3e-5, 3e-4)
        objective.defaults = replace(
            objective.defaults, learning_rate=rate, adapter_rate=adapter_rate
        )
    objective.description["teacher"] = None if teacher is None else str(teacher)
    if may_fit:
        objective.description["parents"] = dict(kin.parents)
    if objective.has_few:
        int8 = began_as["mixed_precision"] == "int8" if began_as else favours_int8(options)
        options = options_for_few(options, found, int8)
    return fit(objective, workspace, options, monitor)


def check_annotations(documents: Sequence[Document]) -> None:
    require_annotated(documents, "training data")
    if not labels_of(documents):
        raise InputError(
            "The training data has no entities to learn from. Check it with `widener inspect`."
        )
    warn_of_twins(labels_in(documents))
    first: dict[str, Document] = {}
    at_odds = [
        (document, other)
        for document in documents
        if _spans(other := first.setdefault(document.text, document)) != _spans(document)
    ]
    if at_odds:
        warn(
            f"texts that occur twice with different entities: {len(at_odds)} (first at "
            f"{at_odds[0][1].place} and {at_odds[0][0].place}). Both versions are trained on."
        )


def _spans(document: Document) -> list[tuple[int, int, str]]:
    return sorted((e.start, e.end, e.label) for e in document.entities or ())


def _check_dev(documents: Sequence[Document], labels: set[str]) -> None:
    require_annotated(documents, "dev data")
    if not labels_of(documents):
        raise InputError(
            "The dev data has no entities to score. Give other data, or leave out --dev."
        )
    if unseen := labels_in(documents).keys() - {x for one in labels for x in TREE.lineage(one)}:
        warn(
            f"the dev labels {', '.join(sorted(unseen))} are not in the training data; "
            "each one not found counts as missed."
        )


def _unlabelled(given: Iterable[str | Document | TrainingCorpus] | None) -> list[TrainingCorpus]:
    if given is None:
        return []
    items = (one if isinstance(one, TrainingCorpus) else as_document(one) for one in given)
    corpora = [
        replace(
            c,
            documents=[replace(d, entities=(), nested=(), partial=False) for d in c.documents],
            labels=(),
            taught=True,
        )
        for c in gathered(items, "the unlabelled text")
    ]
    if not any(document.text.strip() for document in documents_of(corpora)):
        raise InputError("There is no text in --unlabelled. Check the files.")
    return corpora


def _with_own_inputs(base: Model, recase: bool, shapes: bool, unspaced: bool) -> Model:
    checkpoint = base.checkpoint
    if shapes and "type_vocab_size" not in checkpoint.config:
        raise UsageError(f"--word-shapes needs token types, and {checkpoint.name} has none.")
    wanted = {
        RECASE: recase and base.vocabulary.is_cased and not shapes,
        WORD_SHAPES: shapes,
        # A tagger keeps the pieces that it has learnt its labels on.
        UNSPACED: unspaced and base.vocabulary.spells_spaces and checkpoint.task != "tag",
    }
    if not any(wanted.values()):
        return base
    config = checkpoint.config | {key: True for key in wanted if wanted[key]}
    return replace(base, vocabulary=load_vocabulary(replace(checkpoint, config=config)))


def _labels(model: Model | None) -> frozenset[str]:
    return frozenset(TagSet(model.checkpoint.labels).labels[1:] if model else ())
