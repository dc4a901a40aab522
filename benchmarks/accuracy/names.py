"""How well mentions are grouped, on LitBank and on mail, and how the index's time grows."""

import email
import random
import re
import sys
import time
from collections import Counter, defaultdict
from itertools import accumulate, chain
from math import comb
from pathlib import Path

from benchmarks.common import CORPORA, heading, row
from widener import Document, Entity, index
from widener.names.grouping import group
from widener.names.mail.headers import headers


def book(path: Path) -> tuple[Document, list[str]]:
    """A book with its proper names of people, and who each of them is."""
    lines = path.with_suffix(".txt").read_text("utf-8").split("\n")
    plain = Document.from_words(line.split(" ") for line in lines if line)
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    who = {cells[1]: cells[2] for cells in rows if cells[0] == "COREF"}
    entities, people = [], []
    for kind, mention, *cells in rows:
        if kind == "MENTION" and cells[5:7] == ["PER", "PROP"]:
            first_line, first, last_line, last = map(int, cells[:4])
            start = plain.sentences[first_line].words[first][0]
            end = plain.sentences[last_line].words[last][1]
            entities.append(Entity(start, end, "PER", plain.text[start:end]))
            people.append(who.get(mention, mention))
    return Document(plain.text, path.stem, tuple(entities)), people


def halves(corpora: Path) -> dict[str, list[tuple[Document, list[str]]]]:
    books = [book(path) for path in sorted((corpora / "litbank" / "coref").glob("*.ann"))]
    return {"tuning": books[::2], "held-out": books[1::2]}


def pairwise(books, grouping) -> tuple[float, float, float]:
    """Precision, recall and F1 over the pairs of mentions in each book."""
    right = found = gold = 0
    for document, people in books:
        groups = grouping(document)
        right += n_pairs(zip(groups, people, strict=True))
        found += n_pairs(groups)
        gold += n_pairs(people)
    return right / found, right / gold, 2 * right / (found + gold)


def n_pairs(keys) -> int:
    return sum(comb(n, 2) for n in Counter(keys).values())


def accuracy(*parts: str) -> None:
    groupings = {
        "equal text": lambda document: [entity.text for entity in document.entities],
        "widener": lambda document: group([document])[0],
    }
    books = halves(CORPORA)
    books["all"] = books["tuning"] + books["held-out"]
    for part in parts or books:
        for name, grouping in groupings.items():
            figures = " | ".join(f"{one:.3f}" for one in pairwise(books[part], grouping))
            row(f"{part}, {len(books[part])} books | {name}", figures)


def display_names(path: Path) -> list[tuple[str, str]]:
    """Each name that a header gives with its address. Enron has most in X-From and X-To."""
    message = email.message_from_bytes(path.read_bytes())
    found = []
    for key in ("From", "To", "Cc"):
        address = message.get(key, "").strip().lower()
        text = f"From: {message.get(f'X-{key}', '')}\nSubject:"
        sender = headers(text)[0].sender
        if address.count("@") == 1 and sender and sender.name:
            found.append((text[slice(*sender.name)], address))
    body = str(message.get_payload())
    for party in (party for header in headers(body) for party in header.parties):
        if party.name and party.address:
            found.append((body[slice(*party.name)], body[slice(*party.address)].lower()))
    return [(" ".join(name.replace(">", " ").split()), address) for name, address in found]


def mail() -> None:
    """The grouping sees each message's display names, and neither its addresses nor its text."""
    for box in [*sorted((CORPORA / "enron").iterdir()), CORPORA / "enron"]:
        named = list(map(display_names, sorted(box.rglob("*.eml"))))
        documents = [
            Document.from_words(([name] for name, _ in own), (["B-PER"] for _ in own))
            for own in named
        ]
        names, addresses = zip(*chain.from_iterable(named), strict=True)
        groupings = {"equal text": names, "widener": list(chain.from_iterable(group(documents)))}
        for truth, who in (("address", addresses), ("bearer", bearers(names, addresses))):
            for name, groups in groupings.items():
                right = n_pairs(zip(groups, who, strict=True))
                figures = f"{right / n_pairs(groups):.3f} | {right / n_pairs(who):.3f}"
                row(f"{box.name}, {len(names):,} names | by {truth} | {name}", figures)


def bearers(names, addresses) -> list[str]:
    """Many people have several addresses. Those whose names have the same words count as one."""
    linked = defaultdict(set)
    for name, address in zip(names, addresses, strict=True):
        words = " ".join(sorted(re.findall(r"\w+", name.lower())))
        both = linked[words] | linked[address] | {words, address}
        linked.update(dict.fromkeys(both, both))
    return [min(linked[address]) for address in addresses]


def invented(n_mentions: int, per_document: int = 50):
    """Documents whose cast grows with their number: a name to every 20 mentions."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(
            chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in "abc"
        ).title()

    surnames = [word() for _ in range(n_mentions // 100)]
    cast = [(word(), chance.choice(surnames)) for _ in range(n_mentions // 20)]
    forms = [("{0} {1}", "PER"), ("Dr {1}", "PER"), ("{0[0]}. {1}", "PER"), ("{1}, {0}", "PER")]
    forms += [("{0} Freight Ltd", "ORG"), ("{0}", "ORG"), ("Port {1}", "LOC")]
    for i in range(n_mentions // per_document):
        here = chance.sample(cast, 5)
        named = [
            (form.format(*chance.choice(here)), label)
            for form, label in chance.choices(forms, k=per_document)
        ]
        sentences = [f"{name} was there on the day, as agreed. " for name, _ in named]
        starts = accumulate(map(len, sentences), initial=0)
        entities = [
            Entity(at, at + len(n), label, n) for at, (n, label) in zip(starts, named, strict=False)
        ]
        yield Document("".join(sentences), f"{i}.txt", tuple(entities))


def growth(fewest: str = "100000") -> None:
    for n_mentions in (int(fewest), 10 * int(fewest)):
        documents = list(invented(n_mentions))
        began = time.process_time()
        names = index(documents).names
        row(
            f"{n_mentions:,} mentions, {len(names):,} names", f"{time.process_time() - began:.1f} s"
        )


if __name__ == "__main__":
    heading()
    {"accuracy": accuracy, "mail": mail, "growth": growth}[sys.argv[1]](*sys.argv[2:])
