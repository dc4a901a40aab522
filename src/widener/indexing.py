"""`index` over files: the steps of a case, up to the documents with their entities."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from widener.case import store
from widener.case.asking import Runner, tag_here
from widener.case.decide import decide
from widener.case.find import Finder, find
from widener.case.read import inputs as files_of
from widener.case.read import read
from widener.case.resolve import resolve
from widener.case.review import joins
from widener.case.store import Case, Progress, quiet
from widener.case.write import IS_CONTENT
from widener.document import Document, Entity
from widener.errors import warn
from widener.formats.corpus import Corpus
from widener.labels import EMAIL, TREE
from widener.names.joins import Join, read_joins
from widener.names.mail.headers import headers
from widener.pipeline import corpus_of, masking_finder, needs_model
from widener.redaction import THRESHOLD
from widener.redaction.masks import Mask
from widener.redaction.policy import Policy
from widener.rules import Rules, settle
from widener.tagger import TagOptions


def standing_joins(file: Path | None, case: Path | None) -> list[Join]:
    """Those of a file, which a case remembers, and those that were made in the case."""
    listed = read_joins(file) if file else []
    if not case:
        return listed
    with store.opened(case) as stored:
        if file:
            joins.store_listed(stored, listed)
        return joins.standing(stored)


def indexed_documents(
    corpus: Corpus,
    tagger: TagOptions,
    rules: Rules,
    case: Path | None = None,
    runner: Runner = tag_here,
    progress: Progress = quiet,
) -> Iterator[Document]:
    """The documents for `index`, with their entities. A `tagger` that names a model tags anew.

    With a case they are read and searched as `redact` does, so that the two share their work.
    """
    retag = bool(tagger.model)
    if case:
        corpus = corpus_of(corpus.given, corpus.options, case)
    with store.opened(case) as stored:
        read(stored, corpus, files_of(corpus), "whole" if case else "bare", retag, progress)
        model = tagger if needs_model(stored) else None
        if case:
            own = Rules(True, rules.terms, rules.expressions)
            again = retag or bool(rules.terms or rules.expressions)
            finder = masking_finder(stored, tagger, own, THRESHOLD, runner)
            find(stored, finder, progress, again=again)
            resolve(stored, Policy("all"), progress=progress)
            decide(stored, Policy("all"), progress)
            stored.save()
            yield from _decided(stored, rules)
        else:
            find(stored, Finder(model, rules, None, runner, tagger.segmenter.language), progress)
            for passage in stored.passages():
                entities, nested = settle(map(_entity, stored.finds(passage.id)))
                yield replace(passage.document, entities=entities, nested=nested)
        if not model and stored.one("SELECT 1 FROM run") and not stored.one("SELECT 1 FROM finds"):
            warn("the input is annotated, with no entities. To find some, name a model with -m.")


def _decided(case: Case, rules: Rules) -> Iterator[Document]:
    """With the marks that are names beyond doubt. The cells of a row are one document."""

    def is_listed(mark: Mask, addresses: Collection[int]) -> bool:
        is_name = mark.found_by == "term" or TREE.grouping(mark.label) in ("people", "things")
        is_party = mark.label == EMAIL and mark.start in addresses
        is_wanted = mark.decided or is_party or is_name or TREE.among(mark.label, rules.labels)
        return mark.status in ("masked", "kept") and not mark.doubt and bool(is_wanted)

    passages = case.passages(IS_CONTENT)
    for _, own in groupby(passages, lambda one: (one.document.source, one.document.id)):
        texts, entities, shift = [], [], 0
        for passage in own:
            parties = (one for header in headers(passage.text) for one in header.parties)
            addresses = {one.address[0] for one in parties if one.address}
            listed = (one for one in case.marks(passage.id) if is_listed(one, addresses))
            entities += [_entity(one, shift) for one in listed]
            texts.append(passage.text)
            shift += len(passage.text) + 2
        document = replace(passage.document, text="\n\n".join(texts), entities=tuple(entities))
        document = replace(document, meta={**document.meta, "reviewed": True})  # add nothing
        yield document if len(texts) == 1 else replace(document, sentences=None, pages=None)


def _entity(mask: Mask, shift: int = 0) -> Entity:
    span = mask.start + shift, mask.end + shift, mask.label, mask.text
    return Entity(*span, mask.score, found_by=mask.found_by)
