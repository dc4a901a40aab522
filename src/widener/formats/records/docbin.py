"""spaCy's DocBin."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from widener.align import tokens
from widener.document import Document, Entity
from widener.errors import first_line, require
from widener.files.findings import Item
from widener.files.json_values import from_json, to_json
from widener.files.source import MAX_BYTES, Source
from widener.formats.records.spans import annotated
from widener.segment import Segmenter

_SPANS = "sc"  # where spaCy's span categoriser looks
_OURS = "widener"  # in user_data: the id and the other fields, as JSON
_MAX_UNPACKED = 2 * MAX_BYTES  # some 9 million words


def read_docbin(source: Source) -> Iterator[Item]:
    require("spacy", "spacy", "Reading a DocBin")
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        _check_size(source)
        docs = DocBin().from_bytes(source.binary().read()).get_docs(Vocab())
        for number, doc in enumerate(docs, 1):
            yield from _items(source, doc, f"{source.name}#{number}")
    except (ValueError, LookupError, TypeError, OSError, zlib.error) as error:
        raise source.error(
            None, f"not readable as a DocBin ({first_line(error)}). Check the file."
        ) from None


def _check_size(source: Source) -> None:
    file, unpacker, size = source.binary(), zlib.decompressobj(), 0
    while block := file.read(1 << 14):
        if (size := size + len(unpacker.decompress(block))) > _MAX_UNPACKED:
            raise source.error(
                None, f"it unpacks to more than the limit of {_MAX_UNPACKED:,} bytes. Split it."
            )


def _items(source: Source, doc: Any, name: str) -> Iterator[Item]:
    ours = from_json(doc.user_data.get(_OURS, "{}"))
    given = ours.get("id")
    document = Document(
        doc.text, name if given is None else given, meta=ours.get("meta", {}), source=source.name
    )
    source.check_size(len(document.text), None)
    grouped = [span for group in doc.spans.values() for span in group if span.label_]
    has_ents = doc.has_annotation("ENT_IOB")
    if has_ents or grouped or _SPANS in doc.spans:
        spans = {
            Entity(span.start_char, span.end_char, span.label_, span.text): None
            for span in (*doc.ents, *grouped)
        }
        document, notes = annotated(document, list(spans), name, "code-points")
        yield from notes
    yield replace(
        document, partial=has_ents and not doc.has_annotation("ENT_IOB", require_complete=True)
    )


def write_docbin(documents: Iterable[Document], file: BinaryIO, segmenter: Segmenter) -> None:
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), DocBin(store_user_data=True)
    for document in documents:
        words = tokens(document, segmenter)
        doc = Doc(
            vocab, [document.text[a:b] for a, b, _ in words], [spaced for *_, spaced in words]
        )
        doc.user_data[_OURS] = to_json({"id": document.id, "meta": dict(document.meta)})
        if document.entities is not None:
            rest = "missing" if document.partial else "outside"
            doc.set_ents(_spans(doc, document.entities), default=rest)
            doc.spans[_SPANS] = _spans(doc, document.spans)
        docs.add(doc)
    file.write(docs.to_bytes())


def _spans(doc: Any, entities: Iterable[Entity]) -> list[Any]:
    return [doc.char_span(e.start, e.end, e.label, alignment_mode="expand") for e in entities]
