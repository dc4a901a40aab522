"""`inspect` and `convert`."""

from collections.abc import Iterator
from typing import Any

from widener import inspection
from widener.cli.console import show, table
from widener.cli.options import InputOptions, Inputs, Json, OutputOptions
from widener.files.json_values import to_json

_LISTED = 20


def convert(inputs: Inputs, out: OutputOptions, source: InputOptions) -> None:
    """Write a corpus in another format."""
    corpus = source.corpus(inputs)
    out.check(corpus)
    out.write(corpus, source.segmenter)


def inspect(inputs: Inputs, *, json: Json = False, source: InputOptions) -> None:
    """Show how files are read, what they hold and what is wrong with them."""
    facts = inspection.inspect(source.corpus(inputs), source.segmenter)
    show(to_json(facts) if json else "\n\n".join(_paragraphs(facts)))


def _paragraphs(facts: dict[str, Any]) -> Iterator[str]:
    yield _some([_file(file) for file in facts["files"]])
    counts = [
        [name, f"{facts[name]:,}"] for name in ("documents", "sentences", "words", "entities")
    ]
    yield table(counts + [[f"  {label}", f"{n:,}"] for label, n in facts["labels"].items()])
    lengths = [
        [name, *(f"{n:,}" for n in figures.values())] for name, figures in facts["lengths"].items()
    ]
    yield table([["words in a", "least", "mean", "most"], *lengths])
    illegal = [
        f"  {one['file']}, line {one['line']}: {' '.join(one['tags'])}" for one in facts["illegal"]
    ]
    repeated = [f"  {one['id']} is {one['same_as']} again" for one in facts["repeated"]]
    faults = [
        f"unannotated documents: {facts['unannotated']}",
        f"partly annotated documents: {facts['partial']}" if facts["partial"] else "",
        f"nested spans, beside the entities: {facts['nested']}" if facts["nested"] else "",
        f"spans that start or end inside a word: {facts['off_boundary']}",
        f"illegal tag sequences: {len(illegal)}",
        _some(illegal),
        f"repeated documents: {len(repeated)}",
        _some(repeated),
    ]
    yield "\n".join(filter(None, faults))


def _file(file: dict[str, Any]) -> str:
    found = (
        f"{key.replace('_', ' ')} {value}"
        for key, value in file.items()
        if key not in ("name", "notes") and value
    )
    return f"{file['name']}: {', '.join(found)}".replace("\t", "tab")


def _some(lines: list[str]) -> str:
    more = [f"  and {len(lines) - _LISTED} more (--json lists all)"] if len(lines) > _LISTED else []
    return "\n".join(lines[:_LISTED] + more)
