"""A message names an option by its flag. Outside the command, it is read with the keyword."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

# The flags that are not their keyword with hyphens.
_KEYWORDS = {
    "-o": "output",
    "-m": "model",
    "--from": "format",
    "--to": "format",
    "--column": "columns",
    "--map": "label_map",
    "--regex": "expressions",
    "--task regress": "regress=True",
    "--resume": "resume=True",
    "--overwrite": "overwrite=True",
}
_WITH_A_CHOICE = "from|to|lines|method|wrap|precision|mixed-precision|device"
_FLAG = re.compile(
    r"""(?P<quoted>`[^`]*`|(?<!\w)'[^']*'|(?<!\w)"[^"]*")"""  # a command, or a user's own text
    r"|(?<![^\s(])(?:"
    rf"(?P<chooser>--(?:{_WITH_A_CHOICE})) (?!(?:is|and|or)\b)(?P<choice>\w+(?:[-:]\w+)*)"
    r"|--task regress|--[a-z][a-z-]*[a-z]|-[om]"
    r")(?![\w/-]|\.\w)"
)
_in_command = False


@contextmanager
def in_command() -> Iterator[None]:
    """Messages keep their flags, in every thread."""
    global _in_command
    before, _in_command = _in_command, True
    try:
        yield
    finally:
        _in_command = before


def worded(message: str) -> str:
    return message if _in_command else with_keywords(message)


def with_keywords(message: str) -> str:
    def keyword(match: re.Match[str]) -> str:
        if match["quoted"]:
            return match[0]
        flag = match["chooser"] or match[0]
        name = _KEYWORDS.get(flag) or flag.removeprefix("--").replace("-", "_")
        if name.startswith("no_"):
            return f"{name.removeprefix('no_')}=False"
        if match["choice"]:
            return f"{name}={match['choice']!r}"
        is_word = name.isalpha() and message.endswith("with ", 0, match.start())
        return f"`{name}`" if is_word else name  # or "with encoding" would read as prose

    return _FLAG.sub(keyword, message)
