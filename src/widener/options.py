"""How a model is read: the method and its options."""

from dataclasses import dataclass
from typing import Literal, get_args

from widener.errors import UsageError, check_at_least, check_choice

Method = Literal["single", "first", "cmv", "cmv-sum", "position", "packed"]
Wrap = Literal["document", "corpus"]
VoteWeights = Literal["uniform", "centre"]
Decode = Literal["viterbi", "argmax"]
Precision = Literal["int8", "fp32"]

DEFAULT_MODEL = "dslim/bert-base-NER"
DEFAULT_ANSWER_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
MIN_WINDOW = 4  # an opening token, two pieces and a separator


@dataclass(frozen=True)
class Reading:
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


def keep_documents_apart(wrap: str | None, where: str) -> None:
    if wrap == "corpus":
        raise UsageError(f"--wrap corpus lets documents see each other, so {where} cannot use it.")
