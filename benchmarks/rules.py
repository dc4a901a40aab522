"""Patterns beside Presidio's recognisers, on generated values in real text; and a long list's cost.

Presidio's recognisers run alone, with no spaCy model, so it has no dates or places from one.
"""

import random
import sys
import time
from collections import Counter
from datetime import date, timedelta
from functools import cache

import phonenumbers
import schwifty

import widener
from benchmarks.common import CORPORA, heading, row
from widener.rules import Rules, settle
from widener.rules.codes import unexplained_codes
from widener.rules.patterns import checksums

# Presidio has nothing for SECRET or BIRTH.
LABELS = ("EMAIL", "PHONE", "IBAN", "CARD", "URL", "IP", "ID", "DATE", "ADDRESS")
N_VALUES = 200  # of each label
WORDS = ["larkspur", "quarry", "stenholt", "velmora", "harwick", "penhale", "quorix", "brenmark"]


def sentences(file: str) -> list[str]:
    lines = (CORPORA / file).read_text("utf-8").splitlines()
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


class Values:
    """Invented values of each label, in the ways that people write them."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.one_of = lambda *choices: self.chance.choice(choices)

    def fill(self, form: str) -> str:
        """# is a digit, % one from 2 to 8, ^ a capital, and * a word and @ a capitalised word."""
        choices = {"#": "0123456789", "%": "2345678", "^": "ABEHJLNPRSTW", "*": WORDS}
        choices["@"] = [word.title() for word in WORDS]
        return "".join(self.chance.choice(choices.get(one, one)) for one in form)

    def checked(self, form: str, is_valid) -> str:
        while not is_valid("".join(filter(str.isalnum, value := self.fill(form)))):
            pass
        return value

    def email(self) -> str:
        mailbox = self.fill(self.one_of("*", "*.*", "@_*##", "*+*", "^.@"))
        return f"{mailbox}@" + self.fill(self.one_of("*.com", "mail.*.org", "*.co.uk", "*-*.de"))

    def phone(self) -> str:
        region = self.one_of("US", "US", "GB", "GB", "DE", "FR", "IN", "AU", "NL", "BR", "ES", "JP")
        number = phonenumbers.example_number_for_type(region, self.one_of(0, 1))  # fixed, mobile
        number.national_number += self.chance.randrange(1000) - number.national_number % 1000
        return phonenumbers.format_number(number, self.one_of(0, 1, 2))  # E.164, foreign, national

    def iban(self) -> str:
        iban = schwifty.IBAN.random(self.one_of("GB", "DE", "FR", "NL", "ES", "IT"), self.chance)
        return self.one_of(iban.formatted, str(iban))

    def card(self) -> str:
        form = self.one_of("4### #### #### ####", "53## #### #### ####", "37## ###### #####")
        return self.checked(form, checksums.luhn).replace(" ", self.one_of(" ", "-", ""))

    def url(self) -> str:
        host = self.one_of("https://*.com", "http://www.*.org", "www.*.co.uk", "*.com")
        return self.fill(host + self.one_of("", "/*", "/*/@_@.html", "/*?id=###&q=*"))

    def ip(self) -> str:
        four = ".".join(str(self.chance.randrange(1, 255)) for _ in range(4))
        return self.one_of(four, four, self.fill("2001:db8:%#a#::%f#"))

    def id(self) -> str:
        return self.one_of(
            lambda: self.fill("4##-%#-%###"),
            lambda: self.fill(self.one_of("J^ ## ## ## B", "A^######C")),
            lambda: self.checked("########^", checksums.spanish),
            lambda: self.checked("^^^^^^##A1#^###^", checksums.italian),
            lambda: self.checked("1#0%##-####", checksums.finnish),
            lambda: self.checked("%### #### ####", checksums.verhoeff),
        )()

    def date(self) -> str:
        day = date(1940, 1, 1) + timedelta(self.chance.randrange(33_000))
        forms = ["%d/%m/%Y", "%m/%d/%y", "%Y-%m-%d", "%d.%m.%Y", "%d-%b-%Y"]
        return day.strftime(self.one_of(*forms, f"{day.day} %B %Y", f"%B {day.day}, %Y"))

    def address(self) -> str:
        return self.fill(
            self.one_of(
                "%# @ Road, @ S^% #^^",
                "Flat %, %# @ Close\n@\nL^% #^^",
                "%## @ Ave, Suite %##, @, TX 7####",
                "%### @ Drive",
                "PO Box %##, @, NY 1####",
                "@straße %#, %#### @",
            )
        )


