"""`index`: documents in, and who and what they name out."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

from widener.document import Document
from widener.formats.frames import check_texts
from widener.names.joins import Join, read_joins
from widener.names.records import Listing
from widener.names.register import Register
from widener.reports.indexes.output import IndexFormat, write_index
from widener.reports.indexes.preparing import prepared
from widener.segment import Lines, Segmenter
from widener.tagger import Tagger, as_document


class Index(Listing):
    """Who is who in some documents, as `index` gives it.

    Args:
        names: The names, the most mentioned first.
        documents: The documents that the mentions point into.
        segmenter: Finds the sentences that the page shows.
        messages: Who wrote to whom, in order of date.
    """

    def write(self, path: str | os.PathLike[str], format: IndexFormat | None = None) -> None:
        """Write the index as a page, JSON, CSV, GraphML or a table.

        Args:
            path: The file, or `"-"` for standard output.
            format: The format. By default it follows from the file's extension.
        """
        write_index(self, None if path == "-" else Path(path), format)


def index(
    documents: Iterable[str | Document] | Document,
    tagger: Tagger | None = None,
    *,
    labels: Collection[str] | None = None,
    joins: str | os.PathLike[str] | None = None,
    language: str = "en",
    lines: Lines = "prose",
) -> Index:
    """Group the mentions in some documents into names.

    Args:
        documents: Texts or documents. Those that have entities are indexed by them, and the others
            are tagged first.
        tagger: The tagger for those. By default it is `Tagger()`.
        labels: The labels to list. The default is all of them.
        joins: A file of names to join and to part.
        language, lines: How raw text is split into sentences, as for `Tagger`.
    """
    if isinstance(documents, str | os.PathLike):
        raise TypeError("index takes documents: give widener.read(path), or a list of texts")
    check_texts(documents)
    given = [documents] if isinstance(documents, Document) else map(as_document, documents)
    made = cache(lambda: tagger or Tagger(language=language, lines=lines))
    listed = read_joins(joins) if joins else ()
    tagged = _with_entities(given, lambda run: made().tag_many(run))
    return index_of(tagged, Segmenter(language, lines), labels, listed)


def index_of(
    documents: Iterable[Document],
    segmenter: Segmenter,
    labels: Collection[str] | None = None,
    joins: Sequence[Join] = (),
) -> Index:
    """The index of documents that have their entities."""
    register, kept = Register(joins), []
    for number, (document, found, day) in enumerate(prepared(documents)):
        one = replace(document, id=number) if document.id is None else document
        kept.append(Document(one.text, one.id, None, one.sentences, source=one.source))
        register.add(one, found, day)
    names, messages = register.entries({labels} if isinstance(labels, str) else labels)
    return Index(names, tuple(kept), segmenter, messages)


def _with_entities(
    documents: Iterable[Document], tag_many: Callable[[Iterable[Document]], Iterable[Document]]
) -> Iterator[Document]:
    for untagged, run in groupby(documents, key=lambda document: document.entities is None):
        yield from (tag_many if untagged else iter)(run)
