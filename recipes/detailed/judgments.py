"""TAB's judgments in our labels. A span that its type and its form leave open keeps TAB's type."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import regex
from faker.providers.address.en import Provider as Places

from benchmarks.common import CORPORA
from widener import Document, Entity
from widener.align import without_overlaps

_COUNTRIES = {*Places.countries, "United States", "USA", "UK", "Great Britain", "Russia", "Iraq"}
_COUNTRIES |= {"England", "Scotland", "Wales", "Northern Ireland", "Syria", "Czechoslovakia"}
_STATE = re.compile(
    r"(?:Federal )?(?:Republic|Kingdom) of \w+|United Kingdom(?: of .*)?|\w+ Confederation"
)
_BODY = re.compile(
    r"Court|Tribunal|Ministry|Commission|Government|Parliament|Council of|House of|Office"
    r"|Department|Board|Authority|Agency|Assembly|United Nations|European"
)
_NATIONAL = re.compile(
    r"\w+(?:ish|ian|man|iss|ench|utch|pean)|Cassation|Lords|Crown|Assize|Commonwealth|Europe"
    r"|Supreme|Federal|Nations|Kingdom|United|Ministry|Chamber|Royal|Parliament"
)
_TITLE = re.compile(r"(?:(?:Mrs?|Ms|Miss|Dr|Sir|Judge|Justice|Lord|Prof(?:essor)?)\b\.?\s*)+")
_AGE = re.compile(r"years?[ -]old|of age|\bage[d ]")
_BORN = re.compile(r"\bborn (?:[io]n )?$")
_CURRENCY = re.compile(
    r"[£$€]|\b[A-Z]{2,3}\b|(?i:euro|lira|zlot|kron|franc|pound|mark|schilling|dollar|guilder)"
)
_LAW = regex.compile(
    r"(?:(?:Articles?|[Ss]ections?|Rule|Protocol No\.|Law [Nn]o\.)\s\d+"
    r"(?:\s?(?:§+|,|and)\s?\d{1,3}\b|\s?\(\w{1,3}\))*"
    r"(?:\sof\s(?:the\s)?)?)*"
    r"(?:(?:\p{Lu}\p{L}+\s)*(?:Act|Code|Convention|Constitution)\b(?:\s\d{4})?"
    r"(?:\s(?:of|on|for the|and)(?:\s\p{Lu}\p{L}+)+)*)?"
)


def judgments(split: str) -> Iterator[Document]:
    """The first annotator's spans, each to be masked or not as most annotators have it."""
    records = json.loads((CORPORA / f"tab/{split}.json").read_text("utf-8"))
    ordinary = {word for one in records for word in re.findall(r"\b[a-z]+\b", one["text"])}
    for record in records:
        text = record["text"]
        readings = [one["entity_mentions"] for one in record["annotations"].values()]
        votes: Counter[int] = Counter()
        for mention in (mention for reading in readings for mention in reading):
            votes[mention["start_offset"]] += -1 if mention["identifier_type"] == "NO_MASK" else 1
        entities = []
        for mention in readings[0]:
            start, end = mention["start_offset"], mention["end_offset"]
            span = Entity(start, end, mention["entity_type"], text[start:end])
            entities += _ours(span, text, votes[start] >= 0, ordinary)
        laws = (one for one in _LAW.finditer(text) if " " in one[0].strip())
        taken = {at for one in entities for at in range(one.start, one.end)}
        entities += [
            Entity(one.start(), one.start() + len(said), "LAW", said)
            for one in laws
            for said in [re.sub(r"\sof\s(?:the\s)?$", "", one[0])]
            if taken.isdisjoint(range(*one.span()))
        ]
        yield Document(text, record["doc_id"], tuple(without_overlaps(entities)))


def _ours(span: Entity, text: str, masked: bool, ordinary: set[str]) -> Iterator[Entity]:
    start, said = span.start, re.sub(r"['\u2019]s?$", "", span.text)
    if span.label == "PERSON" and (title := _TITLE.match(said)):
        start, said = start + title.end(), said[title.end() :]
    if said:
        span = replace(span, start=start, end=start + len(said), text=said)
        yield replace(span, label=_label(span, text[max(start - 120, 0) : start], masked, ordinary))


def _label(span: Entity, before: str, masked: bool, ordinary: set[str]) -> str:
    said = span.text
    if said in _COUNTRIES or _STATE.fullmatch(said):
        return "COUNTRY"
    if _AGE.search(said):
        return "AGE"
    match span.label:
        case "PERSON":
            return "PER"
        case "CODE":
            return "ID" if masked else "?"
        case "DATETIME" if _BORN.search(before):
            return "BIRTH"
        case "DATETIME" if re.search(r"\b(?:born|birth|aged?)\b[^.]*$", before):
            return "DATETIME"
        case "DATETIME":
            return "DATE" if masked or re.search(r"\d{4}|\d [A-Z]", said) else "?"
        case "QUANTITY":
            return "MONEY" if _CURRENCY.search(said) else "MISC" if masked else "?"
        case "LOC":
            return "STREET" if re.search(r"\d|Street|Road", said) else "LOC"
        case "ORG":
            names = regex.findall(r"\p{Lu}\p{L}+", said.partition("(")[0])
            placeless = all(one.lower() in ordinary or _NATIONAL.fullmatch(one) for one in names)
            if placeless and _BODY.search(said):
                return "AUTHORITY"
            return "ORG" if masked or (not placeless and " " in said) else "BODY"
        case "MISC" if re.search(r"\b(?:Act|Code|Article|Law)\b| v\. ", said):
            return "LAW"
        case "MISC":
            return "DETAIL" if masked else "?"
    return "DEM" if masked or re.fullmatch(r"[A-Z]\w+(?: national)?", said) else "?"
