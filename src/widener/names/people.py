"""A person's name taken apart."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import regex

from widener.names.first_names import likely_gender
from widener.names.things import parse_thing
from widener.names.words import fold, spelling, without_possessive

_TITLES = {
    "m": "mr mister sir lord master monsieur herr senor signor father brother uncle king prince "
    "count baron sheikh pope",
    "f": "mrs ms miss dame lady madam madame mme mlle mademoiselle frau senora signora mother "
    "sister aunt auntie queen princess countess baroness",
    "": "mx dr doctor prof professor judge justice hon honourable honorable rev revd reverend "
    "pastor rabbi imam bishop cardinal monsignor president senator sen rep governor gov mayor "
    "minister chancellor councillor ambassador secretary chairman general gen colonel col captain "
    "capt major lieutenant lt sergeant sgt admiral officer constable detective inspector nurse "
    "squire cousin",
}
TITLES = {title: gender for gender, titles in _TITLES.items() for title in titles.split()}
_SAME_TITLE = {"mister": "mr", "doctor": "dr", "prof": "professor", "capt": "captain"}
_SAME_TITLE |= {"col": "colonel", "gen": "general", "lt": "lieutenant", "sgt": "sergeant"}
_AGES = {"old": "old", "elder": "old", "young": "young", "younger": "young"}
_RELATIVES = dict.fromkeys(["husband", "son", "father", "brother", "uncle", "nephew"], "m")
_RELATIVES |= dict.fromkeys(["wife", "daughter", "mother", "sister", "aunt", "niece"], "f")
_EPITHETS = {"the", "young", "little", "poor", "dear", "late", "chief", "prime", "vice"}
_PARTICLES = {"van", "von", "der", "den", "de", "du", "la", "le", "di", "da", "dos", "ten", "ter"}
_INNER_PARTICLES = _PARTICLES | {"al", "el", "bin", "ibn", "del", "della", "st"}
_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr"}
_GENERATIONS |= {numeral: numeral for numeral in ("ii", "iii", "iv", "vi", "vii", "viii")}
_LETTERS_AFTER = {"esq", "esquire", "phd", "md", "qc", "kc", "mp", "obe", "mbe", "cbe", "cpa"}

_NO_TITLES: frozenset[str] = frozenset()  # shared, as even an empty set is large
_WORD = regex.compile(r"(?i:ph\.d|(?<=, ?)m\.d)\b|\w++(?:['-]\w++)*+|&")
_BEFORE = regex.compile(  # read backwards from a mention
    r"(?r)(?:\b(?P<couple>(?i:mr\.? (?:and|&) mrs\.?))|\b(?P<word>\p{L}{2,12})(?P<stop>[.,]?))"
    r"(?:[ \u00a0]{1,2}|(?<=\.)| ?\r?\n)"
)
_EXTENSION = regex.compile(r"(?i)(?<=\w)\.(?:docx?|xlsx?|pptx?|pdf|txt|vcf|jpe?g|png)$")
_AGED = regex.compile(r"(?r)\b([Oo]ld|[Yy]oung)(?<!-old)\s(?:(?:Mrs?|Dr)\.?\s)?")
_CAPITALISED = r"\p{Lu}[\p{L}\p{M}'\u2019-]+"
_SURNAME_FIRST = regex.compile(
    rf"(?:(?i:{'|'.join(sorted(_INNER_PARTICLES))}) ){{0,3}}{_CAPITALISED}(?: [JS]r\.?| I[IV]I?)?"
    rf", ?{_CAPITALISED}(?: \p{{Lu}}\.?){{0,2}}"
)


class Person(NamedTuple):
    """Words are folded. A lone word stands as the surname, though it may be a given name."""

    given: tuple[str, ...]
    surname: str  # its last word, without particles such as "van"
    titles: frozenset[str] = _NO_TITLES
    gender: str = ""  # m or f, where a title or a word such as "wife" says so
    generation: str = ""
    particles: str = ""  # "vanden", for van den Broek
    age: str = ""  # old or young, by which a story tells father from son
    pronouns: str = ""  # m or f, where its document goes on with "he" or "she"

    @property
    def likely_gender(self) -> str:
        return self.gender or self.given_gender

    @property
    def given_gender(self) -> str:
        return (likely_gender(self.given[0]) or self.pronouns) if self.given else ""

    @property
    def has_husbands_name(self) -> bool:
        """As in Mrs Charles Musgrove."""
        return self.gender == "f" and self.given_gender == "m"


def title_before(text: str, start: int) -> tuple[str, str]:
    """The title that stands before a mention, which taggers leave out, and a relative's gender."""
    match = _BEFORE.match(text, max(0, start - 20), start)
    if not match or match["couple"]:
        return (match["couple"] if match else ""), ""
    word, stop = match["word"], match["stop"]
    folded = fold(word)
    short = folded in ("mr", "mrs", "ms", "dr")
    abbreviated = len(word) <= 4 and folded not in ("king", "lord", "lady", "aunt", "sir", "miss")
    if folded in TITLES and (short or word[0].isupper()) and stop in ("", "." * abbreviated):
        return word + stop, ""
    return "", _RELATIVES.get(folded, "") if stop != "." else ""


