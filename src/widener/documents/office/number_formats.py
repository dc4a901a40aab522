"""Whole numbers as Excel shows them, which is often as a phone number or with leading zeros."""

import operator
import re

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|.', re.S)
_CONDITION = re.compile(r"\[([<>]=?|=)(\d+)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_DIGITS = ("0", "#", "?")


def shown(number: int, number_format: str) -> str:
    """A format that would hide or scale any digit is passed over, since the file still has it."""
    tokens = _section(number, number_format)
    tokens, decimals = _parted(tokens)
    places = [i for i, token in enumerate(tokens) if token in _DIGITS]
    if number < 0 or not places or {"%", "E", "/", "@"} & {*tokens, *decimals}:
        return str(number)
    parts, digits = [_literal(token) for token in tokens], str(number)
    if "," in tokens[places[0] : places[-1]]:
        parts[places[0] : places[-1] + 1] = [f"{number:,}"]
    else:
        for i in reversed(places):
            n = len(digits) if i == places[0] else 1  # the first place takes all that are left
            parts[i], digits = digits[-n:] or "0" * (tokens[i] == "0"), digits[:-n]
    return "".join([*parts, *map(_literal, decimals)]).strip()


def _section(number: int, number_format: str) -> list[str]:
    """The first part whose condition, if it has one, the number meets."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    for section in sections:
        conditions = filter(None, map(_CONDITION.fullmatch, section))
        if all(_TESTS[one[1]](number, int(one[2])) for one in conditions):
            return section
    return []


def _parted(tokens: list[str]) -> tuple[list[str], list[str]]:
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point:]


def _literal(token: str) -> str:
    if token[0] == "[":  # a colour, a condition, or a currency such as [$€-407]
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return "" if token[0] in "_*#?," else token[1:] if token[0] == "\\" else token.strip('"')
