"""brat standoff: a text in NAME.txt and its spans in NAME.ann."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from widener.document import Document, Entity
from widener.errors import InputError, quote
from widener.files.findings import Item, Note
from widener.files.source import Source
from widener.formats.records.spans import annotated

_FRAGMENT = r"\d{1,18} \d{1,18}"
_SPAN = re.compile(rf"T\S*\s+(\S+) +({_FRAGMENT}(?:;{_FRAGMENT})*)(?:[\t ](.*))?")
_OTHER = re.compile(r"[REAMN*#]\S*\s")  # relations, events, attributes, notes


def partner(path: Path, suffix: str) -> Path:
    """The other file of the pair, gzipped or not."""
    plain = path.with_name(path.name.removesuffix(".gz")).with_suffix(suffix)
    zipped = plain.with_name(f"{plain.name}.gz")
    return zipped if _exists(zipped) and not _exists(plain) else plain


def partners(path: Path) -> list[Path]:
    """The other file of the pair, if this is one of a pair."""
    other = {".txt": ".ann", ".ann": ".txt"}.get(Path(path.name.removesuffix(".gz")).suffix)
    return [one] if other and _exists(one := partner(path, other)) else []


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110  # Path.exists raises if the name is too long


def has_annotations(source: Source) -> bool:
    return source.suffix == ".txt" and bool(source.path and _exists(partner(source.path, ".ann")))


def read_brat(source: Source) -> Iterator[Item]:
    if source.path is None:
        raise source.error(None, "brat needs two files. Give the .txt file or its folder.")
    is_text = source.suffix != ".ann"
    with Source(partner(source.path, ".ann" if is_text else ".txt"), source.options) as other:
        yield from _read_pair(source, other) if is_text else _read_pair(other, source)


def _read_pair(texts: Source, annotations: Source) -> Iterator[Item]:
    document = Document(texts.text(), texts.name, source=texts.name)
    spans: list[Entity] = []
    for number, line in annotations.lines():
        if match := _SPAN.fullmatch(line := line.strip()):
            spans += (fragments := _fragments(match, document.text))
            if len(fragments) > 1:
                yield Note(
                    "discontinuous spans, each fragment of which is read as an entity",
                    annotations.place(number),
                )
        elif line and not _OTHER.match(line):
            raise annotations.error(
                number, f"{quote(line)} is not of the form 'T1<tab>PER 0 4<tab>Ilsa'. Correct it."
            )
    offsets = texts.options.offsets
    document, notes = annotated(document, spans, annotations.name, offsets, bom=texts.has_bom)
    yield from notes
    yield document


def _fragments(match: re.Match[str], text: str) -> list[Entity]:
    label, quotation = match[1], match[3] or ""
    offsets = [(int(start), int(end)) for start, end in map(str.split, match[2].split(";"))]
    if len(offsets) == 1:
        return [Entity(*offsets[0], label, quotation)]
    # brat quotes the fragments joined by spaces, and breaks a span at each line end.
    fragments, at = [], 0
    for start, end in offsets:
        fragments.append(Entity(start, end, label, quotation[at : at + end - start]))
        at += end - start + 1
    joined: list[Entity] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.start):
        last = joined[-1] if joined else None
        if last and (fragment.start - last.end == 1 or not text[last.end : fragment.start].strip()):
            space = " " if fragment.start > last.end else ""
            joined[-1] = replace(
                last, end=fragment.end, text=quotation and last.text + space + fragment.text
            )
        else:
            joined.append(fragment)
    return joined


def write_brat(documents: Iterable[Document], folder: Path) -> None:
    taken: set[str] = set()
    for number, document in enumerate(documents, 1):
        stem = str(document.id or number).rsplit("/", 1)[-1].removesuffix(".txt")
        name = re.sub(r"[^A-Za-z0-9_-]+", "_", stem)[-100:]
        while name.lower() in taken:
            name = f"{name}-{number}"
        taken.add(name.lower())
        (folder / f"{name}.txt").write_text(document.text, "utf-8", newline="")
        if document.entities is not None:
            lines = (_line(document, i, entity) for i, entity in enumerate(document.spans, 1))
            (folder / f"{name}.ann").write_text("".join(lines), "utf-8", newline="")


def _line(document: Document, number: int, entity: Entity) -> str:
    if len(entity.label.split()) != 1:
        raise InputError(
            f"{document.place}: brat cannot hold the label {quote(entity.label)}. Use JSON Lines."
        )
    parts = list(re.finditer(r"[^\r\n]+", entity.text))
    offsets = ";".join(
        f"{entity.start + part.start()} {entity.start + part.end()}" for part in parts
    )
    return f"T{number}\t{entity.label} {offsets}\t{' '.join(part[0] for part in parts)}\n"
