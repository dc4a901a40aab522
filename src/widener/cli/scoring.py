"""`evaluate` and `score`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from widener.cli.console import say, show, table, with_bar
from widener.cli.options import InputOptions, Json, ModelOptions, listed
from widener.cli.tasks import LabelOptions, task_measures
from widener.document import Document
from widener.errors import InputError, UsageError, quote
from widener.files.atomic import check_output, text_output
from widener.files.findings import Findings
from widener.files.json_values import to_json
from widener.formats.corpus import Corpus
from widener.formats.corpus import last_two as read_last_two
from widener.reports.score_page import score_rows, unmarked_hint, write_score_page
from widener.scoring.conlleval import conlleval_report
from widener.scoring.left_out import left_out_note
from widener.scoring.pairing import Pair
from widener.scoring.scores import Rules, count, require_annotated
from widener.tags import Scheme


@dataclass
class ScoreOptions:
    json: Json = False
    conlleval: Annotated[bool, Option("--conlleval", help="Print conlleval's layout.")] = False
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write a .html report, or .json.")
    ] = None
    strict: Annotated[bool, Option("--strict", help="Discard entities with illegal tags.")] = False
    scheme: Annotated[
        Scheme | None, Option(help="The prediction's scheme, for --strict. [default: detected]")
    ] = None
    map: Annotated[list[str] | None, Option(help="Rename a label on both sides: PERSON=PER.")] = (
        None
    )
    ignore: Annotated[list[str] | None, Option(help="Leave a label out on both sides.")] = None
    bootstrap: Annotated[bool, Option("--bootstrap", help="Add a 95% interval for F1.")] = False
    against: Annotated[
        str | None, Option(help="Another system's output, for a paired comparison.")
    ] = None

    def __post_init__(self) -> None:
        if self.json and self.conlleval:
            raise UsageError("Give --json or --conlleval, not both.")
        if self.output and self.output.suffix.lower() not in (".html", ".htm", ".json"):
            raise UsageError(f"{self.output}: a report's name ends in .html or .json.")
        renames = [rename.partition("=") for rename in listed(self.map)]
        if not all(old and new for old, _, new in renames):
            raise UsageError(f"--map is {quote(self.map)}; write it as FROM=TO.")
        label_map = {old.strip(): new.strip() for old, _, new in renames}
        self.rules = Rules(self.strict, self.scheme, label_map, listed(self.ignore))

    def read_other(
        self, source: InputOptions, inputs: Sequence[Path | None]
    ) -> list[Document] | None:
        """The documents to compare with. Done first, so that a slip costs no tagging."""
        other = source.corpus([self.against] if self.against else [])
        check_output(self.output, [*inputs, *other.files])
        return list(other.whole()) if self.against else None

    def report(
        self,
        gold: list[Document],
        predicted: list[Document],
        other: list[Document] | None,
        about: str,
        gold_notes: Mapping[str, int],
    ) -> None:
        pairs = self.rules.pairs(gold, predicted)
        scores = self.rules.scores(gold, pairs)
        record = scores.as_dict() | {"left_out": scores.left_out, "gold_notes": dict(gold_notes)}
        left_out = list(left_out_note(scores.left_out, scores.gold))
        notes = list(
            self._statistics(
                record, pairs, None if other is None else self.rules.pairs(gold, other)
            )
        )
        hints = list(unmarked_hint(scores))
        as_read = [f"In the gold, {what}: {n:,}." for what, n in gold_notes.items()]
        if self.output:
            with text_output(self.output) as file:
                if self.output.suffix.lower() == ".json":
                    file.write(to_json(record) + "\n")
                else:
                    write_score_page(pairs, [about, *left_out, *as_read, *hints, *notes], file)
        if self.json:
            show(to_json(record))
        elif self.conlleval:
            show(
                "\n".join(
                    [
                        conlleval_report(
                            pairs, () if self.map or self.ignore else (gold, predicted)
                        ),
                        *notes,
                    ]
                )
            )
        else:
            show("\n".join([table(score_rows(scores)), *left_out, *notes]))
        for note in left_out if self.json or self.conlleval else ():  # programs parse those
            say(note)
        for hint in hints:
            say(f"{about} {hint}")

    def _statistics(
        self, record: dict[str, Any], pairs: list[Pair], other: list[Pair] | None
    ) -> Iterator[str]:
        """Add to the record, and say the same in words."""
        if self.bootstrap or other is not None:
            from widener.scoring.bootstrap import comparison, interval

            found = record["interval"] = interval(pairs)
            yield (
                f"F1 lies in {100 * found['low']:.2f} to {100 * found['high']:.2f} (95%, bootstrap "
                f"over {found['over']})."
            )
        if other is not None:
            f1 = count(other).f1
            found = record["against"] = {"f1": f1, "difference": record["f1"] - f1} | comparison(
                pairs, other
            )
            yield (
                f"Against {self.against} (F1 {100 * f1:.2f}): {100 * found['difference']:+.2f}, "
                f"in {100 * found['low']:+.2f} to {100 * found['high']:+.2f} (95%, paired); "
                f"p = {found['p']:.3f}."
            )


def evaluate(
    gold: Annotated[list[str], Argument(metavar="GOLD...", help="Annotated files or folders.")],
    options: ScoreOptions,
    model: ModelOptions,
    source: InputOptions,
    fields: LabelOptions,
) -> None:
    """Run a model on annotated texts, and score the result."""
    from widener.models.finding.lookup import find_checkpoint

    corpus = source.corpus(gold)
    other = options.read_other(source, corpus.files)
    if model.model and (task := find_checkpoint(model.model, None).task) in ("classify", "answer"):
        if options != ScoreOptions(json=options.json, map=options.map):
            raise UsageError(
                f"{model.model} is no tagger: of the scoring options, only --json and --map apply."
            )
        found = task_measures(
            str(task), model.model, model, corpus, fields, options.rules.label_map
        )
        rows = [
            [name, f"{n:,}" if name == "examples" else f"{100 * n:.2f}"]
            for name, n in found.items()
        ]
        show(to_json(found) if options.json else table(rows))
        return
    documents, gold_notes = _with_notes(corpus)
    require_annotated(_not_empty(documents, gold[0]), "gold")
    tagger = model.tagger(source.segmenter)
    tagged = list(with_bar(tagger.tag_many, documents, corpus))
    about = f"The model {tagger.model_name} is scored on {', '.join(gold)}."
    options.report(documents, tagged, other, about, gold_notes)


def score(
    gold: Annotated[str | None, Argument(metavar="GOLD")] = None,
    predicted: Annotated[str | None, Argument(metavar="PREDICTED")] = None,
    *,
    last_two: Annotated[
        str | None, Option(help="One file whose last columns are gold and prediction.")
    ] = None,
    options: ScoreOptions,
    source: InputOptions,
) -> None:
    """Score a prediction against gold, as conlleval does."""
    gold_notes: Mapping[str, int] = {}
    if last_two and not gold:
        other = options.read_other(source, source.corpus([last_two]).files)
        wanted, found = read_last_two(last_two, source.read_options)
    elif gold and predicted and not last_two:
        ours, theirs = source.corpus([gold]), source.corpus([predicted])
        other = options.read_other(source, ours.files + theirs.files)
        (wanted, gold_notes), found = _with_notes(ours), list(theirs.whole())
    else:
        raise UsageError("Give GOLD and PREDICTED, or --last-two FILE.")
    about = f"{predicted or 'The last column'} is scored against {gold or last_two}."
    options.report(_not_empty(wanted, gold or last_two), found, other, about, gold_notes)


def _with_notes(corpus: Corpus) -> tuple[list[Document], Mapping[str, int]]:
    """The documents, and the counts of what reading them repaired or left out."""
    documents, notes = list[Document](), Counter[str]()
    for source in corpus.sources():
        documents += corpus.documents(source, findings := Findings())
        notes.update(findings.facts.get("notes", {}))
    return documents, notes


def _not_empty(gold: list[Document], name: str | None) -> list[Document]:
    if not gold:
        raise InputError(f"{name}: there is nothing to score. Check the file.")
    return gold
