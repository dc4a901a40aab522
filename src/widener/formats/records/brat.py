"""brat standoff: a text in NAME.txt and its spans in NAME.ann."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from widener.document import Document, Entity
from widener.errors import InputError, quote
from widener.files.source import Source
from widener.formats.records.spans import checked_entities

_SPAN = re.compile(r"T\S*\s+(\S+) +(\d+ \d+(?:;\d+ \d+)*)(?:[\t ](.*))?")
_OTHER = re.compile(r"[REAMN*#]\S*\s")  # relations, events, attributes, notes


def partner(path: Path, suffix: str) -> Path:
    """The other file of the pair, gzipped or not."""
    plain = path.with_name(path.name.removesuffix(".gz")).with_suffix(suffix)
    zipped = plain.with_name(f"{plain.name}.gz")
    return zipped if zipped.exists() and not plain.exists() else plain


def read_brat(source: Source) -> Iterator[Document]:
    if source.path is None:
        raise source.error(None, "brat needs two files. Give the .txt file or its folder.")
    if source.suffix == ".ann":
        texts, annotations = Source(partner(source.path, ".txt"), source.options), source
    else:
        texts, annotations = source, Source(partner(source.path, ".ann"), source.options)
    text = texts.text()
    spans: list[Entity] = []
    for number, line in annotations.lines():
        if match := _SPAN.fullmatch(line := line.strip()):
            spans += _fragments(annotations, number, match, text, source)
        elif line and not _OTHER.match(line):
            raise annotations.error(
                number, f"{quote(line)} is not of the form 'T1<tab>PER 0 4<tab>Ilsa'. Correct it."
            )
    entities = checked_entities(source, annotations.name, text, spans, bom=texts.has_bom)
    yield Document(text, texts.name, entities, source=texts.name)


def _fragments(
    annotations: Source, number: int, match: re.Match[str], text: str, source: Source
) -> list[Entity]:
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
    if len(joined) > 1:
        source.count(
            "discontinuous spans, each fragment of which is read as an entity",
            annotations.place(number),
        )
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
            lines = (_line(document, i, entity) for i, entity in enumerate(document.entities, 1))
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
