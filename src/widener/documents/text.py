"""Plain text."""

from collections.abc import Iterator
from dataclasses import replace

from widener.align import layers
from widener.document import Document
from widener.documents.edits import Edits, apply
from widener.documents.passages import Attached, Passage
from widener.files.source import Source
from widener.segment import LINE_BREAK, between


def read_text(source: Source) -> Iterator[Document]:
    name = source.name
    if source.options.lines != "document":
        yield Document(source.text(), name, source=name)
        return
    for number, line in source.lines():
        if line.strip():
            yield Document(line.rstrip("\r\n"), f"{name}#{number}", source=name, line=number)


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    yield Passage(Document(source.text(), source.name, source=source.name))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    text = source.text()
    yield encoded(apply(text, edits.taker(source)(text)), source)


def encoded(text: str, source: Source) -> bytes:
    """In the encoding of a source that has been read."""
    return ("\ufeff" * source.has_bom + text).encode(source.encoding, "replace")


def line_documents(source: Source, document: Document) -> Iterator[Document]:
    """The lines of a record's text, each as a document with its share of the entities."""
    lines = [
        (n, a, b)
        for n, (a, b) in enumerate(between(LINE_BREAK, document.text), 1)
        if document.text[a:b].strip()
    ]
    if len(lines) < 2 or document.sentences is not None:
        yield document
        return
    waiting = list(reversed(document.spans))
    for number, start, end in lines:
        own = []
        while waiting and waiting[-1].start < end:
            entity = waiting.pop()
            if entity.end > end:
                raise source.error(
                    document.line, "an entity runs over a line end. Leave out --lines document."
                )
            own.append(replace(entity, start=entity.start - start, end=entity.end - start))
        entities, nested = layers(own)
        page = document.page(start)  # a line keeps its page's number, by empty pages before it
        yield replace(
            document,
            text=document.text[start:end],
            id=f"{document.id}#{number}",
            entities=None if document.entities is None else entities,
            nested=nested,
            pages=None if page is None else (*[(0, 0)] * (page - 1), (0, end - start)),
        )
