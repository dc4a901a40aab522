"""How a model is read and run. An annotated field is a keyword, and a flag with that help."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal, get_args

from widener.errors import UsageError, check_at_least, check_choice

Method = Literal["single", "first", "cmv", "cmv-sum", "position", "packed"]
Wrap = Literal["document", "corpus"]
VoteWeights = Literal["uniform", "centre"]
Decode = Literal["viterbi", "argmax"]
Precision = Literal["int8", "fp32"]

DEFAULT_MODEL = "english"
MASKING_MODEL = "english-detailed"  # the default of `redact`, of a case and of the review page
MULTILINGUAL_MODEL = "multilingual"  # the default for any language but English
DEFAULT_ANSWER_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
MIN_WINDOW = 4  # an opening token, two pieces and a separator


@dataclass(frozen=True)
class Reading:
    """A method with all that it needs, as a model's settings record it."""

    method: Method = "single"
    window: int = 512
    votes: int = 3
    position: int = 1
    wrap: Wrap = "document"
    vote_weights: VoteWeights = "uniform"
    decode: Decode = "viterbi"
    mention_vote: float = 0.0

    def __post_init__(self) -> None:
        check_choice("--method", self.method, get_args(Method))
        check_choice("--wrap", self.wrap, get_args(Wrap))
        check_choice("--vote-weights", self.vote_weights, get_args(VoteWeights))
        check_choice("--decode", self.decode, get_args(Decode))
        check_at_least("--window", self.window, MIN_WINDOW)
        check_at_least("--votes", self.votes, 1)
        check_at_least("--position", self.position, 1)
        if self.position >= self.window:
            raise UsageError(f"--position {self.position} lies outside a window of {self.window}.")
        if not 0 <= self.mention_vote <= 1:
            raise UsageError(f"--mention-vote is {self.mention_vote}; give a weight from 0 to 1.")


@dataclass(kw_only=True)
class RuntimeOptions:
    """What a user may ask of a model of any task. None leaves it to the model."""

    precision: Annotated[
        Precision | None, "int8 is the faster. [default: the model's, or int8]"
    ] = None
    device: Annotated[str, "cpu, cuda, cuda:N or mps."] = "cpu"
    threads: Annotated[int | None, "CPU cores to use. [default: all]"] = None
    window: Annotated[int | None, "Pieces in a window."] = None

    @property
    def runtime(self) -> dict[str, Any]:
        return values(self, RuntimeOptions)


@dataclass(kw_only=True)
class ReadingOptions(RuntimeOptions):
    """A user's changes to a tagging model's own `Reading`."""

    method: Annotated[
        Literal["auto", Method],
        "How sentences are put in windows. auto follows the model's settings.",
    ] = "auto"
    votes: Annotated[int | None, "Passes of --method packed. [default: the model's]"] = None
    position: Annotated[int | None, "The piece at which --method position starts a sentence."] = (
        None
    )
    wrap: Annotated[Wrap | None, "What a window wraps round in. [default: document]"] = None
    vote_weights: Annotated[
        VoteWeights | None, "centre favours a window's middle. [default: uniform]"
    ] = None
    decode: Annotated[Decode | None, "viterbi keeps to legal tag sequences. [default: viterbi]"] = (
        None
    )
    mention_vote: Annotated[float | None, "The weight of a name's other mentions; 0 is off."] = None

    def change(self, reading: Reading) -> Reading:
        asked = {name: getattr(self, name, None) for name in values(reading, Reading)}
        reading = replace(reading, **{k: v for k, v in asked.items() if v not in (None, "auto")})
        for option, method in (("votes", "packed"), ("position", "position")):
            if asked[option] is not None and reading.method != method:
                raise UsageError(
                    f"--{option} goes with --method {method}, and the method is {reading.method}."
                )
        return reading


def values(record: object, kind: type) -> dict[str, Any]:
    """The fields that a record has as a `kind`, one of its dataclasses."""
    return {field.name: getattr(record, field.name) for field in fields(kind)}


def keep_documents_apart(wrap: str | None, where: str) -> None:
    if wrap == "corpus":
        raise UsageError(f"--wrap corpus lets documents see each other, so {where} cannot use it.")
