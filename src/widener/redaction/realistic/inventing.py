"""Gives each name to the way that its label calls for."""

from collections.abc import Callable, Iterator, Sequence

from widener.labels import LABELS, ORGANISATION, PERSON, PLACE, Tree
from widener.redaction.finding.plain_text import PlainText
from widener.redaction.masks import Mask
from widener.redaction.realistic import things, values
from widener.redaction.realistic.dates import Date
from widener.redaction.realistic.drawing import Draws, Name, Way
from widener.redaction.realistic.people import People
from widener.redaction.stand_ins.inventions import Inventions


def invented(
    names: Sequence[Name], tree: Tree, inventions: Inventions, is_held: Callable[[str], bool]
) -> Iterator[tuple[Mask, str]]:
    """Each mention that has a fair stand-in, with it. A court or an illness has none."""

    def kind(name: Name) -> str:
        label = name.mentions[0].label
        if any(one.person for one in name.mentions):
            return PERSON
        return tree.among(label, LABELS) or tree.kind(label)

    draws = Draws(inventions, is_held)
    people = People(draws, (name for name in names if kind(name) == PERSON))
    dated = (name for name in names if kind(name) in ("DATE", "BIRTH"))
    dates = Date(draws, (_plain(one) for name in dated for one in name.mentions))
    ways: dict[str, Way] = {
        PERSON: people,
        ORGANISATION: things.Firm(draws),
        PLACE: things.Place(draws),
        "ADDRESS": things.Address(draws),
        "EMAIL": values.Email(draws, people),
        "PHONE": values.Phone(draws, people),
        "URL": values.Link(draws, people),
        "IP": values.Ip(draws, people),
        "IBAN": values.Iban(draws, people),
        "CARD": values.Card(draws, people),
        "ID": values.Identifier(draws, people),
        "DATE": dates,
        "BIRTH": dates,
    }
    for name in names:
        way = ways.get(kind(name))
        for mention in name.mentions if way else ():
            if way and (new := way.stand_in(_plain(mention), name)):
                inventions.note(new, _plain(mention))
                yield mention, new


def _plain(mention: Mask) -> str:
    """On one line, and without escapes."""
    is_escaped = mention.person and ("%" in mention.text or "\\" in mention.text)
    return " ".join((mention.spelling if is_escaped else PlainText(mention.text).text).split())
