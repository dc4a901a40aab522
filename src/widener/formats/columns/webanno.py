"""WebAnno TSV 3, as WebAnno and INCEpTION export it. Its offsets count UTF-16 units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from widener.document import Document, Entity
from widener.errors import quote, warn
from widener.files.findings import Facts, Item, Note
from widener.files.source import Source
from widener.formats.records.spans import annotated

_UNIT = re.compile(r"\d+-\d+(?:\.\d+)?\t(\d{1,12})-(\d{1,12})\t")
_VALUE = re.compile(r"((?:[^\\|\[]++|\\.)++)(?:\[(\d+)\])?")  # of a stack, with its number
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_CONTROLS = dict(zip("tnfrb", "\t\n\f\r\b", strict=True))
_ENTITY_LAYER = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
_FIRST_FEATURE = 3  # after the unit's number, offsets and text


@dataclass(frozen=True)
class _Feature:
    column: int
    layer: str
    name: str


def looks_like_webanno(source: Source) -> bool:
    return next(filter(str.strip, source.head), "").lstrip('"').startswith("#FORMAT=WebAnno TSV 3")


def read_webanno(source: Source) -> Iterator[Item]:
    feature = _labels(source)
    text = _Text(source)
    spans: dict[object, Entity] = {}
    unlabelled: dict[object, Note] = {}
    for number, line in source.lines():
        line = _as_exported(line)
        if line.startswith("#Text="):
            text.waiting.append(_unescaped(line.removeprefix("#Text=")))
        elif unit := _UNIT.match(line):
            start, end, cells = int(unit[1]), int(unit[2]), line.split("\t")
            text.place(start, number)
            if feature and len(cells) <= feature.column:
                raise source.error(number, "a column of the header is missing. Export it again.")
            for i, value in enumerate(_VALUE.finditer(cells[feature.column] if feature else "")):
                label, key = value[1].strip(), value[2] or (number, i)
                if label == "*":
                    unlabelled[key] = Note("spans without a label left out", source.place(number))
                elif label != "_":
                    span = spans.get(key, Entity(start, end, _unescaped(label), ""))
                    spans[key] = replace(span, start=min(start, span.start), end=max(end, span.end))
        elif line.strip() and line[0] != "#":
            raise source.error(number, f"{quote(line)} is no row of WebAnno TSV. Export it again.")
    if text.waiting:
        raise source.error(None, "the last sentence has no rows: it is cut short. Export it again.")
    document = Document("".join(text.parts), source.name, source=source.name)
    yield from unlabelled.values()
    if feature and (spans or not unlabelled):
        yield Facts({"layer": feature.layer, "tag_feature": feature.name})
        document, notes = annotated(document, list(spans.values()), source.name, "utf-16-crlf")
        yield from notes
    yield replace(document, partial=bool(spans and unlabelled))


class _Text:
    """The sentences, each at its offset. What lay between them is not in the file."""

    def __init__(self, source: Source) -> None:
        self._source, self._units = source, 0
        self.parts: list[str] = []
        self.waiting: list[str] = []  # the lines of a sentence whose first row has yet to come

    def place(self, start: int, number: int) -> None:
        if not self.waiting:
            return
        sentence, gap = "\n".join(self.waiting).rstrip(" "), start - self._units
        if gap < 0:
            raise self._source.error(number, "the sentence above overlaps this. Export it again.")
        self._units = start + len(sentence.encode("utf-16-le")) // 2
        self._source.check_size(self._units, number)
        self.parts += ["\n" * gap, sentence]
        self.waiting = []


def _as_exported(line: str) -> str:
    """A line without the tabs that pad it and the quotes that a spreadsheet adds."""
    line = line.rstrip("\t\r\n")
    quoted = line.startswith('"') and line.endswith('"')
    return line[1:-1].replace('""', '"') if quoted else line


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)


def _labels(source: Source) -> _Feature | None:
    """The column of labels: the one asked for, the named entities', or a custom layer's."""
    features: list[_Feature] = []
    for line in map(_as_exported, source.head):
        if line.startswith("#T_SP="):  # span layers come first
            layer, *names = line.strip().removeprefix("#T_SP=").split("|")
            for name in names or [""]:
                features.append(_Feature(_FIRST_FEATURE + len(features), layer, name))
    if asked := source.options.tag_column:
        for one in features:
            if str(asked) in (one.name, str(one.column + 1)):
                return one
        names = [one.name for one in features]
        raise source.error(
            None, f"--tag-column is {quote(asked)}. Choose from {quote(names, 200)}."
        )
    own = [one for one in features if (one.layer, one.name) == (_ENTITY_LAYER, "value")]
    custom = [one for one in features if not one.layer.startswith("de.tudarmstadt.")]
    custom = [one for one in custom if one.name.isidentifier()]  # not a slot's role or target
    if not (found := own + custom):
        warn(f"{source.name} has no layer of entities, so it is read as unannotated.")
        return None
    if len(found) > 1:
        warn(
            f"{source.name}: labels are read from {quote(found[0].name)} in column "
            f"{found[0].column + 1}, and not from {quote([one.name for one in found[1:]])}. "
            "Choose with --tag-column."
        )
    return found[0]
