"""spaCy's DocBin."""

from collections.abc import Iterator

from widener.document import Document, Entity
from widener.errors import first_line, require
from widener.files.source import Source
from widener.formats.format import Item
from widener.formats.records.spans import annotated


def read_docbin(source: Source) -> Iterator[Item]:
    require("spacy", "spacy", "Reading a DocBin")
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docs = DocBin().from_bytes(source.binary().read()).get_docs(Vocab())
    except (ValueError, KeyError, OSError) as error:
        raise source.error(
            None, f"not readable as a DocBin ({first_line(error)}). Check the file."
        ) from None
    for number, doc in enumerate(docs, 1):
        name = f"{source.name}#{number}"
        document = Document(doc.text, name, source=source.name)
        if doc.has_annotation("ENT_IOB"):
            spans = [
                Entity(span.start_char, span.end_char, span.label_, span.text) for span in doc.ents
            ]
            document, notes = annotated(document, spans, name, "code-points")
            yield from notes
        yield document
