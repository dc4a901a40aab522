"""The options that several commands share."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from widener.document import Document
from widener.formats.corpus import Corpus
from widener.formats.options import InputFormat, Offsets, OutputFormat, ReadOptions
from widener.formats.output import output_format, write
from widener.options import DEFAULT_MODEL, Decode, Precision, VoteWeights, Wrap
from widener.segment import Lines, Segmenter
from widener.tags import Scheme

if TYPE_CHECKING:
    from widener.tagger import Tagger

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def listed(values: Iterable[str] | None) -> list[str]:
    """The values of an option that may be repeated or hold commas."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


@dataclass
class InputOptions:
    format: Annotated[
        InputFormat | None, Option("--from", help="The input's format. [default: detected]")
    ] = None
    encoding: Annotated[str, Option(help="The input's encoding.")] = "utf-8-sig"
    language: Annotated[str, Option(help="The language, for splitting sentences.")] = "en"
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

    def __post_init__(self) -> None:
        if self.output == Path("-"):
            self.output = None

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
        )


@dataclass
class RuntimeOptions:
    precision: Annotated[Precision | None, Option(help="[default: the model's, or int8]")] = None
    device: Annotated[str, Option(help="cpu, cuda, cuda:N or mps.")] = "cpu"
    threads: Annotated[int | None, Option(help="CPU cores to use. [default: all]")] = None
    window: Annotated[int | None, Option(help="Pieces in a window.")] = None

    @property
    def runtime(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(RuntimeOptions)}


@dataclass
class ModelOptions(RuntimeOptions):
    model: Annotated[
        str | None,
        Option("--model", "-m", help=f"A hub name or folder. [default: {DEFAULT_MODEL}]"),
    ] = None
    method: Annotated[
        Literal["auto", "single", "first", "cmv", "cmv-sum", "position", "packed"],
        Option(help="How sentences are put in windows. auto follows the model's settings."),
    ] = "auto"
    votes: Annotated[int | None, Option(help="Passes of --method packed. [default: 3]")] = None
    position: Annotated[
        int | None, Option(help="The piece at which --method position starts a sentence.")
    ] = None
    wrap: Annotated[
        Wrap | None, Option(help="What a window wraps round in. [default: document]")
    ] = None
    vote_weights: Annotated[VoteWeights | None, Option(help="[default: uniform]")] = None
    decode: Annotated[
        Decode | None, Option(help="viterbi keeps to legal tag sequences. [default: viterbi]")
    ] = None
    mention_vote: Annotated[
        float | None, Option(help="The weight of a name's other mentions; 0 is off.")
    ] = None

    def arguments(self, segmenter: Segmenter) -> dict[str, Any]:
        return asdict(self) | asdict(segmenter) | {"model": self.model or DEFAULT_MODEL}

    def tagger(self, segmenter: Segmenter) -> "Tagger":
        from widener.tagger import Tagger

        return Tagger(**self.arguments(segmenter))
