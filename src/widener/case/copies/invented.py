"""The realistic stand-ins of a case."""

import hashlib
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter

from widener.case.resolve import earlier_key
from widener.case.store import Case
from widener.errors import quote, warn
from widener.labels import Tree
from widener.names.phrases import words_of
from widener.redaction.masks import Mask
from widener.redaction.realistic.drawing import Name
from widener.redaction.realistic.inventing import invented
from widener.redaction.stand_ins.inventions import Inventions

_INVENTED_WORDS = ("first ", "surname ", "firm ", "place ")


def note_words(case: Case, tree: Tree) -> None:
    """Store all the words of a run that has just been resolved, as none may be invented."""
    case.run("DELETE FROM words")
    if not case.get("realistic"):
        return
    key, seed = earlier_key(case), hashlib.sha256()
    words = {word for entry in key or () for one in entry.variants for word in words_of(one)}
    for text, is_content in case.run("SELECT text, number >= 0 FROM run ORDER BY position, number"):
        seed.update(text.encode() * is_content)
        words.update(words_of(text))
    for word in words:
        case.run("INSERT INTO words VALUES (?)", word)
    # Whoever gets the copies cannot work the seed out, and the same input gives the same copies.
    case.set("seed", case.get("seed") or seed.hexdigest()[:32])
    case.set("parents", tree.parents)
    earlier = key.invented.chosen.items() if key and key.invented else ()
    given = {new for of, new in earlier if of.startswith(_INVENTED_WORDS) and new.lower() in words}
    if given:
        warn(
            f"these texts hold {quote(sorted(given), 200)}, which the key gave out earlier as "
            "invented names. To have none of them used, take a new key."
        )


def invent(case: Case) -> None:
    """For all that is masked and numbered."""
    case.run("DELETE FROM invented")
    case.set("inventions", None)
    if not case.get("realistic"):
        return
    rows = case.run(
        "SELECT label || '-' || number, label, text, iif(spelling = '', text, spelling), person, "
        "title, name FROM marks JOIN numbers USING (name, label, scope) WHERE status = 'masked' "
        "GROUP BY label, number, name, text, title ORDER BY label, number, min(rank)"
    )
    names = [
        Name(id, [_mention(*row[1:]) for row in own]) for id, own in groupby(rows, itemgetter(0))
    ]
    key = earlier_key(case)
    inventions = (key and key.invented) or Inventions(case.get("seed"))

    def is_held(letters: str) -> bool:
        query = (
            "SELECT 1 FROM words WHERE word = ?1 UNION ALL SELECT 1 FROM marks WHERE phrase = ?1"
        )
        return bool(case.one(query, letters))

    for mention, new in invented(names, Tree(case.get("parents")), inventions, is_held):
        own = mention.name, mention.label, mention.text, new
        case.run("INSERT OR IGNORE INTO invented VALUES (?, ?, ?, ?)", *own)
    case.set("inventions", asdict(inventions))


def _mention(label: str, text: str, spelling: str, person: bool, title: str, name: int) -> Mask:
    return Mask(0, 0, label, text, person=person, spelling=spelling, title=title, name=name)
