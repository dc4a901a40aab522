"""The numbers in the stand-ins: one for each name, in the order in which the names first appear."""

from itertools import groupby
from operator import itemgetter

from widener.case.copies.invented import invent
from widener.case.resolve import earlier_key
from widener.case.store import Case, File
from widener.documents.passages import CONTENT
from widener.names.grouping import group
from widener.names.phrases import squeeze, words_of
from widener.redaction.masks import Mask
from widener.redaction.stand_ins.inventions import Inventions
from widener.redaction.stand_ins.key import Key
from widener.redaction.stand_ins.numbering import Numbering, with_masks
from widener.redaction.stand_ins.originals import Originals

_NAME_WORDS = 6  # a longer phrase is the same name only as a whole
_SPELLING = "label, iif(spelling = '', text, spelling), person, title, name"


def number(case: Case) -> None:
    """Number all that is masked, if the case was resolved to be."""
    case.run("DELETE FROM numbers")
    if case.get("numbered"):
        _number(case)
    invent(case)


def _number(case: Case) -> None:
    firsts = case.run(  # beside min(), SQLite gives the other columns of that row
        "SELECT scope, name, label, title, phrase, min(rank) AS first FROM marks "
        "WHERE status = 'masked' GROUP BY name, label, scope ORDER BY first"
    )
    for scope, own in groupby(firsts, itemgetter(0)):
        numbering = _numbering(case, scope)
        for _, name, label, title, phrase, _ in own:
            mask = Mask(0, 0, label, phrase, title=title, name=name)
            given = numbering.entry(mask).number
            case.run("INSERT INTO numbers VALUES (?, ?, ?, ?)", name, label, scope, given)


def key_of(case: Case) -> Key:
    """The key that the case was resolved with, and all that it has masked."""
    numbering = _numbering(case, 0)
    for label, text, spelling, person, title, name in case.run(
        "SELECT label, text, spelling, person, title, name FROM marks WHERE status = 'masked' "
        "GROUP BY name, label, text, spelling, person, title ORDER BY min(rank)"
    ):
        numbering.note(Mask(0, 0, label, text, None, None, None, person, spelling, title, name))
    if inventions := case.get("inventions"):
        numbering.key.invented = Inventions(**inventions)
    for file in case.files():
        _remember(case, file, numbering.key)
    return numbering.key


def _remember(case: Case, file: File, key: Key) -> None:
    """A file may come back whole, or one of its texts alone, such as a message or a record."""
    whole = Originals()
    for passage in case.passages(f"file = ? AND role IN {CONTENT}", file.id):
        edits = [(m.start, m.end, m.stand_in) for m in case.marks(passage.id) if m.stand_in]
        whole.add(passage.text, edits)
        if edits and edits[0][1] - edits[0][0] < len(passage.text.strip()):  # no bare stand-in
            (alone := Originals()).add(passage.text, edits)
            key.remember(alone)
        if edits and file.kind == "docx" and passage.document.source == file.name:
            text = _word_text(file)  # the copy's other strings may differ: links are escaped, say
            (alone := Originals()).add(text, [one for one in edits if one[1] <= len(text)])
            key.remember(alone)
    key.remember(whole)


def _word_text(file: File) -> str:
    from widener.documents.office.retyping import text_of

    with file.open() as source:
        return text_of(source)


def name_new_marks(case: Case) -> None:
    """Group what a decision has masked, with the names that share a word with it."""
    nameless = "name = -1 AND status = 'masked'"
    new = _spellings(case, nameless)
    alike: dict[Mask, None] = {}
    for word in sorted({word for mask in new for word in _telling_words(mask)}):
        holding = "SELECT DISTINCT name FROM marks WHERE name >= 0 AND instr(phrase, ?)"
        alike |= dict.fromkeys(_spellings(case, f"name IN ({holding})", word))
    masks, text = [], ""
    for mask in (*alike, *new):  # as one document, in which a first name alone may join
        text += f"\n\n{mask.title} {mask.text}"
        masks.append(mask._replace(start=len(text) - len(mask.text), end=len(text)))
    (groups,) = group([with_masks(text, masks)])
    names: dict[tuple[int, str], int] = {}
    for mask, own in zip(masks, groups, strict=True):
        if mask.name >= 0:
            names.setdefault((own, mask.label), mask.name)
            continue
        if (own, mask.label) not in names:
            names[own, mask.label] = case.get("n names")
            case.set("n names", names[own, mask.label] + 1)
        case.run(
            f"UPDATE marks SET name = ? WHERE {nameless} AND ({_SPELLING}) = (?, ?, ?, ?, -1)",
            *(names[own, mask.label], mask.label, mask.text, mask.person, mask.title),
        )


def _telling_words(mask: Mask) -> tuple[str, ...]:
    words = words_of(mask.text)
    if not 0 < len(words) <= _NAME_WORDS:
        return tuple(filter(None, [squeeze(mask.text)]))
    return (*(word for word in words if mask.person and len(word) > 2), max(words, key=len))


def _spellings(case: Case, where: str, *values: object) -> list[Mask]:
    query = f"SELECT {_SPELLING} FROM marks WHERE {where} GROUP BY 1, 2, 3, 4, 5 ORDER BY min(rank)"
    return [
        Mask(0, 0, label, text, person=person, title=title, name=name)
        for label, text, person, title, name in case.run(query, *values)
    ]


def _numbering(case: Case, scope: int) -> Numbering:
    """Scope 0 is that of a key, which has all passages."""
    key = (None if scope else earlier_key(case)) or Key()
    for label, taken in case.run("SELECT label, number FROM reserved WHERE scope = ?", scope):
        key.reserve(label, taken)
    return Numbering(key, zip(list(key), () if scope else case.get("earlier names"), strict=True))
