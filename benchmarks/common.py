import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import widener
from widener.studies.rereading import Result, reread

CORPORA = Path(os.environ.get("WIDENER_CORPORA", "../shared/data"))
MODEL = "dslim/bert-base-NER"  # for comparisons on the same weights
WIDENER = [sys.executable, "-m", "widener"]

# A child inherits its parent's peak memory, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def english(split: str) -> list[widener.Document]:
    return list(widener.read(CORPORA / "conll2003-en" / f"eng.{split}"))


def n_words(documents: list[widener.Document]) -> int:
    return sum(len(sentence.words) for d in documents for sentence in d.sentences)


def readings_of(
    model: str | widener.Tagger, gold: list[widener.Document], changes: dict[object, dict]
) -> dict[object, Result]:
    """Scores and pieces for each change to a model's recorded reading."""
    engine = (widener.Tagger(model) if isinstance(model, str) else model).engine
    readings = {name: replace(engine.reading, **own) for name, own in changes.items()}
    return reread(engine, gold, readings)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def process(*command: object, **environment: str) -> tuple[float, float]:
    """A command's seconds and peak memory in MB (on Linux)."""
    arguments = [sys.executable, "-c", _METER, *map(str, command)]
    environment["PYTHONDONTWRITEBYTECODE"] = ""  # an installed package is compiled once
    elapsed, peak = subprocess.check_output(arguments, env=os.environ | environment).split()
    return float(elapsed), int(peak) * 1024 / 1e6


def heading(*packages: str) -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in ("widener", *packages))
    print(
        f"{platform.machine()}, {os.cpu_count()} cores, Python "
        f"{platform.python_version()}, {versions}"
    )


def row(measure: str, figure: object) -> None:
    print(f"| {measure} | {figure} |", flush=True)
