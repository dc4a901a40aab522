"""Masked CSS: keywords and numbers stay, names of the author's choosing are replaced or tagged."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

import tinycss2
from tinycss2.color3 import parse_color
from tinycss2.serializer import serialize_string_value

from widener.documents.edits import Edits
from widener.documents.vocabulary import is_font, is_own

_GROUPS = ("media", "supports", "page")  # the at-rules that stay
_CHOSEN = re.compile(r"font-family|animation.*|counter.*|grid-area|page|.*-name|--.*")  # properties
_BRACKETS = {"() block": "()", "[] block": "[]"}
_DEEPEST = 20


class _Named(Exception):
    """A rule or a declaration holds a name where no stand-in fits, so it goes."""


class Styles:
    def __init__(self, edits: Edits, alias: Callable[[str], str], picture: Callable[[str], str]):
        """`alias` renames a class or an id, and `picture` gives what stands for a link to one."""
        self._edits, self._alias, self._picture = edits, alias, picture

    def sheet(self, css: str) -> str:
        return self._rules(tinycss2.parse_stylesheet(css, True, True), 0).replace("</", r"<\/")

    def declarations(self, css: str) -> str:
        return self._rules(tinycss2.parse_blocks_contents(css, True, True), 0)

    def _rules(self, rules: Iterable[Any], depth: int) -> str:
        parts = []
        for rule in rules if depth < _DEEPEST else ():
            try:
                parts.append(self._rule(rule, depth))
            except _Named:
                continue
        return "".join(parts)

    def _rule(self, rule: Any, depth: int) -> str:
        if rule.type == "declaration" and not rule.lower_name.startswith("mso-"):  # Word's own
            name = self._word(rule.name, "") if rule.name[:2] == "--" else rule.lower_name
            value = self._tokens(rule.value, rule.lower_name, depth).strip()
            return f"{name}: {value}{' !important' * rule.important};"
        is_group = rule.type == "at-rule" and rule.lower_at_keyword in _GROUPS and rule.content
        if not (is_group or rule.type == "qualified-rule"):
            return ""
        head = f"@{rule.lower_at_keyword}" if is_group else ""
        inner = self._rules(tinycss2.parse_blocks_contents(rule.content, True, True), depth + 1)
        return f"{head}{self._tokens(rule.prelude, '', depth)}{{{inner}}}\n" if inner else ""

    def _tokens(self, tokens: list[Any], property: str, depth: int) -> str:
        """`property` is empty in a selector."""
        if depth > _DEEPEST:
            raise _Named
        parts: list[str] = []
        for is_words, run in groupby(tokens, lambda one: one.type in ("ident", "whitespace")):
            if is_words:
                words = tinycss2.serialize(run)
                if not property and parts[-1:] == ["."]:
                    name, space, words = re.split(r"(\s|$)", words, maxsplit=1)
                    parts.append(self._alias(name.replace("\\", "")) + space)
                parts.append(self._word(words, property))
            else:
                parts += self._others(run, property, depth)
        return "".join(parts)

    def _word(self, words: str, property: str) -> str:
        if (bare := words.strip()).startswith("--"):
            return words.replace(bare, f"--{self._alias(bare)}")
        is_keyword = (bare.islower() or bare.isupper()) and not _CHOSEN.fullmatch(property)
        if is_keyword or is_font(bare) or is_own(bare) or parse_color(bare):
            return words
        if self._edits.mask(bare) != bare:
            raise _Named
        return words

    def _others(self, tokens: Iterable[Any], property: str, depth: int) -> Iterator[str]:
        for token in tokens:
            if token.type == "url" or (token.type == "function" and token.lower_name == "url"):
                inner = [token] if token.type == "url" else token.arguments
                if not (link := self._picture("".join(getattr(one, "value", "") for one in inner))):
                    raise _Named
                yield f'url("{serialize_string_value(link)}")'
            elif token.type == "string":
                text = token.value if is_font(token.value) else self._edits.mask(token.value)
                yield f'"{serialize_string_value(text)}"'
            elif token.type == "hash" and not (property and parse_color(token)):
                yield f"#{self._alias(token.value)}"
            elif token.type == "function" and not token.lower_name.startswith(("image", "expr")):
                yield f"{token.lower_name}({self._tokens(token.arguments, property, depth + 1)})"
            elif token.type in _BRACKETS:
                inner = self._tokens(token.content, property, depth + 1)
                yield inner.join(_BRACKETS[token.type])
            elif token.type in ("literal", "number", "percentage", "dimension", "hash"):
                yield token.serialize()
            elif token.type != "comment":
                raise _Named
