"""The names that a run knows, and their other mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import regex

from widener.names.people import parse_person
from widener.names.phrases import Hit, Spellings, fold, squeeze, words_of
from widener.names.things import parse_thing
from widener.names.words import spelling, without_possessive
from widener.redaction.ordinary import NEVER_ALONE, OBJECTS, ORDINARY
from widener.redaction.spans import Mask, is_person
from widener.rules import PATTERN_LABELS

_NEAR = 200  # characters on each side of a mention that say what kind of text it stands in
_ORDINARY_USES = 5  # in lower case, for each time that it was found, make a name an ordinary word
_CERTAIN = 0.9  # a score at which the model's label stands against the rest of the run

_TOKEN_BEFORE = regex.compile(rf"(?r)\S{{0,{_NEAR}}}")
_TOKEN_AFTER = regex.compile(rf"\S{{0,{_NEAR}}}")
_CODE = regex.compile(r"[@/\\_#=%+\d]|\w\.\w\w|\p{Ll}\p{Lu}")  # a URL, an id or a file's name
_IN_SENTENCE = regex.compile(r"(?r)(?:[\p{L}\d,;]|\b(?:Mrs?|Ms|Dr|v|\p{Lu})\.)[^\S\r\n\t]+")
_NEXT_WORD = regex.compile(r"[^\S\r\n\t]+(\p{L}+)")
_GLUED = regex.compile(r"(?<=[^\W_])[^\W_]")
_SUBJECT = regex.compile(r"(?ri)\b(?:i|we|he|she|they) ")
_NEGATION = regex.compile(r"(?i)['\u2019]t\b")  # Don't
_INITIALS = regex.compile(r"(?r)(?<![\p{L}.])(?:\p{Lu}\.[^\S\r\n\t]?){1,3}")


@dataclass(slots=True)
class _Name:
    words: tuple[str, ...]
    labels: Counter[str] = field(default_factory=Counter)
    typed: set[str] = field(default_factory=set)
    initials: set[str] = field(default_factory=set)  # of those who have it as a surname
    person: bool = False  # whether any person has it
    listed_as: str = ""  # that person's label, if it is not one for people: CLIENT, say
    sure: bool = False
    n_lower: int = 0  # uses in lower case, inside sentences

    @property
    def label(self) -> str:
        return self.listed_as or max(
            self.labels, key=lambda one: (self.labels[one], is_person(one))
        )

    @property
    def mostly_person(self) -> bool:
        return self.person and bool(self.listed_as or is_person(self.label))

    @property
    def spelling(self) -> str:
        return max(self.typed, key=lambda one: (one.count(" "), not one.islower(), one))

    @property
    def is_word(self) -> bool:
        return all(len(word) < 3 or word in ORDINARY for word in self.words)

    @property
    def common(self) -> bool:
        return self.n_lower >= _ORDINARY_USES * self.labels.total()


class KnownNames:
    def __init__(self, masks: Iterable[Mask], texts: Iterable[str]) -> None:
        """Learns the names under `masks`. `texts` show which of them are ordinary words too."""
        self._names: defaultdict[str, _Name] = defaultdict(lambda: _Name(()))
        for mask in masks:
            self._learn(mask)
        self._spellings = Spellings(name.words for name in self._names.values())
        for text in texts:
            for hit in self._spellings.find(text):
                name = self._names[hit.phrase]
                if hit.whole and text[hit.start].islower() and _in_sentence(text, hit):
                    excused = _in_code(text, hit) or (name.person and _caseless(text, hit))
                    name.n_lower += not excused

    def _learn(self, mask: Mask) -> None:
        text = without_possessive(spelling(mask.text.replace("_", " ")))
        self._add(text, mask)
        if mask.doubt or mask.label in PATTERN_LABELS:
            return
        parts = text.replace(",", " ").split()
        if not mask.person:  # Quorix, for The Quorix Co. Ltd
            bare = {squeeze(word) for word in parse_thing(text, True).words}
            inner = [i for i, part in enumerate(parts) if squeeze(part) in bare]
            if inner and 0 < len(bare) <= inner[-1] + 1 - inner[0] < len(parts):
                self._add(" ".join(parts[inner[0] : inner[-1] + 1]), mask)
            return
        for i in range(1, len(parts) - 1)[-3:]:  # van der Molen
            self._add(" ".join(parts[i:]), mask)
        person = parse_person(text)
        proper = " ".join([*person.given, person.surname])
        proper_words = {*words_of(proper), *map(squeeze, regex.split("[- ]", proper))}
        for part in dict.fromkeys([*parts, *text.replace("-", " ").split()]):
            own = squeeze(part) in proper_words or proper_words.issuperset(words_of(part))
            if own and part != text and (text.islower() or not part.islower()):
                self._add(part, mask, person.given[0][0] if person.given else "")

    def _add(self, text: str, mask: Mask, initial: str = "") -> None:
        words = words_of(text)
        phrase = "".join(words)
        is_value = mask.label in PATTERN_LABELS or not any(map(str.isalpha, phrase))
        if len(phrase) < (6 if is_value else 2) or (phrase in NEVER_ALONE and not text.isupper()):
            return
        name = self._names[phrase]
        name.words = max(name.words, words, key=len)
        name.labels[mask.label] += 1
        name.typed.add(text)
        name.person |= mask.person and not mask.doubt
        if mask.person and not is_person(mask.label):
            name.listed_as = mask.label
        name.sure |= not mask.doubt
        name.initials.update(initial)

    def relabelled(self, mask: Mask) -> Mask:
        """A model's find under the label of the person whom the run mostly knows by that name."""
        name = self._names.get(squeeze(mask.text))
        if mask.score is None or not (name and name.mostly_person):
            return mask
        if mask.person or len(name.words) > 1 or mask.text.isupper() or mask.score < _CERTAIN:
            usual = name.spelling if "_" in mask.text else ""
            return replace(mask, label=name.label, person=True, spelling=usual)
        return mask

    def mentions(self, text: str, *, code: bool = False) -> Iterator[tuple[Mask, bool]]:
        """Each mention with whether to mask it: some are only shown as doubts.

        `code` says that the whole text is an id or a file's name.
        """
        for hit in self._spellings.find(text):
            name = self._names[hit.phrase]
            masked, doubt = _judge(name, text, hit, code or _in_code(text, hit))
            if masked or doubt:
                start = _with_initials(name, text, hit.start)
                said = text[start : hit.end]
                mention = Mask(start, hit.end, name.label, said, found_by="mention", doubt=doubt)
                usual = text[start : hit.start] + name.spelling
                yield replace(mention, person=name.mostly_person, spelling=usual), masked


