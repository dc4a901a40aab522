"""The share of contracts' parties that a model finds as ORG.

python -m benchmarks.accuracy.parties [dev|test MODEL...]
"""

import json
import re
import sys
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import widener
from benchmarks.common import CORPORA, heading, row
from widener.labels import ORGANISATION, kind_of

_COMPANY = re.compile(
    r"(?i)\b(?:inc|incorporated|corp|corporation|company|co|l\.?l\.?c|ltd|limited|l\.?l?\.?p|plc"
    r"|gmbh|ag|s\.?a|s\.?p\.?a|[bn]\.?v|a/s|ab|n\.a|bank|trust|association|university|funds?"
    r"|group|holdings|technologies|aktiengesellschaft)\b"
)
_DESCRIPTION = re.compile(
    r"[\"“”(\[:]|\b(?:each|referred|herein\w*|collectively|its|an?|any|formerly|behalf)\b"
)
_OPENING = 3000  # characters that are read, which hold the parties


class Contract(NamedTuple):
    text: str
    parties: list[str]  # as CUAD lists them: names, defined terms and remarks

    @property
    def companies(self) -> list[str]:
        """The parties whose full name says that they are no person."""
        names = (" ".join(one.split()) for one in self.parties if not _DESCRIPTION.search(one))
        return [
            name
            for name in dict.fromkeys(names)
            if _COMPANY.search(name)
            and re.search(r"\w", _COMPANY.sub("", name.removeprefix("the")))
        ]

    def mentions(self, name: str) -> Iterator[re.Match[str]]:
        words = r"\s+".join(map(re.escape, name.split()))
        return re.finditer(rf"(?<!\w)(?:{words}|(?i:{words})(?<=[A-Z.]))(?!\w)", self.text)


def contracts(split: str) -> list[Contract]:
    """A fifth is for "test" and a tenth for "dev". One filer's contracts are in one split."""
    splits = ["test", "test", "dev", *["train"] * 7]
    lines = (CORPORA / "cuad/contracts.jsonl").read_text("utf-8").split("\n")
    return [
        Contract(one["text"][:_OPENING].rpartition(" ")[0], one["parties"])
        for one in map(json.loads, filter(None, lines))
        if splits[zlib.crc32(re.sub(r"\W", "", one["id"].lower())[:6].encode()) % 10] == split
    ]


def found(tagger: widener.Tagger, held_out: list[Contract]) -> Iterator[tuple[str, bool]]:
    """Each mention of a company by its full name, and whether all its words are in an ORG."""
    for contract, tagged in zip(held_out, tagger.tag_many(c.text for c in held_out), strict=True):
        inside = {
            at
            for entity in tagged.entities
            if kind_of(entity.label) == ORGANISATION
            for at in range(entity.start, entity.end)
        }
        spans = {one.span() for name in contract.companies for one in contract.mentions(name)}
        for start, end in sorted(spans):
            words = re.compile(r"\b(?!(?i:the)\b)\w+").finditer(contract.text, start, end)
            yield contract.text[start:end], all(word.start() in inside for word in words)


if __name__ == "__main__":
    split, *models = sys.argv[1:] or ["test", "english", "english-detailed"]
    heading()
    for model in models:
        hits = [hit for _, hit in found(widener.Tagger(model), contracts(split))]
        row(model, f"{sum(hits) / len(hits):.1%} of {len(hits)} mentions")
