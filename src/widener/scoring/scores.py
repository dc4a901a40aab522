"""Counts of entities, as conlleval makes them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from widener.document import Document, Entity, entity_over
from widener.errors import InputError, check_choice, warn
from widener.labels import TREE
from widener.scoring.left_out import ASKED_FOR, left_out_note, why_nested
from widener.scoring.pairing import Pair, pair_up
from widener.tags import SCHEMES, Scheme, SchemeEvidence, illegal_spans


@dataclass(frozen=True)
class Scores:
    """Numbers of entities, and the measures that follow from them, which run from 0 to 1.

    Args:
        gold: How many entities there are.
        predicted: How many were predicted.
        correct: How many of those have the right span and label.
        labels: The same for each label.
        left_out: How many gold spans no figure counts, under each reason that applies: `nested`,
            `overlapping`, `second_label`, `repeated`, `illegal` or `ignored`.
    """

    gold: int
    predicted: int
    correct: int
    labels: Mapping[str, "Scores"] = field(default_factory=dict)
    left_out: Mapping[str, int] = field(default_factory=dict)

    @property
    def precision(self) -> float:
        """The share of the predictions that is right."""
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        """The share of the gold entities that was found."""
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.correct / (self.gold + self.predicted) if self.correct else 0.0

    def as_dict(self) -> dict[str, Any]:
        """All the figures, ready for JSON."""

        def figures(scores: Scores) -> dict[str, Any]:
            names = ("precision", "recall", "f1", "gold", "predicted", "correct")
            return {name: getattr(scores, name) for name in names}

        labels = {label: figures(one) for label, one in self.labels.items()}
        left_out = {"left_out": dict(self.left_out)} if self.left_out else {}
        return figures(self) | {"labels": labels} | left_out


def score(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    strict: bool = False,
    scheme: Scheme | None = None,
    label_map: Mapping[str, str] | None = None,
    ignore: Collection[str] = (),
) -> Scores:
    """Score predictions against gold documents with the same text, however each is divided.

    Args:
        gold: The documents with the right entities.
        predicted: The documents with the entities to score.
        strict: Whether to discard entities whose tags are illegal in the scheme.
        scheme: The predictions' tag scheme. By default it is detected.
        label_map: Renames labels on both sides.
        ignore: Labels to leave out, after renaming.
    """
    rules, documents = Rules(strict, scheme, label_map or {}, ignore), list(gold)
    scores = rules.scores(documents, rules.pairs(documents, list(predicted)))
    if scores.left_out.keys() - ASKED_FOR:
        warn(next(left_out_note(scores.left_out, scores.gold)))
    return scores


def key(entity: Entity) -> tuple[int, int, str]:
    return entity.start, entity.end, entity.label


def count(pairs: Iterable[Pair]) -> Scores:
    gold, predicted, correct = Counter[str](), Counter[str](), Counter[str]()
    for pair in pairs:
        ours, theirs = set(map(key, pair.gold.entities or ())), set(map(key, pair.predicted))
        for counter, keys in ((gold, ours), (predicted, theirs), (correct, ours & theirs)):
            counter.update(label for *_, label in keys)
    labels = {
        name: Scores(gold[name], predicted[name], correct[name])
        for name in sorted(gold | predicted)
    }
    return Scores(gold.total(), predicted.total(), correct.total(), labels)


def scheme_of(documents: Iterable[Document]) -> Scheme:
    return SchemeEvidence(
        s.tags or () for document in documents for s in document.sentences or ()
    ).scheme


def labels_of(documents: Iterable[Document]) -> Counter[str]:
    return Counter(entity.label for document in documents for entity in document.entities or ())


def require_annotated(documents: Iterable[Document], role: str) -> None:
    for document in documents:
        if document.entities is None:
            raise InputError(
                f"{document.place}: no annotations, so it cannot serve as {role}. "
                "If the file has tags, say where with --from and --tag-column."
            )


def _known(pair: Pair) -> Pair:
    """Without the predictions of which partial gold says nothing."""
    gold = pair.gold.entities or ()
    ends = [entity.end for entity in gold]

    def meets_gold(entity: Entity) -> bool:
        i = bisect_right(ends, entity.start)
        return i < len(gold) and gold[i].start < entity.end

    return replace(pair, predicted=tuple(filter(meets_gold, pair.predicted)))


@dataclass(frozen=True)
class Rules:
    """Which entities count, and under what label."""

    strict: bool = False
    scheme: Scheme | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)
    ignore: Collection[str] = ()

    def __post_init__(self) -> None:
        check_choice("--scheme", self.scheme or "iob2", SCHEMES)
        if isinstance(self.ignore, str):
            object.__setattr__(self, "ignore", (self.ignore,))

    def pairs(self, gold: Sequence[Document], predicted: Sequence[Document]) -> list[Pair]:
        require_annotated(gold, "gold")
        require_annotated(predicted, "a prediction")
        if self.strict:
            ours, theirs = scheme_of(gold), scheme_of(predicted)
            if ours == "iob2" and theirs in ("io", "iob1"):  # faulty IOB2 looks just like these
                theirs = ours
            gold, predicted = self._legal(gold, ours), self._legal(predicted, self.scheme or theirs)
        gold, predicted = (
            [self._relabelled(d) for d in gold],
            [self._relabelled(d) for d in predicted],
        )
        wanted = labels_of(gold)
        predicted = [self._as_parents(d, wanted) for d in predicted]
        given = labels_of(predicted)
        if wanted and given and wanted.keys().isdisjoint(given):
            warn(
                f"gold ({', '.join(sorted(wanted))}) and prediction ({', '.join(sorted(given))}) "
                "share no label. Rename with --map FROM=TO."
            )
        if n_partial := sum(document.partial for document in gold):
            warn(
                f"gold documents that are only partly annotated: {n_partial}. There a prediction "
                "counts only where it meets a gold entity, so precision is overstated."
            )
        return [_known(pair) if pair.gold.partial else pair for pair in pair_up(gold, predicted)]

    def scores(self, gold: Sequence[Document], pairs: Sequence[Pair]) -> Scores:
        """The counts of the pairs, and of every span of the gold as given that they lack."""
        left_out = Counter[str]()
        for given, pair in zip(gold, pairs, strict=True):
            kept = pair.gold.entities or ()
            n_wanted = sum(not self._ignores(entity) for entity in given.entities or ())
            left_out.update(
                why_nested(given, span) for span in given.nested if not self._ignores(span)
            )
            left_out["repeated"] += len(kept) - len(set(map(key, kept)))
            left_out["illegal"] += n_wanted - len(kept)
            left_out["ignored"] += sum(map(self._ignores, given.spans))
        return replace(count(pairs), left_out=dict(+left_out))

    def _ignores(self, entity: Entity) -> bool:
        return entity.label in self.ignore or self.label_map.get(entity.label) in self.ignore

    def _relabelled(self, document: Document) -> Document:
        if not self.label_map and not self.ignore:
            return document
        renamed = (
            replace(entity, label=self.label_map.get(entity.label, entity.label))
            for entity in document.entities or ()
            if not self._ignores(entity)
        )
        return replace(document, entities=tuple(renamed))

    def _as_parents(self, document: Document, gold: Collection[str]) -> Document:
        """Where gold has no AUTHORITY, one counts as an ORG."""
        known = {*gold, *self.ignore}
        lifted = (
            replace(entity, label=TREE.among(entity.label, known) or entity.label)
            for entity in document.entities or ()
        )
        return replace(document, entities=tuple(e for e in lifted if e.label not in self.ignore))

    @staticmethod
    def _legal(documents: Sequence[Document], scheme: Scheme) -> list[Document]:
        kept = []
        for document in documents:
            illegal = {
                key(entity_over(document.text, sentence, *span))
                for sentence in document.sentences or ()
                for span in illegal_spans(sentence.tags or (), scheme)
            }
            kept.append(
                replace(
                    document,
                    entities=tuple(e for e in document.entities or () if key(e) not in illegal),
                )
            )
        if 2 * labels_of(kept).total() < labels_of(documents).total():
            warn(
                f"{documents[0].place}: most entities are illegal in {scheme}. "
                "--scheme names the prediction's scheme."
            )
        return kept