def _judge(name: _Name, text: str, hit: Hit, in_code: bool) -> tuple[bool, str | None]:
    """Whether to mask a mention, and any doubt about that."""
    said, ordinary = text[hit.start : hit.end], name.is_word or name.common
    if not name.sure:
        same = hit.whole and said in name.typed and not (ordinary or said.islower())
        return same, "the model is unsure" if same else None
    if not hit.whole:  # ovarnick, or the Varnicks
        plural = said[0].isupper() and fold(said) == f"{hit.phrase}s"
        return name.person and not ordinary and (plural or (in_code and len(hit.phrase) > 4)), None
    if name.label in PATTERN_LABELS:
        return True, None
    glued = _GLUED.match(text, hit.start) or _GLUED.match(text, hit.end)
    if _NEGATION.match(text, hit.end) or (glued and said.isascii() and len(hit.phrase) < 4):
        return False, None
    if len(hit.phrase) < 5 and all(map(str.isupper, name.typed)) and not said.isupper():  # US
        return (in_code or name.person) and not ordinary, None
    word = "it may be an ordinary word"
    if said.islower():
        caseless = in_code or _caseless(text, hit)
        if not ordinary or (len(name.words) > 1 and not name.common and caseless):
            return name.person or caseless, None if caseless else word
        if in_code and name.person:
            return True, word
        return False, word if name.person and not name.is_word else None
    if not ordinary or len(name.words) > 1 or (_in_sentence(text, hit) and not said.isupper()):
        return True, None
    if said == text:  # a cell
        return True, word
    # Any word may have a capital here.
    after = _NEXT_WORD.match(text, hit.end)
    verb = _SUBJECT.match(text, 0, hit.start) or (after and after[1].lower() in OBJECTS)
    return name.person and not verb, word


def _in_sentence(text: str, hit: Hit) -> bool:
    return bool(_IN_SENTENCE.match(text, max(hit.start - _NEAR, 0), hit.start))


def _caseless(text: str, hit: Hit) -> bool:
    return text[max(hit.start - _NEAR, 0) : hit.end + _NEAR].islower()


def _in_code(text: str, hit: Hit) -> bool:
    before, after = _TOKEN_BEFORE.match(text, 0, hit.start), _TOKEN_AFTER.match(text, hit.end)
    assert before and after
    return bool(_CODE.search(text, before.start(), after.end()))


def _with_initials(name: _Name, text: str, start: int) -> int:
    before = _INITIALS.match(text, 0, start) if name.initials else None
    return before.start() if before and fold(before[0][0]) in name.initials else start
