"""Corpora with different label sets, made ready to train one model."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from widener.document import Document
from widener.errors import UsageError, warn
from widener.scoring.scores import labels_of

OUTSIDE, UNKNOWN, OTHERS = "O", "?", "*"  # in `rename`
_TELLING_ABSENCE = 5  # a label's mentions that a corpus of this size would have had


@dataclass(frozen=True)
class TrainingCorpus:
    """Documents that were annotated alike. See docs/training.md."""

    documents: Iterable[Document]
    _: KW_ONLY
    labels: Collection[str] | None = None  # annotated throughout, after renaming; None: those seen
    rename: Mapping[str, str] = field(default_factory=dict)
    weight: float = 1.0  # how often it is read in an epoch
    unrelated: bool = False  # whether its sentences are no context for each other
    keep_empty: float = 1.0  # the share of windows with no entity that is trained on
    taught: bool = True  # whether a teacher fills in the labels that it lacks
    name: str = "the training data"

    def __post_init__(self) -> None:
        if not 0 < self.weight < math.inf:
            raise UsageError(f"{self.name}: weight is {self.weight}; give a number above 0.")
        if not 0 <= self.keep_empty <= 1:
            raise UsageError(f"{self.name}: keep_empty is {self.keep_empty}; give 0 to 1.")


def gathered(
    given: Iterable[Document | TrainingCorpus], name: str, beside: Sequence[TrainingCorpus] = ()
) -> list[TrainingCorpus]:
    """The corpora, read and renamed, each with its labels settled. Loose documents are one."""
    items = list(given)
    corpora = [item for item in items if isinstance(item, TrainingCorpus)]
    if loose := [item for item in items if not isinstance(item, TrainingCorpus)]:
        corpora.append(TrainingCorpus(loose, name=name))
    return _with_labels([_renamed(corpus) for corpus in corpora] + list(beside))[: len(corpora)]


def documents_of(corpora: Iterable[TrainingCorpus]) -> list[Document]:
    return [document for corpus in corpora for document in corpus.documents]


def _renamed(corpus: TrainingCorpus) -> TrainingCorpus:
    documents, names = list(corpus.documents), corpus.rename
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
    counts = [labels_of(corpus.documents) for corpus in corpora]
    sizes = [sum(len(document.text) for document in corpus.documents) for corpus in corpora]
    total: Counter[str] = Counter()
    room: Counter[str] = Counter()  # characters in the corpora that have the label
    for own, size in zip(counts, sizes, strict=True):
        del own[UNKNOWN]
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
