"""spaCy's DocBin."""

from collections.abc import Iterator

from widener.document import Document, Entity
from widener.errors import first_line, require
from widener.files.source import Source
from widener.formats.records.spans import checked_entities


def read_docbin(source: Source) -> Iterator[Document]:
    require("spacy", "spacy", "Reading a DocBin")
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    if source.path is None:
        raise source.error(None, "a DocBin cannot be read from a pipe. Give the file.")
    try:
        docs = DocBin().from_disk(source.path).get_docs(Vocab())
    except (ValueError, KeyError, OSError) as error:
        raise source.error(
            None, f"not readable as a DocBin ({first_line(error)}). Check the file."
        ) from None
    for number, doc in enumerate(docs, 1):
        name, text, entities = f"{source.name}#{number}", doc.text, None
        if doc.has_annotation("ENT_IOB"):
            spans = [
                Entity(span.start_char, span.end_char, span.label_, span.text) for span in doc.ents
            ]
            entities = checked_entities(source, name, text, spans)
        yield Document(text, name, entities, source=source.name)
