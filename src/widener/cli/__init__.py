"""The `widener` command. Each subcommand is options in, one library call, output."""

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from widener import __version__
from widener.cli import (
    corpora,
    models,
    names,
    redaction,
    scoring,
    serving,
    studies,
    tagging,
    tasks,
    training,
)
from widener.cli.console import say
from widener.cli.groups import with_groups
from widener.errors import UnreadWarning, UsageError, WidenerError, WidenerWarning
from widener.flags import in_command

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    tagging.tag,
    names.index,
    redaction.redact,
    serving.review,
    redaction.restore,
    scoring.evaluate,
    scoring.score,
    training.train,
    corpora.inspect,
    corpora.convert,
    serving.serve,
    models.models,
    models.export,
    training.pretrain,
    tasks.classify,
    tasks.answer,
):
    app.command()(with_groups(command))
study = typer.Typer(no_args_is_help=True, help="Repeat the paper's experiments.")
for experiment in (studies.grid, studies.table, studies.positions, studies.order):
    study.command()(with_groups(experiment))
app.add_typer(study, name="study")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"widener {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find named entities in whole documents."""


@in_command()
def main(arguments: Sequence[str] | None = None) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    n_unread, said = 0, set()

    def show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        nonlocal n_unread
        unread = issubclass(category, UnreadWarning)
        n_unread += unread
        if str(message) not in said:  # a file may be opened more than once
            said.add(str(message))
            say(f"{'error' if unread else 'warning'}: {message}")

    usual = signal.signal(
        signal.SIGTERM, lambda *_: sys.exit(143)
    )  # so that partial output is removed
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", WidenerWarning)
            warnings.showwarning = show
            app(arguments, prog_name="widener")
    except SystemExit as stop:
        sys.exit(stop.code or int(n_unread > 0))  # the other files were read
    except WidenerError as error:
        say(f"error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}.")
        sys.exit(1)
    finally:
        signal.signal(signal.SIGTERM, usual)
