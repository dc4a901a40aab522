"""The tags of a new head, and what it inherits from the base's."""

from collections.abc import Collection, Mapping, Sequence

from widener.labels import TREE
from widener.tags import Scheme, split_tag


def head_rows(
    known: Sequence[str],
    labels: Sequence[str],
    parents: Mapping[str, str] | None = None,
    dropped: Collection[str] = (),
) -> tuple[list[str], list[int | None], Scheme]:
    """The new head's tags, the row of the old head that each starts from, and their scheme."""
    old = {split_tag(tag): i for i, tag in reversed(list(enumerate(known)))}
    if ("O", "") not in old:  # no tagger, or one whose outputs have no names
        old = {}
    ends = {role for role, _ in old} >= set("ES")
    ordered = dict.fromkeys(
        [*(label for _, label in sorted(old, key=old.__getitem__) if label), *labels]
    )
    wanted = [
        ("O", ""),
        *((role, x) for x in ordered if x not in dropped for role in ("BIES" if ends else "BI")),
    ]
    wanted.sort(key=lambda tag: old.get(tag, len(known)))  # the old rows stay in their order
    # A tag that the base lacks starts as its label's I- tag, or else as its parent's tag.
    kin = {x: [*TREE.lineage(x), (parents or {}).get(x, x)] for _, x in wanted}
    rows = [
        next((old[r, x] for x in kin[label] for r in (role, "I") if (r, x) in old), None)
        for role, label in wanted
    ]
    return (
        [f"{role}-{label}" if label else "O" for role, label in wanted],
        rows,
        "bioes" if ends else "iob2",
    )
