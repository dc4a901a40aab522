"""Find: the model and the rules, leaning towards recall. Finds of every label are stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import regex

from widener.case import languages
from widener.case.asking import Answers, Batch, Runner, Unanswered, tag_here
from widener.case.store import RELEASE, Case, Progress, fingerprint, quiet
from widener.document import Document, Entity
from widener.documents.passages import Passage, is_reviewed
from widener.options import MULTILINGUAL_MODEL, keep_documents_apart
from widener.redaction import THRESHOLD
from widener.redaction.finding.foreign import foreign_parts
from widener.redaction.finding.guesses import CODE, codes, in_cell, likely, of_both, trimmed
from widener.redaction.finding.layout import by_layout
from widener.redaction.finding.plain_text import PlainText
from widener.redaction.masks import Mask
from widener.rules import Rules
from widener.tagger import TagOptions

_BATCH_CHARACTERS, _BATCH_PASSAGES = 20_000, 2_000
_SENTENCE = regex.compile(r"\s*+(?:\S++\s++){3}\S")  # four words or more
_ONE_WORD = regex.compile(r"[^\s\p{Lu}]+")  # in lower case, which is never taken for a name
_LETTERS = regex.compile(r"[^\W\d_]{2}")


Ask = Callable[[Document], Sequence[Entity]]


@dataclass(frozen=True)
class Finder:
    tagger: TagOptions | None  # None where no passage needs one
    rules: Rules = field(default_factory=lambda: Rules(patterns=True))
    threshold: float | None = THRESHOLD  # None takes the model's own choices, as `tag` does
    runner: Runner = tag_here
    language: str = "en"  # that was given; others are noticed only where there is a threshold
    second: TagOptions | None = None  # also reads the passages that are not English

    def finds(
        self, passage: Passage, asks: Sequence[Ask], others: Sequence[str] = ()
    ) -> list[Mask]:
        """All that is found in one passage, overlapping or not.

        Each of `asks` gives a model's entities in a text. If that model has yet to read it, it
        raises, and this is called again later; so ask before doing other work. `others` are the
        passage's languages, apart from English.
        """
        document = passage.document
        if is_reviewed(document):
            return list(map(Mask.over, document.spans))
        if document.entities is None and self.threshold is not None and not document.sentences:
            plain = PlainText(passage.text)
            if plain.text != passage.text:
                passage = replace(passage, document=replace(document, text=plain.text, pages=None))
                return list(map(plain.in_original, self._finds(passage, asks, others)))
        return self._finds(passage, asks, others)

    def _finds(self, passage: Passage, asks: Sequence[Ask], others: Sequence[str]) -> list[Mask]:
        document = passage.document
        shown: list[Entity] = []
        added: list[Entity] = []
        if document.entities is None:
            guesses, *more = (list(self._by_model(passage, ask)) for ask in asks)
            if more:
                parts = list(foreign_parts(passage.text))
                guesses, added = of_both(guesses, more[0], parts, len(passage.text))
                guesses = [*added, *guesses]
            document = replace(document, entities=tuple(guesses))
            # Beside the model's, so that a policy masks a span if it would under either label.
            shown = by_layout(passage.text, guesses) if self.threshold is not None else []
        finds = list(map(Mask.over, [*shown, *self.rules.apply(document, others).spans]))
        is_plain_name = passage.role == "name" and passage.text.islower()  # such as scan0001
        if self.threshold is not None and CODE in self.rules.patterns and not is_plain_name:
            # To `multilingual` a code is a MISC, which explains nothing.
            vague = {(one.start, one.end, one.label) for one in added}
            finds += codes(passage.text, [one for one in finds if one[:3] not in vague])
        return finds

    def _by_model(self, passage: Passage, ask: Ask) -> Iterable[Entity]:
        if self.threshold is None:
            return ask(passage.document)
        text = passage.text
        is_labelled = passage.column and passage.role != "heading"
        heading = passage.column.heading if passage.column and is_labelled else ""
        if passage.role == "body" or heading.lower() == "text" or _SENTENCE.match(text):
            return trimmed(likely(ask(passage.document), self.threshold), text)
        if not _LETTERS.search(text) or (passage.role == "name" and _ONE_WORD.fullmatch(text)):
            return ()
        # A short cell says little, so its column's name goes first.
        question = f"{heading[:40].replace('_', ' ')}: {text}" if heading else text
        answer = trimmed(ask(Document(question)), question)
        return in_cell(passage, answer, len(question) - len(text))


def find(case: Case, finder: Finder, progress: Progress = quiet, *, again: bool = True) -> None:
    """Search the run's passages: with `again`, also those that another finder has searched."""
    keep_documents_apart(getattr(finder.tagger, "wrap", None), "a case")
    models = [Answers(case, finder.tagger, finder.threshold)]
    second = finder.second and finder.second.model
    if finder.second and second != MULTILINGUAL_MODEL:  # whose base may not be downloaded yet
        second = Answers(case, finder.second, finder.threshold).model
    own = fingerprint(
        *(models[0].model, bool(finder.tagger), finder.rules.fingerprint, RELEASE),
        *(finder.language, second),
    )
    waiting = "NOT EXISTS (SELECT 1 FROM searched WHERE passage = id AND (finder = ? OR NOT ?))"

    def n_waiting() -> float:
        return float(case.one(f"SELECT total(length(text)) FROM run WHERE {waiting}", own, again))

    noticed = {} if finder.threshold is None else languages.noticed(case, waiting, own, again)
    given = () if finder.language == "en" else (finder.language,)
    if finder.tagger and finder.threshold is not None:
        languages.tell(case, finder.language, finder.tagger, finder.second)
    if finder.second and (noticed or given) and n_waiting():
        languages.fetch(finder.second)  # now, so that a failure costs no hours of tagging
        models.append(Answers(case, finder.second, finder.threshold))

    def search(passage: Passage) -> None:
        others = (*given, *noticed.get(passage.id, ()))
        finds = finder.finds(passage, [one.to for one in models[: 2 if others else 1]], others)
        case.run("DELETE FROM finds WHERE passage = ?", passage.id)
        case.add_finds(passage.id, finds)
        case.run("REPLACE INTO searched VALUES (?, ?)", passage.id, own)

    for answers in models:  # one after the other, so that memory holds only one
        step = "Finding" if answers is models[0] else "Finding in other languages"
        advance = _counting(progress, step, n_waiting())
        _search_all(case, finder, answers, case.passages(waiting, own, again), search, advance)
    case.set("found", own)
    case.set("rule labels", finder.rules.labels)
    case.save()


