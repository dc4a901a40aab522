"""The options that several commands share."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from widener.document import Document
from widener.errors import require
from widener.files.options import Offsets, ReadOptions
from widener.formats.corpus import Corpus
from widener.formats.registry import InputFormat
from widener.options import DEFAULT_MODEL, MASKING_MODEL, MULTILINGUAL_MODEL, ReadingOptions, values
from widener.options import RuntimeOptions as RuntimeOptions
from widener.output import OutputFormat, output_format, write
from widener.segment import Lines, Segmenter
from widener.tags import Scheme

if TYPE_CHECKING:
    from widener.case.asking import Runner
    from widener.rules import Rules
    from widener.tagger import Tagger, TagOptions

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
]
Joins = Annotated[Path | None, Option(help="A file of names to join and to part.")]
Language = Annotated[
    str, Option(help="The text's language, such as es. It chooses the default model and the dates.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def listed(given: Iterable[str] | None) -> list[str]:
    """The values of an option that may be repeated or hold commas."""
    return [part.strip() for value in given or () for part in value.split(",") if part.strip()]


@dataclass
class InputOptions:
    format: Annotated[
        InputFormat | None, Option("--from", help="The input's format. [default: detected]")
    ] = None
    encoding: Annotated[str | None, Option(help="The input's encoding. [default: detected]")] = None
    language: Language = "en"
    lines: Annotated[Lines, Option(help="What a line of raw text is.")] = "prose"
    word_column: Annotated[
        str | None, Option(help="The words' column: its number from 1, or name.")
    ] = None
    tag_column: Annotated[
        str | None, Option(help="The tags' column: its number from 1, or name.")
    ] = None
    tag_names: Annotated[
        str | None, Option(help="Names of numbered tags, in order: O,B-PER,...")
    ] = None
    text_field: Annotated[
        str | None, Option(help="The column or field with the text. [default: text]")
    ] = None
    offsets: Annotated[Offsets, Option(help="What a span file's offsets count.")] = "auto"

    @property
    def read_options(self) -> ReadOptions:
        names = tuple(listed([self.tag_names])) if self.tag_names else None
        own = {name: value for name, value in asdict(self).items() if name != "language"}
        return replace(ReadOptions(**own), tag_names=names)

    @property
    def segmenter(self) -> Segmenter:
        # Reading has made documents of the lines by then, and each may have several sentences.
        return Segmenter(self.language, "prose" if self.lines == "document" else self.lines)

    def corpus(self, paths: Sequence[str]) -> Corpus:
        return Corpus(paths, self.read_options)


@dataclass
class OutputOptions:
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None
    to: Annotated[OutputFormat | None, Option(help="The format. [default: by -o's extension]")] = (
        None
    )
    scheme: Annotated[Scheme, Option(help="The tag scheme of CoNLL output.")] = "iob2"
    fields: Annotated[
        list[str] | None,
        Option(help="The input's fields that CSV repeats on each row, or none. [default: all]"),
    ] = None

    def __post_init__(self) -> None:
        if self.output == Path("-"):
            self.output = None

    @property
    def chosen_fields(self) -> list[str] | None:
        return None if self.fields is None else listed(self.fields)

    def check(self, corpus: Corpus) -> None:
        self.to = output_format(self.output, self.to, corpus.files)

    def write(self, documents: Iterable[Document], segmenter: Segmenter) -> None:
        path = self.output or "-"
        write(
            documents,
            path,
            format=self.to,
            scheme=self.scheme,
            language=segmenter.language,
            lines=segmenter.lines,
            fields=self.chosen_fields,
        )


@dataclass
class RuleOptions:
    patterns: Annotated[
        bool,
        Option(help="Also find e-mail addresses, phone and account numbers, dates and the like."),
    ] = False
    terms: Annotated[
        list[str] | None, Option(metavar="LABEL=FILE", help="Also find a list's names.")
    ] = None
    regex: Annotated[
        list[str] | None, Option(metavar="LABEL=EXPRESSION", help="Also find what this matches.")
    ] = None

    def rules(self) -> "Rules":
        from widener.rules import Rules

        return Rules.from_options(self.patterns, self.terms, self.regex)


@dataclass
class CaseOptions:
    case: Annotated[
        Path | None,
        Option(help="A private file that stores the work, so that the next run goes on from it."),
    ] = None
    ray: Annotated[bool, Option("--ray", help="Run the model on Ray.")] = False
    ray_address: Annotated[
        str | None, Option(help="The cluster to use. [default: a local one]")
    ] = None

    @property
    def runner(self) -> "Runner":
        from widener.case.asking import tag_here

        if not (self.ray or self.ray_address):
            return tag_here
        require("ray", "ray", "--ray")
        from widener.integrations.ray_shards import tag_on_ray

        return partial(tag_on_ray, address=self.ray_address)


@dataclass
class ModelOptions(ReadingOptions):
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            help="A built-in name, hub name or folder. "
            f"[default: {DEFAULT_MODEL}; for masking, {MASKING_MODEL}; "
            f"for another --language, {MULTILINGUAL_MODEL}]",
        ),
    ] = None

    def options(self, segmenter: Segmenter, rules: "Rules | None" = None) -> "TagOptions":
        from widener.documents.pages import ocr
        from widener.tagger import TagOptions, rule_options

        ocr.limit_threads(self.threads)
        own = values(self, ModelOptions) | asdict(segmenter)
        return TagOptions(**own, **(rule_options(rules) if rules else {}))

    def tagger(self, segmenter: Segmenter, rules: "Rules | None" = None) -> "Tagger":
        from widener.tagger import Tagger

        return Tagger.of(self.options(segmenter, rules))
