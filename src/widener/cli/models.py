"""`models` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from widener.cli.console import say, show, table
from widener.cli.options import Json
from widener.files.json_values import to_json


def models(*, json: Json = False) -> None:
    """List the built-in models."""
    from widener.models.finding.catalogue import catalogue

    found = catalogue()
    if json:
        show(to_json({"format": 1, "models": found}))
        return
    rows = [
        [
            one["name"] + " (default)" * one["default"],
            f"{one['download_mb']:,} MB",
            "yes" if one["downloaded"] else "no",
            f"{one['words_per_second']:,}",
            f"{one['conll_f1']:.1f}",
            f"{one['panel_f1']:.1f}",
        ]
        for one in found
    ]
    show(table([["model", "size", "downloaded", "words/s", "news F1", "F1, 8 kinds"], *rows]))
    show(f"\nSpeeds are for one core of {' or '.join(sorted({one['cpu'] for one in found}))}.")


def export(
    model: Annotated[str, Argument(help="A built-in name, a hub name or a folder.")],
    *,
    output: Annotated[Path, Option("--output", "-o", help="A new or empty folder.")],
) -> None:
    """Write a model as one folder that needs no network."""
    from widener.models.export import export as export_model

    export_model(model, output)
    say(f"Saved {model} in {output}.")