def person_at(text: str, start: int, end: int) -> Person:
    """A mention, with what the word before it says."""
    written, (title, gender) = text[start:end], title_before(text, start)
    person = parse_person(f"{title} {written}" if title and "," not in written else written)
    if gender and not person.gender:
        person = person._replace(gender=gender)
    if not person.given and (aged := _AGED.match(text, max(0, start - 24), start)):
        person = person._replace(age=aged[1].lower())
    return person


def is_surname_first(text: str) -> bool:
    """Whether it has the shape of "Hale, Tom", "Pinner Jr., Harold" or "van Dam, Odo J."."""
    return (
        bool(_SURNAME_FIRST.fullmatch(" ".join(text.split()))) and not parse_thing(text).legal_form
    )


def as_listed(text: str, start: int, end: int) -> str:
    """A person's mention on one line. A lone surname has the title that stands before it."""
    written = spelling(text[start:end])
    if parse_person(written).given:
        return written
    return f"{title_before(text, start)[0]} {written}".lstrip()


@lru_cache(maxsize=1 << 14)
def parse_person(text: str) -> Person:
    text = without_possessive(_EXTENSION.sub("", spelling(text)))
    parts = [[word.replace(".", "") for word in _WORD.findall(part)] for part in text.split(",")]
    generation = ""
    for i, part in enumerate(parts):
        while len(part) > (i == 0) and fold(part[-1]) in _LETTERS_AFTER | _GENERATIONS.keys():
            generation = _GENERATIONS.get(fold(part.pop()), generation)
    parts = [part for part in parts if part] or [[text]]
    words = parts[1] + parts[0] if len(parts) == 2 else [word for part in parts for word in part]
    if {"and", "&", "of"} & set(map(fold, words[1:])):  # a couple, or Joan of Arc
        return Person((), " ".join(map(fold, words)).replace("&", "and"))

    titles, age, particles = set(), "", _particles(words)
    cased = any(word[0].isupper() for word in words[1:])
    while len(words) > 1:
        if (first := fold(words[0])) in TITLES:
            titles.add(_SAME_TITLE.get(first, first))
        elif first in _AGES and (words[0].islower() or first == "old" or len(words) > 2):
            age = _AGES[first]
        elif first not in _EPITHETS and not (cased and words[0].islower()):
            break
        cased = any(word[0].isupper() for word in words[2:])
        del words[0]
    *given, surname = _in_order(words)
    given = [one for i, one in enumerate(given) if one not in (_PARTICLES, _INNER_PARTICLES)[i > 0]]
    gender = max((TITLES[title] for title in titles), default="")
    own = frozenset(titles) or _NO_TITLES
    return Person(tuple(given), surname, own, gender, generation, particles, "" if given else age)


def _particles(words: list[str]) -> str:
    return "".join(reversed([*takewhile(_PARTICLES.__contains__, map(fold, words[-2::-1]))]))


def _in_order(words: list[str]) -> list[str]:
    """Folded, with capitals read as in "JK Rowling" and "VARNICK Odo"."""
    if len(words) > 1 and words[0].isupper() and words[-1].istitle() and len(words[-1]) > 1:
        words = [*words[0], *words[1:]] if len(words[0]) <= 2 else [*words[1:], words[0]]
    return [fold(word).replace("'", "") for word in words]
