"""`train` and `pretrain`."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from widener.cli.console import Update, progress_bar, say
from widener.cli.options import InputOptions, listed
from widener.cli.tasks import LabelOptions
from widener.errors import UsageError
from widener.formats.records.squad import questions
from widener.options import Wrap
from widener.training.options import Monitor, Recipe, Size, TrainOptions

_LOG_SECONDS = 60  # between lines of progress where there is no terminal for a bar

Folder = Annotated[Path, Option("--output", "-o", help="The folder for the model.")]


class _Unchecked(TrainOptions):
    def __post_init__(self) -> None:
        """The flags are checked once they have joined the options of a run's file."""


class _Shown(Monitor):
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self.update: Update | None = None
        self._first, self._began, self._logged = 0, 0.0, 0.0

    def say(self, message: str) -> None:
        say(message)

    def step(self, done: int, total: int, loss: float) -> None:
        now = time.monotonic()
        if self.update is None:
            self.update = self._stack.enter_context(progress_bar("Training"))
            self._first, self._began, self._logged = done, now, now - _LOG_SECONDS + 10
        self.update(done, total, f"loss {loss:.4f}")
        if not sys.stderr.isatty() and now - self._logged >= _LOG_SECONDS:
            left = timedelta(
                seconds=round((now - self._began) / (done - self._first) * (total - done))
            )
            say(f"Step {done:,} of {total:,}, loss {loss:.4f}, {left} left.")
            self._logged = now
        if done == total:
            self._stack.close()


@contextmanager
def shown() -> Iterator[Monitor]:
    with ExitStack() as stack:
        monitor = _Shown(stack)
        try:
            yield monitor
        except KeyboardInterrupt:
            if monitor.update:
                say("Stopped. To go on, repeat the command with --resume.")
            raise


@dataclass
class TaggerOptions:
    recipe: Annotated[Recipe, Option(help="For taggers: how sentences are put in windows.")] = (
        "packed"
    )
    wrap: Annotated[Wrap, Option(help="For taggers: what a window wraps round in.")] = "document"
    augment: Annotated[
        list[str] | None, Option(help="Also train on other cases and layouts: case,layout.")
    ] = None
    teacher: Annotated[str | None, Option(help="A tagger whose probabilities to learn.")] = None
    unlabelled: Annotated[list[str] | None, Option(help="Text for the teacher to read.")] = None
    word_shapes: Annotated[
        bool, Option("--word-shapes", help="Tell an uncased base the case of each word.")
    ] = False
    keep_labels: Annotated[
        bool, Option(help="Keep those of the base's labels that the data's do not replace.")
    ] = True


def train(
    inputs: Annotated[
        list[str] | None,
        Argument(
            metavar="TRAIN...", help="Annotated files or folders, or a .toml file of the run."
        ),
    ] = None,
    *,
    base: Annotated[
        str | None, Option(help="The encoder or tagger to start from: a name or folder.")
    ] = None,
    output: Folder,
    dev: Annotated[
        list[str] | None, Option(help="Held-out data, to choose the epoch and the settings.")
    ] = None,
    task: Literal["tag", "classify", "regress", "qa"] = "tag",
    tagger: TaggerOptions,
    loop: _Unchecked,
    source: InputOptions,
    fields: LabelOptions,
    context: Context,
) -> None:
    """Fine-tune a model on your own annotations."""
    from widener.training.answer.api import train_answerer
    from widener.training.classify.api import train_classifier
    from widener.training.tag.api import train as train_tagger
    from widener.training.tag.corpora import TrainingCorpus
    from widener.training.tag.plan import read_plan

    def typed(values: dict[str, Any]) -> dict[str, Any]:
        sources = {name: context.get_parameter_source(name) for name in values}
        return {k: v for k, v in values.items() if (s := sources[k]) and s.name == "COMMANDLINE"}

    inputs = inputs or []
    plans = [path for path in inputs if path.lower().endswith(".toml")]
    if task != "tag" and (plans or tagger != TaggerOptions()):
        raise UsageError("--recipe, --wrap, --augment, --teacher and a .toml go with --task tag.")
    if plans and len(inputs) > 1:
        raise UsageError(f"{plans[0]} names the corpora of its run. Give it alone.")
    if not inputs and not tagger.unlabelled:
        raise UsageError("Name the files to train on.")
    run: dict[str, Any] = read_plan(plans[0]) if plans else {"options": TrainOptions()}
    run |= typed({"base": base})
    run["options"] = replace(run["options"], **typed(asdict(loop)))
    if "base" not in run:
        raise UsageError("Name the model to start from: --base english, for one.")
    with shown() as monitor:
        run |= {"output": output, "monitor": monitor}
        if task == "tag":
            run |= typed(
                asdict(tagger) | asdict(source.segmenter) | {"augment": listed(tagger.augment)}
            )
            given = {
                "documents": None if plans else inputs,
                "dev": dev,
                "unlabelled": tagger.unlabelled,
            }
            for key, paths in given.items():
                if paths is not None:
                    run[key] = [TrainingCorpus(source.corpus([p]).whole(), name=p) for p in paths]
            train_tagger(**run)
            return
        corpus, held_out = source.corpus(inputs), source.corpus(dev) if dev else None
        if task == "qa":
            train_answerer(questions(corpus), dev=questions(held_out) if held_out else None, **run)
        else:
            texts = fields.read(held_out) if held_out else None
            train_classifier(fields.read(corpus), dev=texts, regress=task == "regress", **run)


def pretrain(
    inputs: Annotated[
        list[str], Argument(metavar="TEXT...", help="Files or folders; labels are ignored.")
    ],
    *,
    output: Folder,
    base: Annotated[str | None, Option(help="The encoder to adapt: a hub name or folder.")] = None,
    size: Annotated[Size | None, Option(help="Start a BERT of this size from nothing.")] = None,
    dev: Annotated[
        list[str] | None, Option(help="Held-out text. [default: the last twentieth]")
    ] = None,
    vocabulary_size: Annotated[
        int | None, Option(help="Pieces in a new model's vocabulary.")
    ] = None,
    whole_words: Annotated[
        bool, Option("--whole-words", help="Mask all of a word's pieces together.")
    ] = False,
    next_sentence: Annotated[bool, Option(help="Predict next sentences, if the model can.")] = True,
    options: TrainOptions,
    source: InputOptions,
) -> None:
    """Adapt an encoder to unlabelled text, or make one from nothing."""
    from widener.training.pretrain.api import pretrain as pretrain_encoder

    with shown() as monitor:
        pretrain_encoder(
            source.corpus(inputs).whole(),
            output=output,
            base=base,
            size=size,
            dev=source.corpus(dev).whole() if dev else None,
            vocabulary_size=vocabulary_size,
            whole_words=whole_words,
            next_sentence=next_sentence,
            **asdict(source.segmenter),
            options=options,
            monitor=monitor,
        )
