"""Texts as people also write them: in other cases, and with names that stand alone."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from widener.labels import ORGANISATION, PERSON, PLACE, grouping_of, kind_of
from widener.tags import WordSpan
from widener.training.tag.corpora import choices
from widener.training.tag.targets import Line, Targets, Text

# The shares of texts that an epoch changes.
_LOWER, _CAPITALS, _NAMES_IN_CAPITALS, _LAID_OUT = 0.12, 0.05, 0.04, 0.3

# Lines are parted by bars. {NAME} is a name of any label, and {PER} one of that label.
_BEFORE = (
    "{NAME}",
    "# {NAME}",
    "{NAME} | {NAME} | {NAME}",
    "- {NAME} | - {NAME}",
    "1 . {NAME} | 2 . {NAME}",
    "Re : {NAME}",
    "{PER} | {N} {STREET} | {LOC} {CODE}",
    "{PER} | {N} {STREET} | {LOC}",
    "{ORG} | {N} {STREET} | {LOC} {CODE} | Dear {PER} ,",
    "{PER} | {ROLE} | {ORG} | {LOC}",
    "From : {PER} | To : {PER} | Subject : {NAME}",
    "Private and Confidential | {PER} | Dear Sir or Madam ,",
    "Dear {TITLE} {SURNAME} ,",
    "Name | Company | City | {PER} | {ORG} | {LOC}",
    "{WHO} | {WHERE} | {PER} | {LOC} | {PER} | {LOC}",
    "{WHO} | {WHO} | {WHERE} | {PER} | {PER} | {LOC} | {PER} | {PER} | {LOC}",
    "No . | {WHERE} | {WHO} | {N} | {LOC} | {PER} | {N} | {LOC} | {PER}",
    "Supplier | {WHERE} | Status | {ORG} | {LOC} | Open",
    "{WHERE} | {LOC} | {LOC} | {LOC}",
    "For the attention of {TITLE} {PER}",
    "Name | Role | {PER} | {ROLE} | {PER} | {ROLE}",
    "Present : | {PER} ( {ROLE} ) | {PER}",
    "{PER} | Claimant | and | {ORG} | Defendant",
    "Before : {TITLE} {PER}",
)
_AFTER = (
    "{CLOSE} , | {PER}",
    "{CLOSE} , | {PER} | {ORG} | {LOC}",
    "{CLOSE} | {PER} | {ROLE} , {ORG}",
    "{CLOSE} , | {INITIAL} {SURNAME} | {ROLE}",
    "Signed : {PER}",
    "{ORG} | By : {PER} | Title : {ROLE}",
    "cc : {PER} , {PER}",
    "Contact : {TITLE} {SURNAME} , {ORG}",
)
_FILLERS = {
    "CLOSE": "Regards, Kind regards, Yours sincerely, Yours faithfully, Best, Thanks, Best wishes",
    "ROLE": "Director, Manager, Solicitor, Head of Sales, Chair, Vice President, Clerk, Partner",
    "TITLE": "Mr, Mr., Mrs, Ms, Ms., Dr, Dr., Judge, Professor, Miss, Prof., Gen., Col., "
    "Capt., Rev., Sen., Hon.",
    "WHO": "Name, Contact, Owner, Employee, Customer, Author, Assignee, Supervisor",
    "WHERE": "City, Town, Location, Office, Country, Place, Branch, Region",
    "INITIAL": "A., C., E., J., M., O., R., T.",
    "CODE": "LS2 8JT, EH1 3QR, N7 6PA, 10027, 94110, 2600, 75011",
    "N": "3, 12, 27, 48, 105, 1400",
}
_STREETS = ("Road", "Street", "Lane", "Avenue", "Close")


class Augmenter:
    def __init__(self, targets: Targets, kinds: Collection[str]) -> None:
        self._targets, self._kinds = targets, kinds

    def __call__(self, text: Text, random: np.random.Generator) -> Text:
        if "layout" in self._kinds and random.random() < _LAID_OUT / (1 + 3 * (len(text) == 1)):
            text = self._laid_out(text, random)
        if "case" not in self._kinds:
            return text
        draw = random.random()
        if draw < _LOWER + _CAPITALS:
            return [_cased(line, str.lower if draw < _LOWER else str.upper) for line in text]
        if draw > 1 - _NAMES_IN_CAPITALS:
            return [_cased(line, str.upper, only_names=True) for line in text]
        return text

    def _laid_out(self, text: Text, random: np.random.Generator) -> Text:
        """The text under a heading or over a signature that holds some of its own names."""
        names: dict[str, list[tuple[list[str], str]]] = {}
        for words, _, spans in text:
            for first, stop, label in spans:
                usual = choices(label)[0]
                if grouping_of(usual) not in ("people", "things"):
                    continue
                if kind_of(usual) == ORGANISATION and stop - first == 1 and random.random() < 0.8:
                    continue  # often a team, and alone on a line that would be its town
                slots = {kind_of(usual)} & {PERSON, ORGANISATION, PLACE}
                for slot in ("NAME", *slots):
                    names.setdefault(slot, []).append((list(words[first:stop]), label))
        if PERSON in names:
            names["SURNAME"] = [(words[-1:], label) for words, label in names[PERSON]]
            names[PERSON] = [name for name in names[PERSON] if name[0][1:]] or names[PERSON]
            if PLACE in names:
                names["STREET"] = [
                    ([*words, kind], names[PLACE][0][1])
                    for (words, _), kind in zip(
                        names["SURNAME"], random.permutation(_STREETS).tolist(), strict=False
                    )
                ]
        for templates in (_BEFORE, _AFTER):
            known = names.keys() | _FILLERS.keys()
            fitting = [
                t for t in templates if all(w[1:-1] in known for w in t.split() if w[0] == "{")
            ]
            if fitting and random.random() < 0.7:
                block = list(self._filled(fitting[random.integers(len(fitting))], names, random))
                text = block + text if templates is _BEFORE else text + block
        return text

    def _filled(
        self,
        template: str,
        names: dict[str, list[tuple[list[str], str]]],
        random: np.random.Generator,
    ) -> Iterator[Line]:
        for row in template.split(" | "):
            words: list[str] = []
            spans: list[WordSpan] = []
            for part in row.split():
                slot = part[1:-1] if part[0] == "{" else ""
                if slot in names:
                    name, label = names[slot][random.integers(len(names[slot]))]
                    first = len(words) - ("{INITIAL}" in row)  # which is part of the name
                    spans.append((first, len(words) + len(name), label))
                    words += name
                else:
                    words += str(random.choice(_FILLERS.get(slot, part).split(", "))).split()
            line = self._targets.line(words, spans, self._targets.outside)
            yield _cased(line, str.upper) if random.random() < 0.12 else line


def _cased(line: Line, change: Callable[[str], str], only_names: bool = False) -> Line:
    words = list(line.words)
    for first, stop, _ in line.names if only_names else [(0, len(words), "")]:
        words[first:stop] = map(change, words[first:stop])
    return line._replace(words=words)
