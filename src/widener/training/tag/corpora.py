"""Corpora with different label sets, made ready to train one model."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from widener.document import Document, Entity
from widener.documents.passages import saved_spans
from widener.errors import UsageError, warn
from widener.labels import TREE
from widener.scoring.scores import labels_of

OUTSIDE, UNKNOWN, OTHERS = "O", "?", "*"  # in `rename`
_OR = "\t"  # joins the labels of a span that may have any of them
_TELLING_ABSENCE = 5  # a label's mentions that a corpus of this size would have had


@dataclass(frozen=True)
class TrainingCorpus:
    """Documents that were annotated alike, and how to train on them.

    Args:
        documents: The annotated documents.
        labels: The labels that it annotates throughout, after renaming. The default is those that
            it has.
        rename: From an old label to a new one, or to a list of which any is right. `O` drops a
            label, `?` leaves its words unknown, and `*` stands for all others.
        weight: How often it is read in an epoch.
        unrelated: Whether its sentences are no context for each other.
        keep_empty: The share of its windows with no entity that is trained on.
        taught: Whether a teacher fills in the labels that it lacks.
        name: What messages call it.
    """

    documents: Iterable[Document]
    _: KW_ONLY
    labels: Collection[str] | None = None
    rename: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    weight: float = 1.0
    unrelated: bool = False
    keep_empty: float = 1.0
    taught: bool = True
    name: str = "the training data"

    def __post_init__(self) -> None:
        if not 0 < self.weight < math.inf:
            raise UsageError(f"{self.name}: weight is {self.weight}; give a number above 0.")
        if not 0 <= self.keep_empty <= 1:
            raise UsageError(f"{self.name}: keep_empty is {self.keep_empty}; give 0 to 1.")
        for old, new in self.rename.items():
            if not (isinstance(new, Sequence) and new and all(isinstance(x, str) for x in new)):
                raise UsageError(f"{self.name}: rename {old} to a label, or to a list of labels.")

    def covers(self, label: str) -> bool:
        """Whether it marks every mention of this label, if only under its parent."""
        return TREE.among(label, self.labels or ()) is not None


def choices(label: str) -> list[str]:
    """The labels that a span of a gathered corpus may have. O may be one of them."""
    return label.split(_OR)


def labels_in(documents: Iterable[Document]) -> Counter[str]:
    """How many spans have, or may have, each label."""
    counts = Counter(one for label in labels_of(documents).elements() for one in choices(label))
    del counts[UNKNOWN], counts[OUTSIDE]
    return counts


def with_kinds(corpus: TrainingCorpus, known: Collection[str]) -> TrainingCorpus:
    """Each label stands also for those kinds of it, of the `known`, that the corpus lacks."""
    names = {}
    for label in labels_of(corpus.documents):
        given = choices(label)
        own = {*(corpus.labels or ()), *given}
        names[label] = given + sorted(x for x in {*known} - own if TREE.among(x, own) in given)
    return _renamed(replace(corpus, rename=names))


def gathered(
    given: Iterable[Document | TrainingCorpus], name: str, beside: Sequence[TrainingCorpus] = ()
) -> list[TrainingCorpus]:
    """The corpora, read and renamed, each with its labels settled. Loose documents are one."""
    items = list(given)
    corpora = [item for item in items if isinstance(item, TrainingCorpus)]
    if loose := [item for item in items if not isinstance(item, TrainingCorpus)]:
        corpora.append(TrainingCorpus(loose, name=name))
    own = [replace(c, documents=list(map(_unchecked, c.documents))) for c in map(_renamed, corpora)]
    return _with_labels([*own, *beside])[: len(own)]


def documents_of(corpora: Iterable[TrainingCorpus]) -> list[Document]:
    return [document for corpus in corpora for document in corpus.documents]


def opening(corpus: TrainingCorpus, n_characters: int) -> TrainingCorpus:
    """About so much of its beginning. A corpus that marks no documents is cut at a sentence."""
    documents = []
    for document in corpus.documents:
        documents.append(document)
        if len(document.text) >= n_characters:
            if sentences := tuple(s for s in document.sentences or () if s.start < n_characters):
                end = sentences[-1].end
                entities = tuple(e for e in document.entities or () if e.end <= end)
                text = document.text[:end]
                documents[-1] = Document(text, None, entities, sentences, partial=document.partial)
            break
        n_characters -= len(document.text)
    return replace(corpus, documents=documents)


def _unchecked(document: Document) -> Document:
    """A review never showed what its policy left readable, so those words are unknown, not O."""
    given, text = document.entities or (), document.text
    added = [
        Entity(start, end, UNKNOWN, text[start:end])
        for start, end in saved_spans(document, "readable")
        if 0 <= start < end <= len(text) and not any(e.start < end and start < e.end for e in given)
    ]
    entities = tuple(sorted([*given, *added], key=lambda one: one.start))
    return replace(document, entities=entities) if added else document


def _renamed(corpus: TrainingCorpus) -> TrainingCorpus:
    documents = list(corpus.documents)
    names = {
        old: new if isinstance(new, str) else _OR.join(new) for old, new in corpus.rename.items()
    }
    if unused := names.keys() - labels_of(documents).keys() - {OTHERS}:
        warn(f"{corpus.name} has no label {', '.join(sorted(unused))} to rename.")
    for i, document in enumerate(documents):
        if names and document.entities:
            entities = (
                replace(e, label=names.get(e.label, names.get(OTHERS, e.label)))
                for e in document.entities
            )
            documents[i] = replace(
                document, entities=tuple(e for e in entities if e.label != OUTSIDE)
            )
    return replace(corpus, documents=documents, rename={})


def _with_labels(corpora: Sequence[TrainingCorpus]) -> list[TrainingCorpus]:
    """A short file may lack a label by chance, and then still tells where that label is not."""
    counts = [labels_in(corpus.documents) for corpus in corpora]
    sizes = [sum(len(document.text) for document in corpus.documents) for corpus in corpora]
    total: Counter[str] = Counter()
    room: Counter[str] = Counter()  # characters in the corpora that have the label
    for own, size in zip(counts, sizes, strict=True):
        total.update(own)
        room.update(dict.fromkeys(own, size))
    return [
        corpus
        if corpus.labels is not None
        else replace(
            corpus,
            labels={x for x in total if x in own or total[x] * size < _TELLING_ABSENCE * room[x]},
        )
        for corpus, own, size in zip(corpora, counts, sizes, strict=True)
    ]