def _search_all(
    case: Case,
    finder: Finder,
    answers: Answers,
    passages: Iterator[Passage],
    search: Callable[[Passage], None],
    advance: Callable[[float], None],
) -> None:
    """Give one model all that it is asked. A passage that needs the next one goes on waiting."""
    asked: dict[int, tuple[list[Passage], list[bytes]]] = {}  # by the number of their batch

    def unanswered(passage: Passage) -> Document | None:
        try:
            search(passage)
        except Unanswered as missing:
            if missing.answers is answers:
                return missing.question
        case.save_soon()
        return None

    def batches() -> Iterator[Batch]:
        for number in count():
            held: list[Passage] = []
            questions: dict[bytes, Document] = {}  # many cells are alike
            size = 0
            for passage in passages:
                if (question := unanswered(passage)) is None:
                    advance(len(passage.text))
                    continue
                questions[answers.key(question)] = question
                held.append(passage)
                size += len(passage.text)
                if size >= _BATCH_CHARACTERS or len(held) >= _BATCH_PASSAGES:
                    break
            if not held:
                return
            asked[number] = held, list(questions)
            yield number, list(questions.values())

    options = answers.options or TagOptions()  # with no tagger, nothing is asked
    for number, tagged in finder.runner(batches(), options, advance, threshold=finder.threshold):
        held, keys = asked.pop(number)
        for key, document in zip(keys, tagged, strict=True):
            answers.add(key, document)
        for passage in held:
            unanswered(passage)


def _counting(progress: Progress, step: str, total: float) -> Callable[[float], None]:
    done = 0.0

    def advance(n_characters: float) -> None:
        nonlocal done
        done += n_characters
        progress(step, min(done, total), total)

    return advance
