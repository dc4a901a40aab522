"""Entities replaced by stand-ins, and every other character left as it is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from widener.document import Document, Entity
from widener.errors import InputError
from widener.segment import plain


def redact(
    document: Document, labels: Collection[str] | None = None, *, numbered: bool = False
) -> str:
    """The text with `[PER]`, or `[PER-1]`, for each entity of `labels` (default: all)."""
    if document.entities is None:
        raise InputError(f"{document.place}: there are no entities to redact. Tag it first.")
    labels = [labels] if isinstance(labels, str) else labels
    chosen = sorted(
        (e for e in document.entities if labels is None or e.label in labels), key=lambda e: e.start
    )
    stand_ins = _numbered(chosen) if numbered else [entity.label for entity in chosen]
    parts, at = [], 0
    for entity, stand_in in zip(chosen, stand_ins, strict=True):
        parts += [document.text[at : entity.start], f"[{stand_in}]"]
        at = max(at, entity.end)
    return "".join([*parts, document.text[at:]])


def _numbered(entities: Sequence[Entity]) -> list[str]:
    names = [tuple(plain(entity.text).casefold().split()) for entity in entities]
    # A person's first or last name alone stands for the full name, if only one has it.
    full_names = defaultdict(set)
    for entity, name in zip(entities, names, strict=True):
        if len(name) > 1 and entity.label in ("PER", "PERSON"):
            full_names[entity.label, name[:1]].add(name)
            full_names[entity.label, name[-1:]].add(name)
    given: dict[tuple[str, ...], str] = {}
    n_given: Counter[str] = Counter()
    stand_ins = []
    for entity, name in zip(entities, names, strict=True):
        if len(fuller := full_names[entity.label, name]) == 1:
            (name,) = fuller
        if name not in given:
            n_given[entity.label] += 1
            given[name] = f"{entity.label}-{n_given[entity.label]}"
        stand_ins.append(given[name])
    return stand_ins
