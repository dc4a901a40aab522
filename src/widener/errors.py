"""What widener raises and warns with. Each message is one line that a person can act on."""

import importlib.util
import re
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from widener.flags import worded

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class _Message(Exception):
    def __str__(self) -> str:
        return worded(super().__str__())


class WidenerError(_Message):
    """Bad input, a model that cannot be used, or a run that failed."""


class InputError(WidenerError):
    """A file or document that cannot be read as it stands."""

    record: object = None  # the record at fault, as it was read, if that is known

    def about(self, record: object) -> "InputError":
        self.record = record
        return self


class ModelError(WidenerError):
    """A model that cannot be found or run."""


class UsageError(WidenerError, ValueError):
    """Options that are out of range or do not go together."""


class WidenerWarning(_Message, UserWarning):
    """Something worth knowing that did not stop the work."""


class UnreadWarning(WidenerWarning):
    """A file or attachment that could not be read, where the others were. Commands exit with 1."""


_collected: ContextVar[list[WidenerWarning] | None] = ContextVar("warnings", default=None)


def warn(message: str, category: type[WidenerWarning] = WidenerWarning) -> None:
    if (messages := _collected.get()) is None:
        warnings.warn(message, category, stacklevel=3)
    else:
        messages.append(category(message))


def warn_unread(message: str) -> None:
    warn(message, UnreadWarning)


@contextmanager
def collecting_warnings() -> Iterator[list[WidenerWarning]]:
    """This thread's warnings, in place of showing them. `catch_warnings` takes every thread's."""
    messages: list[WidenerWarning] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def require(module: str, extra: str, purpose: str) -> None:
    """Stop with the install command unless an optional dependency is there."""
    if importlib.util.find_spec(module) is None:
        raise WidenerError(f"{purpose} {install_advice(extra)}")


def install_advice(extra: str) -> str:
    # pip adds the extra to the widener that is installed, wherever that came from.
    return f'needs the [{extra}] extra. Run: `{sys.executable} -m pip install "widener[{extra}]"`'


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option} is {value!r}; choose from {', '.join(choices)}.")


def check_at_least(option: str, value: int | None, least: int) -> None:
    if value is not None and (not isinstance(value, int) or value < least):
        raise UsageError(f"{option} is {value!r}; give a whole number of {least} or more.")


def first_line(error: BaseException) -> str:
    """The gist of another library's error, to quote in one of ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")


def quote(value: object, limit: int = 60) -> str:
    """A user's value, short and escaped, for a message."""
    shown = repr(value)
    return shown if len(shown) <= limit else shown[:limit] + "…"


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def printable(text: str) -> str:
    """Characters that would steer a terminal or reorder a line, spelt out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], re.sub("\r\n?|\f", "\n", text))
