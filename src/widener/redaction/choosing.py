"""Which of a passage's finds a policy masks, and which other mentions go with them."""

from collections.abc import Iterator, Sequence

from widener.labels import LABELS, exposed
from widener.names.phrases import Phrases, squeeze
from widener.redaction.finding.plain_text import PlainText
from widener.redaction.masks import Mask, cover
from widener.redaction.policy import Policy

_RANKS = {"term": 0, "column": 1}  # of equal spans, whose label is believed; then the first
_DIRECT, _PUBLIC = exposed("direct"), exposed("public")
_SHORTEST_DETAIL = 4  # letters, for one to be looked for again


def chosen(finds: Sequence[Mask], policy: Policy, reviewed: bool = False) -> list[Mask]:
    """A span that may have several labels is masked if any of them is."""
    tree = policy.tree
    # A client from a list of terms is a person too, if the model says so.
    people = {(one.start, one.end, "term") for one in finds if tree.is_person(one.label)}
    masks: list[Mask] = []
    reached = 0
    for one in sorted(finds, key=lambda m: (m.start, -m.end, _RANKS.get(m.found_by or "", 2))):
        listed = reviewed or one.found_by == "term"
        if policy.chooses(one.label, listed=listed) and not (one.doubt and one.end <= reached):
            is_person = tree.is_person(one.label) or (one.start, one.end, one.found_by) in people
            plain = PlainText(one.text).text
            masks.append(one._replace(person=is_person, spelling=plain * (plain != one.text)))
            reached = max(reached, one.end)
    return masks


def is_local(mask: Mask, policy: Policy) -> bool:
    """Whether it says something only where it stands: not every nurse or Monday is this one."""
    grouping = policy.tree.grouping(mask.label)
    if mask.found_by == "term" or grouping in ("people", "things"):
        return False
    is_direct = policy.tree.among(mask.label, LABELS) in _DIRECT
    return grouping == "details" or (mask.score is not None and not is_direct)


def repeats(masks: Sequence[Mask], text: str, policy: Policy) -> Iterator[Mask]:
    """The other places, in their own text, of masks that are local."""
    own = {
        squeeze(one.text): one
        for one in masks
        if is_local(one, policy) and not one.doubt and len(one.text) < len(text)
        if sum(map(str.isalpha, one.text)) >= _SHORTEST_DETAIL
    }
    for hit in Phrases.of(one.text for one in own.values()).find(text) if own else ():
        said, first = text[hit.start : hit.end], own[hit.phrase]
        if hit.whole and (first.text[0].islower() or not said.islower()):  # March, but not march
            yield Mask(hit.start, hit.end, first.label, said, found_by="mention")


def outside_public(
    mentions: Sequence[Mask], finds: Sequence[Mask], masks: Sequence[Mask], policy: Policy
) -> list[Mask]:
    """Without those that lie in what is surely public, as Microsoft does in Microsoft Teams.

    A person is masked even there, and so is a thing that this same text names.
    """
    sure = (one for one in finds if one.label in _PUBLIC and not one.doubt)
    reach = max((one.end for one in mentions), default=0)
    if 1 not in (public := cover((one for one in sure if not policy.chooses(one.label)), reach)):
        return list(mentions)
    named = {squeeze(one.text) for one in masks if not (one.doubt or is_local(one, policy))}

    def stays(mention: Mask) -> bool:
        identifies = mention.person or policy.tree.among(mention.label, LABELS) in (None, *_DIRECT)
        is_wanted = squeeze(mention.text) in named or (identifies and not mention.doubt)
        return not is_wanted and all(public[mention.start : mention.end])

    return [one for one in mentions if not stays(one)]
