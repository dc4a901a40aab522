"""Copies of the written documents with other values, so that the model learns their places."""

import calendar
import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex
from faker import Faker

from widener import Document, Entity

_ENGLISH = ("en_GB", "en_US", "en_IE", "en_IN", "en_NZ", "en_CA", "en_AU")
_ABROAD = ("de_DE", "fr_FR", "es_ES", "pt_BR", "it_IT", "nl_NL", "pl_PL", "tr_TR", "sv_SE", "sw")
_ABROAD += ("yo_NG", "ig_NG", "zu_ZA", "id_ID", "ro_RO", "fi_FI", "en_PK")
# How often a span gives way to another of its label. Too often, and no sentence would make sense.
_EXCHANGED = {
    **dict.fromkeys(("ORG", "LOC", "ADDRESS", "JOB", "COUNTRY"), 0.5),
    **dict.fromkeys(("HEALTH", "GROUP", "PRODUCT", "LANGUAGE", "BIRTH", "MONEY"), 0.35),
    **dict.fromkeys(("AUTHORITY", "LAW", "ID", "SECRET", "PHONE"), 0.25),
}
_MONTHS = list(calendar.month_name)[1:]
_MONTH = re.compile(rf"(?i)\b(?:{'|'.join(f'{m[:3]}(?:{m[3:]})?' for m in _MONTHS)})\b")
_NAME_WORD = regex.compile(r"\p{Latin}[\p{Latin}'\u2019]+")
_TITLE = re.compile(r"(?i)\b(?:mrs?|ms|mx|miss|dr|judge|pc|sgt|prof)\.? $")


def copies(documents: Sequence[Document], n: int) -> Iterator[Document]:
    swapper = _Swapper(documents)
    for number in range(n):
        yield from map(swapper.copy, documents) if number else documents


class _Swapper:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._chance = random.Random(0)
        Faker.seed(0)
        self._english, self._abroad = ([Faker(x) for x in own] for own in (_ENGLISH, _ABROAD))
        self._seen = defaultdict(list)
        for label, text in sorted({(e.label, e.text) for d in documents for e in d.entities}):
            self._seen[label].append(" ".join(text.split()))

    def copy(self, document: Document) -> Document:
        """A value that is repeated gets the same new one each time."""
        names, values = self._names(document), {}
        text, entities, at = "", [], 0
        for entity in document.entities:
            key = entity.label, entity.text
            new = values[key] = values.get(key) or self._value(entity, names)
            text += document.text[at : entity.start]
            entities.append(Entity(len(text), len(text) + len(new), entity.label, new))
            text, at = text + new, entity.end
        return Document(text + document.text[at:], document.id, tuple(entities))

    def _names(self, document: Document) -> dict[str, str]:
        """A new word for most words of people's names, by the old one in lower case."""
        names: dict[str, str] = {}
        people = [entity for entity in document.entities if entity.label == "PER"]
        for person in sorted(people, key=lambda one: -len(one.text.split())):
            words = [w for w in _NAME_WORD.findall(person.text) if len(w) > 2]
            fake = self._fake()
            has_surname = " " in person.text or _TITLE.search(document.text[: person.start])
            for word in words if self._chance.random() < 0.75 else ():
                is_surname = has_surname and word == words[0 if "," in person.text else -1]
                new = fake.last_name() if is_surname else fake.first_name()
                names.setdefault(word.lower(), new)
        return names

    def _fake(self) -> Faker:
        return self._chance.choice(self._english if self._chance.random() < 0.6 else self._abroad)

    def _value(self, entity: Entity, names: dict[str, str]) -> str:
        label, text = entity.label, entity.text
        if self._chance.random() < _EXCHANGED.get(label, 0):
            text = self._another(label, text)
        if label in ("PER", "EMAIL", "URL", "ID"):
            text = _NAME_WORD.sub(lambda w: _cased(names.get(w[0].lower(), w[0]), w[0]), text)
        if label in ("DATE", "BIRTH"):
            return self._date(text)
        if label in ("ID", "SECRET", "IBAN") and re.search(r"\d", text):
            text = re.sub(r"(?<![A-Za-z])[A-Z]{1,4}(?![A-Za-z])", self._capitals, text)
        if label in ("ID", "SECRET", "IBAN", "CARD", "PHONE", "ADDRESS", "MONEY", "AGE", "EMAIL"):
            text = re.sub("[1-9]", lambda _: self._chance.choice("123456789"), text)
        return text

    def _another(self, label: str, old: str) -> str:
        fake, english = self._fake(), self._chance.choice(self._english)
        invented = {
            "ORG": fake.company,
            "LOC": fake.city,
            "ADDRESS": lambda: english.address().replace("\n", ", "),
            "JOB": lambda: " ".join(english.job().split("/")[0].split(", ")[::-1]).capitalize(),
            "COUNTRY": lambda: re.split(r" \(|,", english.country())[0],
            "LANGUAGE": lambda: re.split(r" \(|,", english.language_name())[0],
            "PHONE": fake.phone_number,
            "ID": self._chance.choice([english.user_name, english.license_plate]),
            "SECRET": lambda: self._password(english),
        }
        if label in invented and self._chance.random() < 0.6:
            new = invented[label]()
        else:  # of a like length, which is likelier to fit the sentence
            some = self._chance.choices(self._seen[label], k=3)
            new = min(some, key=lambda one: abs(len(one) - len(old)))
        if label in ("ID", "SECRET", "PHONE", "BIRTH", "MONEY", "HEALTH", "PRODUCT"):
            return new
        return _cased(new, old) if len(old) > 5 else new

    def _password(self, fake: Faker) -> str:
        chance = self._chance
        words = [chance.choice([str.title, str.lower])(w) for w in fake.words(chance.randint(1, 3))]
        typed = chance.choice(["", "", "-", "_", "."]).join(words) + str(chance.randrange(2030))
        made = fake.password(chance.randint(8, 24), special_chars=chance.random() < 0.4)
        return chance.choice([typed, typed + chance.choice("!#$*?"), made])

    def _capitals(self, old: re.Match[str]) -> str:
        return "".join(self._chance.choices(string.ascii_uppercase, k=len(old[0])))

    def _date(self, text: str) -> str:
        def month(old: re.Match[str]) -> str:
            new = self._chance.choice(_MONTHS)
            return _cased(new if len(old[0]) > 3 else new[:3], old[0])

        def number(old: re.Match[str]) -> str:
            if len(old[0]) == 4:
                return str(int(old[0]) - self._chance.randrange(12))
            new = self._chance.randint(1, 12 if int(old[0]) <= 12 else max(int(old[0]), 28))
            return str(new).zfill(len(old[0]) if old[0][0] == "0" else 1)

        return re.sub(r"\b(?:\d\d?|[12]\d{3})\b", number, _MONTH.sub(month, text))


def _cased(new: str, like: str) -> str:
    return new.lower() if like.islower() else new.upper() if like.isupper() else new
