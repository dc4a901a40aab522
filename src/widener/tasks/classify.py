"""A class or a number for a text or a pair of texts, of any length."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from widener.context.pieces import Floats, Ints, Vocabulary, stretches
from widener.context.voting import softmax
from widener.document import check_length
from widener.engine import Progress
from widener.formats.records.labelled import LabelledText
from widener.models.model import Model
from widener.models.running.encoder import Encoder, Input
from widener.options import Precision
from widener.tasks.template import Template


@dataclass(frozen=True)
class Classification:
    """What a classifier says of one text.

    Args:
        label: The likeliest label. A regression model gives None.
        score: That label's probability, or a regression model's number.
        scores: Each label's probability.
        votes: How many windows the text took.
    """

    label: str | None
    score: float
    scores: Mapping[str, float] = field(default_factory=dict)
    votes: int = 1


class TextWindows:
    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        self._vocabulary, self._size = vocabulary, size
        self._templates = {n: Template(vocabulary, n) for n in (1, 2)}

    def __call__(self, item: LabelledText) -> list[Input]:
        for text in item.texts:
            check_length(text)
        texts = [self._vocabulary.text(text)[0] for text in item.texts]
        template = self._templates[len(texts)]
        room = self._size - template.n_special
        rooms = [room]
        if len(texts) == 2:  # a short text stays whole, and leaves the rest to the other
            first = max(min(len(texts[0]), room // 2), room - len(texts[1]), 1)
            rooms = [first, max(room - first, 1)]
        cuts = [_cut(text, own) for text, own in zip(texts, rooms, strict=True)]
        # Two long texts go side by side: each stretch with each would take quadratic time.
        n = max(map(len, cuts))
        return [template.fill(*(cut[i * len(cut) // n] for cut in cuts)) for i in range(n)]


def _cut(ids: Ints, room: int) -> list[Ints]:
    return [ids[start : start + room] for start in stretches(len(ids), room, room // 4)[0]]


def classify_with(
    encoder: Encoder,
    windows: TextWindows,
    labels: Sequence[str],
    items: Iterable[LabelledText],
    *,
    independent: bool = False,
    progress: Progress | None = None,
) -> Iterator[Classification]:
    """`independent` is for a model whose labels do not rule each other out."""
    for item, logits in encoder.stream((item, windows(item)) for item in items):
        rows: Floats = np.concatenate(logits).astype(np.float64)  # [n_windows, n_labels]
        if progress:
            progress(len(item.text))
        if len(labels) == 1:
            yield Classification(None, round(float(rows.mean()), 4), votes=len(rows))
            continue
        mean = ((1 + np.tanh(rows / 2)) / 2 if independent else softmax(rows)).mean(axis=0)
        scores = dict(zip(labels, mean.round(4).tolist(), strict=True))
        best = labels[int(mean.argmax())]
        yield Classification(best, scores[best], scores, len(rows))


class Classifier:
    """Runs a classification or regression model. A long text is read in windows that vote.

    Args:
        model: A hub name or a folder.
        window: Pieces in a window. By default it is the length that the model was trained on.
        precision, device, threads: As for `Tagger`.
    """

    def __init__(
        self,
        model: str | Path,
        *,
        window: int | None = None,
        precision: Precision | None = None,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        found = Model.find(model, "classify")
        self.labels = tuple(found.checkpoint.labels)
        self._independent = (
            found.checkpoint.config.get("problem_type") == "multi_label_classification"
        )
        self._windows = TextWindows(
            found.vocabulary, found.trained_window(window, 512, "classify", "regress")
        )
        self._encoder = found.encoder("classify", precision, device, threads)

    def classify(self, text: str, pair: str | None = None) -> Classification:
        """Classify one text.

        Args:
            text: The text, of any length.
            pair: A second text, for a model that compares two.
        """
        (result,) = self.classify_many([LabelledText(text, pair)])
        return result

    def classify_many(
        self,
        texts: Iterable[str | tuple[str, str] | LabelledText],
        *,
        progress: Progress | None = None,
    ) -> Iterator[Classification]:
        """Classify lazily and in order.

        Args:
            texts: Texts, or pairs of them.
            progress: Called with the number of characters that are newly done.
        """
        if isinstance(texts, str):
            raise TypeError("classify_many takes several texts; for one, use classify")
        items = (
            one
            if isinstance(one, LabelledText)
            else LabelledText(one)
            if isinstance(one, str)
            else LabelledText(*one)
            for one in texts
        )
        return classify_with(
            self._encoder,
            self._windows,
            self.labels,
            items,
            independent=self._independent,
            progress=progress,
        )
