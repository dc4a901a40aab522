"""The names that a run knows, and their other mentions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import regex

from widener.labels import PLACE, grouping_of, kind_of
from widener.names.people import parse_person
from widener.names.phrases import Hit, Phrases, breaks_of, fold, squeeze, stretches, words_of
from widener.names.things import parse_thing
from widener.names.words import spelling, without_possessive
from widener.redaction.finding.ordinary import NEVER_ALONE, OBJECTS, ORDINARY
from widener.redaction.masks import Mask, is_person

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
    """Of tuples and strings, which are small: a table may bring a million of these."""

    breaks: int = 0  # between its words: see Phrases
    is_word: bool = False  # whether all of those are ordinary ones
    labels: tuple[tuple[str, int], ...] = ()  # each with how often it was found under that
    typed: tuple[str, ...] = ()
    initials: str = ""  # of those who have it as a surname
    person: bool = False  # whether any person has it
    listed_as: str = ""  # that person's label, if it is not one for people: CLIENT, say
    sure: bool = False
    n_lower: int = 0  # uses in lower case, inside sentences

    @property
    def label(self) -> str:
        if self.listed_as or len(self.labels) == 1:
            return self.listed_as or self.labels[0][0]
        return max(self.labels, key=lambda one: (one[1], is_person(one[0])))[0]

    @property
    def mostly_person(self) -> bool:
        return self.person and bool(self.listed_as or is_person(self.label))

    @property
    def spelling(self) -> str:
        return max(self.typed, key=lambda one: (one.count(" "), not one.islower(), one))

    @property
    def common(self) -> bool:
        return bool(self.n_lower) and self.n_lower >= _ORDINARY_USES * sum(
            n for _, n in self.labels
        )


class KnownNames:
    def __init__(self, found: Iterable[tuple[Mask, int]]) -> None:
        """Learns the names under masks, each of which is given with how often it was found."""
        self._names: defaultdict[str, _Name] = defaultdict(_Name)
        for mask, n in found:
            self._learn(mask, n)
        self._phrases = Phrases({phrase: name.breaks for phrase, name in self._names.items()})

    def __iter__(self) -> Iterator[str]:
        """The names, squeezed."""
        return iter(self._names)

    def observe(self, text: str) -> str:
        """See which names a text uses as ordinary words. Returns it squeezed, which comes free."""
        letters = []
        for at, words in stretches(text):
            letters.append(words.letters)
            for hit in self._phrases.among(words, at):
                if hit.whole and text[hit.start].islower() and _in_sentence(text, hit):
                    name = self._names[hit.phrase]
                    excused = _in_code(text, hit) or (name.person and _caseless(text, hit))
                    name.n_lower += not excused
        return "".join(letters)

    @property
    def observed(self) -> dict[str, int]:
        return {phrase: name.n_lower for phrase, name in self._names.items() if name.n_lower}

    def recall(self, observed: Mapping[str, int]) -> None:
        for phrase in observed.keys() & self._names.keys():
            self._names[phrase].n_lower = observed[phrase]

    def _learn(self, mask: Mask, n: int) -> None:
        text = without_possessive(spelling(mask.text.replace("_", " ")))
        self._add(text, mask, n)
        if mask.doubt or _is_value(mask.label):
            return
        parts = text.replace(",", " ").split()
        if not mask.person:  # Quorix, for The Quorix Co. Ltd
            bare = {squeeze(word) for word in parse_thing(text, True).words}
            inner = [i for i, part in enumerate(parts) if squeeze(part) in bare]
            if inner and 0 < len(bare) <= inner[-1] + 1 - inner[0] < len(parts):
                self._add(" ".join(parts[inner[0] : inner[-1] + 1]), mask, n)
            return
        for i in range(1, len(parts) - 1)[-3:]:  # van der Molen
            self._add(" ".join(parts[i:]), mask, n)
        person = parse_person(text)
        proper = " ".join([*person.given, person.surname])
        proper_words = {*words_of(proper), *map(squeeze, regex.split("[- ]", proper))}
        for part in dict.fromkeys([*parts, *text.replace("-", " ").split()]):
            own = squeeze(part) in proper_words or proper_words.issuperset(words_of(part))
            if own and part != text and (text.islower() or not part.islower()):
                self._add(part, mask, n, person.given[0][0] if person.given else "")

    def _add(self, text: str, mask: Mask, n: int, initial: str = "") -> None:
        words = words_of(text)
        phrase = "".join(words)
        is_value = _is_value(mask.label) or not any(map(str.isalpha, phrase))
        if len(phrase) < (6 if is_value else 2) or (phrase in NEVER_ALONE and not text.isupper()):
            return
        name = self._names[phrase]
        if not name.labels or len(words) > name.breaks.bit_count() + 1:
            name.breaks = breaks_of(words)
            name.is_word = all(len(word) < 3 or word in ORDINARY for word in words)
        counts, label = dict(name.labels), mask.label
        counts[label] = counts.get(label, 0) + n
        name.labels = _shared(tuple(counts.items()))
        name.typed += () if text in name.typed else (text,)
        name.person |= bool(mask.person) and not mask.doubt
        if mask.person and not is_person(mask.label):
            name.listed_as = mask.label
        name.sure |= not mask.doubt
        name.initials += "" if initial in name.initials else initial

    def relabelled(self, mask: Mask) -> Mask:
        """A model's find under the label by which the run mostly knows that name.

        The policy has chosen both labels by now, so what is masked stays so.
        """
        name = self._names.get(squeeze(mask.text))
        if mask.score is None or not name:
            return mask
        is_telling = bool(name.breaks) or mask.text.isupper()  # more so than one plain word
        is_guess = mask.doubt and grouping_of(mask.label) == "things"
        if name.mostly_person or (is_guess and is_person(name.label)):
            if mask.person or is_telling or mask.score < _CERTAIN:
                usual = name.spelling if "_" in mask.text else ""
                return mask._replace(label=name.label, person=True, spelling=usual)
        elif _may_be(mask, name):
            # New York the club is not the city, unless the model hesitates.
            is_telling &= PLACE not in map(kind_of, (mask.label, name.label))
            if is_telling or mask.score < _CERTAIN:
                return mask._replace(label=name.label, person=False)
        return mask

    def mentions(self, text: str, *, code: bool = False) -> Iterator[tuple[Mask, bool]]:
        """Each mention with whether to mask it: some are only shown as doubts.

        `code` says that the whole text is an id or a file's name.
        """
        for hit in self._phrases.find(text):
            name = self._names[hit.phrase]
            if not (hit.whole or name.person):
                continue
            masked, doubt = _judge(name, text, hit, code or _in_code(text, hit))
            if masked or doubt:
                start = _with_initials(name, text, hit.start)
                span = start, hit.end, name.label, text[start : hit.end]
                usual = text[start : hit.start] + name.spelling
                yield Mask(*span, None, "mention", doubt, name.mostly_person, usual), masked


@lru_cache(1024)
def _shared(labels: tuple[tuple[str, int], ...]) -> tuple[tuple[str, int], ...]:
    """Most names were found once or twice, under one label."""
    return labels


def _may_be(mask: Mask, name: _Name) -> bool:
    """Whether a find may be a slip for this thing. Mr Ford is no slip for the firm."""
    if grouping_of(name.label) != "things" or mask.label == name.label:
        return False
    if not mask.person:
        return grouping_of(mask.label) == "things"
    counts = dict(name.labels)
    return not name.initials and counts[name.label] >= 2 * counts.get(mask.label, 0)


def _is_value(label: str) -> bool:
    return grouping_of(label) == "values"


def _judge(name: _Name, text: str, hit: Hit, in_code: bool) -> tuple[bool, str | None]:
    """Whether to mask a mention, and any doubt about that."""
    said, ordinary = text[hit.start : hit.end], name.is_word or name.common
    if not name.sure:
        same = hit.whole and said in name.typed and not (ordinary or said.islower())
        return same, "the model is unsure" if same else None
    if not hit.whole:  # ovarnick, or the Varnicks
        plural = said[0].isupper() and fold(said) == f"{hit.phrase}s"
        return name.person and not ordinary and (plural or (in_code and len(hit.phrase) > 4)), None
    if _is_value(name.label):
        return True, None
    glued = _GLUED.match(text, hit.start) or _GLUED.match(text, hit.end)
    if _NEGATION.match(text, hit.end) or (glued and said.isascii() and len(hit.phrase) < 4):
        return False, None
    if len(hit.phrase) < 5 and all(map(str.isupper, name.typed)) and not said.isupper():  # US
        return (in_code or name.person) and not ordinary, None
    word = "it may be an ordinary word"
    if said.islower():
        caseless = in_code or _caseless(text, hit)
        if not ordinary or (name.breaks and not name.common and caseless):
            return name.person or caseless, None if caseless else word
        if in_code and name.person:
            return True, word
        return False, word if name.person and not name.is_word else None
    if not ordinary or name.breaks or (_in_sentence(text, hit) and not said.isupper()):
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
    return before.start() if before and fold(before[0][0]) in set(name.initials) else start
