"""Fine-tuning for extractive question answering."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from widener.formats.records.squad import Question
from widener.models.model import Model
from widener.models.running.encoder import Encoder
from widener.tasks.answer import USUAL_WINDOW, Passages, answer_with
from widener.tasks.measures import answer_measures
from widener.training.fixed_examples import FixedExamples
from widener.training.heads import load_base
from widener.training.objective import Forward, Measures
from widener.training.schedule import Defaults, Example


class Answering(FixedExamples[Question]):
    task = "answer"
    defaults = Defaults(epochs=2, learning_rate=5e-5, batch_size=12, least_steps=100)

    def __init__(
        self,
        base: Model,
        questions: Sequence[Question],
        dev: Sequence[Question],
        window: int | None,
    ) -> None:
        self.base, self._items, self._dev = base, questions, dev
        size = base.trained_window(window, USUAL_WINDOW, "qa")
        self._passages = Passages(base.vocabulary, size)
        self._examples = [
            example for question in questions for example in self._examples_of(question)
        ]
        self.description = {
            "task": "qa",
            "window": size,
            "questions": len(questions),
            "data": self.note_examples(),
            "dev_questions": len(dev),
        }

    def _examples_of(self, question: Question) -> Iterator[Example]:
        passage, (start, end) = self._passages(question), question.answers[0]
        first = bisect_right(passage.spans, start, key=lambda span: span[1])
        last = bisect_left(passage.spans, end, key=lambda span: span[0]) - 1
        for window, at in zip(passage.windows, passage.starts.tolist(), strict=True):
            # A window without the whole answer points at its opening token.
            holds = at <= first <= last < at + passage.length
            yield Example(window, (np.array([first, last]) + passage.offset - at) * holds)

    def new_model(self) -> Any:
        model = load_base(
            self.base.checkpoint, "ForQuestionAnswering", id2label={0: "start", 1: "end"}
        )
        model.config.label2id = {"start": 0, "end": 1}
        return model

    def loss(
        self, forward: Forward, share: Sequence[Example], step: Sequence[Example]
    ) -> torch.Tensor:
        output = forward([example.window for example in share])
        logits = torch.stack(
            [output.start_logits, output.end_logits], -1
        ).float()  # [n_windows, longest, 2]
        lengths = torch.tensor([len(example.window.ids) for example in share])
        padding = (torch.arange(logits.shape[1]) >= lengths[:, None])[..., None].to(logits.device)
        targets = torch.from_numpy(np.stack([example.targets for example in share])).to(
            logits.device
        )
        return cross_entropy(logits.masked_fill(padding, -torch.inf), targets, reduction="sum") / (
            2 * len(step)
        )

    def _measures(self, encoder: Encoder, items: Sequence[Question]) -> Measures:
        return answer_measures(items, list(answer_with(encoder, self._passages, items)))