def by_widener(text: str) -> list[tuple[int, int, str]]:
    return [(one.start, one.end, one.label) for one in settle(Rules(True).find(text))[0]]


@cache
def recognisers() -> list[tuple[object, str]]:
    import tldextract
    from presidio_analyzer import predefined_recognizers

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # offline
    names = {"EMAIL": "Email", "PHONE": "Phone", "IBAN": "Iban", "CARD": "CreditCard"}
    names |= {"URL": "Url", "IP": "Ip", "DATE": "Date", "ADDRESS": "UkPostcode"}
    names["ID"] = "UsSsn UkNino EsNif ItFiscalCode FiPersonalIdentityCode InAadhaar"
    return [
        (getattr(predefined_recognizers, f"{name}Recognizer")(), label)
        for label, own in names.items()
        for name in own.split()
    ]


def by_presidio(text: str) -> list[tuple[int, int, str]]:
    return [
        (one.start, one.end, label)
        for recogniser, label in recognisers()
        for one in recogniser.analyze(text, recogniser.supported_entities, None)
    ]


def patterns(split: str = "test") -> None:
    """Values go between the words of news and Wikipedia (test), or of web text (dev)."""
    file = {"test": "uner-pud/en_pud-ud-test.iob2", "dev": "uner-ewt/en_ewt-ud-dev.iob2"}[split]
    real, values = sentences(file), Values(seed=split == "test")
    cases = []
    for label in LABELS:
        for _ in range(N_VALUES):
            words = values.chance.choice(real).split()
            at = values.chance.randrange(len(words) + 1)
            before, value = " ".join([*words[:at], ""]), getattr(values, label.lower())()
            text = " ".join([before + value, *words[at:]])
            cases.append((text, (len(before), len(before) + len(value), label)))
    # Figures that are none of the nine: amounts, versions, scores, order numbers, ISBNs.
    forms = ["$%,###,###.##", "v%.#.##", "%-# %-#", "%#########", "978-0-###-#####-#", "%#:##:##"]
    forms += ["19##-19##", "%### #### #### ####", "%#.######", "INV-20##-#####", "*.py", "%## ###"]
    decoys = [f"It was {values.fill(form)} then." for form in forms for _ in range(100)]
    for name, find in {"widener": by_widener, "Presidio": by_presidio}.items():
        find("tel. +44 20 7946 0321, a@example.org, BE68 5390 0754 7034")  # loads what it needs
        began = time.process_time()
        exact = Counter(gold[2] for text, gold in cases if gold in find(text))
        alarms = [label for text in decoys for *_, label in find(text)]
        unplanted = [(label, text[a:b]) for text in real for a, b, label in find(text)]
        for label in LABELS:
            in_real = sum(one == label for one, _ in unplanted)
            figures = f"{exact[label] / N_VALUES:.1%} | {alarms.count(label)} | {in_real}"
            row(f"{name} | {label}: exact, in {len(decoys)} decoys, in the real text", figures)
        row(f"{name} | seconds", f"{time.process_time() - began:.1f}")
        print(
            "Besides dates, in the real text:", [one for one in unplanted if one[0] != "DATE"][:20]
        )
    codes = [text[a:b] for text in real for a, b in unexplained_codes(text)]
    row("unexplained codes in the real text", f"{len(codes)}: {codes[:20]}")


def terms() -> None:
    chance = random.Random(0)
    documents = list(widener.read(CORPORA / "conll2003-en" / "eng.testa"))
    listed = list(dict.fromkeys(e.text for document in documents for e in document.entities))
    while len(listed) < 100_000:
        words = ("".join(chance.choices("abcdefghiklmnoprstuv", k=7)).title() for _ in "ab")
        listed.append(" ".join(words))
    texts = [document.text for document in documents]

    def seconds_a_word(work, own: list[str]) -> float:
        began = time.process_time()
        for text in own:
            work(text)
        return (time.process_time() - began) / sum(len(text.split()) for text in own)

    rules = Rules(terms={"NAME": listed})
    row("preparing 100,000 terms, once", f"{seconds_a_word(rules.find, ['a']):.2f} s")
    tagger = widener.Tagger(threads=1)
    tagger.tag(texts[0])
    model = seconds_a_word(tagger.tag, texts[:20])
    row("the default model", f"{1 / model:,.0f} words a second")
    for name, own in {"100,000 terms": rules, "all patterns": Rules(True)}.items():
        own.find("1")
        row(name, f"{seconds_a_word(own.find, texts) / model:.2%} of the model's time")


if __name__ == "__main__":
    heading("presidio-analyzer")
    {"patterns": patterns, "terms": terms}[sys.argv[1]](*sys.argv[2:])
