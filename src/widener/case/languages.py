"""Which passages are in another language than English, and what a person is told of that."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from widener.case.store import Case
from widener.documents.passages import is_reviewed
from widener.errors import InputError, ModelError, WidenerWarning, plural, warn
from widener.models.finding.catalogue import catalogue
from widener.models.finding.lookup import find_checkpoint
from widener.options import MASKING_MODEL, MULTILINGUAL_MODEL
from widener.redaction.finding.foreign import can_tell, foreign_parts
from widener.redaction.finding.plain_text import PlainText
from widener.tagger import TagOptions

Languages = tuple[str, ...]
_WEAKER = "Jobs, health, ages and amounts are often missed there, so check the result."


def noticed(case: Case, where: str, *values: object) -> dict[int | None, Languages]:
    """The other languages of each passage, in the files that have a passage `where` this holds."""
    files = [id for (id,) in case.run(f"SELECT DISTINCT file FROM run WHERE {where}", *values)]
    of_files = case.get("languages", {})
    of_passages: dict[int | None, Languages] = {}
    for file in files:
        own = dict(_in_file(case, file))
        of_passages |= own
        of_files.pop(str(file), None)
        if own:
            of_files[str(file)] = _commonest_first(chain.from_iterable(own.values()))
    case.set("languages", of_files)
    return of_passages


def _in_file(case: Case, file: int) -> Iterator[tuple[int | None, Languages]]:
    """A cell that is too short to tell is in the language of most of the longer ones."""
    short, told, n_long = [], [], 0
    for passage in case.passages("file = ?", file):
        if is_reviewed(passage.document):
            continue
        if not can_tell(text := PlainText(passage.text).text):
            short.append(passage.id)
            continue
        n_long += 1
        if own := _commonest_first(part.language for part in foreign_parts(text)):
            told.append(own[0])
            yield passage.id, own
    if 2 * len(told) > n_long:
        usual = _commonest_first(told)[:1]
        yield from ((id, usual) for id in short)


def _commonest_first(languages: Iterable[str]) -> Languages:
    return tuple(language for language, _ in Counter(languages).most_common())


def tell(case: Case, given: str, first: TagOptions, second: TagOptions | None) -> None:
    """Warn of this run's files that have another language than the one `given`.

    The review page shows the same beside each file.
    """
    if second:
        consequence = f"`{MULTILINGUAL_MODEL}` reads it too. {_WEAKER}"
    elif first.chosen_model == MULTILINGUAL_MODEL:
        consequence = "No model finds jobs, health, ages and amounts in it."
    else:
        consequence = (
            "Only the model that you named reads it. If that does not know the language, name "
            f"none, and `{MULTILINGUAL_MODEL}` reads it too."
        )
    of_files, notes, names = case.get("languages", {}), {}, []
    for id, name in case.run(
        "SELECT id, name FROM files WHERE position NOT NULL ORDER BY position"
    ):
        if own := [one for one in of_files.get(str(id), ()) if one != given]:
            notes[str(id)] = f"This has text that is not English ({', '.join(own)}). {consequence}"
            names.append(name)
    case.set("language notes", notes)
    if names:
        codes = ", ".join(_commonest_first(chain.from_iterable(of_files[id] for id in notes)))
        others = f"and {plural(len(names) - 1, 'other file')} have" if names[1:] else "has"
        warn(f"{names[0]} {others} text that is not English ({codes}). {consequence}")


def fetch(second: TagOptions) -> None:
    """No one named this model, so say why it is downloaded. Without it the run must not go on."""
    model = second.portable().model
    for base in (
        one["base"] for one in catalogue() if one["name"] == model and not one["downloaded"]
    ):
        # Not `warn`, which the review page keeps from the server's log.
        warnings.warn(
            f"downloading {base} (1.1 GB), which `{model}` needs to read text that is not English.",
            WidenerWarning,
            stacklevel=2,
        )
    try:
        find_checkpoint(model, "tag")
    except ModelError as error:
        raise InputError(
            f"Some text is not English, and {error} To mask it with the English model alone, "
            f"which misses more names, pass -m {MASKING_MODEL}."
        ) from error
