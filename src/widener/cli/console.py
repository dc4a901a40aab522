"""What a command shows: results on standard output, all else on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from widener.errors import plural, printable
from widener.files.atomic import text_output
from widener.formats.corpus import Corpus

Result = TypeVar("Result")
Update = Callable[[float, float | None, str], None]  # done, of how much, and a note


def say(message: str) -> None:
    print(printable(message).replace("\n", " "), file=sys.stderr, flush=True)


def show(text: str) -> None:
    with text_output(None) as file:
        file.write(printable(text) + "\n")


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


@contextmanager
def progress_bar(title: str) -> Iterator[Update]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    columns = (*Progress.get_default_columns(), TextColumn("{task.fields[note]}", markup=False))
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=120,
    ) as bar:
        task = bar.add_task(title, total=None, note="")
        yield lambda done, total, note: bar.update(task, completed=done, total=total, note=note)


@contextmanager
def step_bars() -> Iterator[Callable[[str, float, float], None]]:
    """A bar for each step of a case. It goes when its step is done, to make way for output."""
    with ExitStack() as bar:
        current, update = "", None

        def show_step(step: str, done: float, total: float) -> None:
            nonlocal current, update
            if step != current or done >= total:
                bar.close()
                current, update = step, None
            if done < total:
                update = update or bar.enter_context(progress_bar(step))
                update(done, total, "")

        yield show_step


def with_bar(
    work: Callable[..., Iterator[Result]],
    documents: Iterable[Any],
    corpus: Corpus,
    *,
    prints: bool = False,
) -> Iterator[Result]:
    """Run `Tagger.tag_many` or its like over a corpus's documents, showing how far it is.

    `prints` says that the results go to standard output, which may be the bar's terminal.
    """
    size = corpus.size
    n_taken, n_done, n_documents = 1, 0.0, 0

    def counted() -> Iterable[Any]:
        nonlocal n_taken
        for document in documents:
            n_taken += len(document.text)
            yield document

    def advance(n_characters: float) -> None:
        nonlocal n_done
        n_done += n_characters
        # A file holds more than its texts: tags, say.
        update(n_done * corpus.n_read / n_taken, size, plural(n_documents, "document"))

    with ExitStack() as bar:
        update = bar.enter_context(progress_bar("Reading"))
        for result in work(counted(), progress=advance):
            if prints and sys.stdout.isatty():
                bar.close()  # from here on, the results show the progress
            n_documents += 1
            yield result
