"""CoNLL-U, with the entity tag as a feature in the MISC column."""

from collections.abc import Iterator

from widener.errors import quote
from widener.files.findings import Facts, Item
from widener.files.source import Source
from widener.formats.columns.column_roles import INDEX, TAG, Roles
from widener.formats.columns.conll import NEW_DOCUMENT
from widener.formats.columns.word_rows import NewDocument, Row, gather
from widener.tags import span_tags, split_tag

_WIDTH = 10
_KEYS = ("ner", "ne", "name", "namedentity", "entity", "")  # the last: a tag with no key


def _head_rows(source: Source) -> list[list[str]]:
    return [line.rstrip().split("\t") for line in source.head if line.strip() and line[0] != "#"]


def looks_like_conllu(source: Source) -> bool:
    rows = _head_rows(source)
    fitting = [row for row in rows if len(row) == _WIDTH and INDEX.fullmatch(row[0])]
    # Tags in a column of their own make it an ordinary column file.
    tagged = any(len(cell) > 1 and TAG.fullmatch(cell) for row in fitting for cell in row[3:9])
    return 2 * len(fitting) > len(rows) and not tagged


def _features(misc: str) -> dict[str, str]:
    return {
        key: value for key, _, value in (item.rpartition("=") for item in misc.strip().split("|"))
    }


def read_conllu(source: Source) -> Iterator[Item]:
    keys = dict.fromkeys(
        key
        for row in _head_rows(source)
        for key, value in _features(row[-1]).items()
        if TAG.fullmatch(value)
    )
    asked = source.options.tag_column
    key = str(asked) if asked and not str(asked).lstrip("-").isdigit() else None
    key = key or next((key for key in keys if key.lower() in _KEYS), next(iter(keys), None))
    yield Facts({"tag_feature": key})
    yield from gather(
        source, _rows(source, key), Roles(2, 0, None if key is None else 1, False, False)
    )


def _rows(source: Source, key: str | None) -> Iterator[Row]:
    shared: list[str] = []  # the tags that a range row gives its words
    for number, line in source.lines():
        cells = line.rstrip().split("\t")
        if opening := NEW_DOCUMENT.match(line):
            yield number, NewDocument(opening[1])
        elif not line.strip():
            yield number, []
        elif line[0] == "#":
            continue
        elif len(cells) != _WIDTH or not INDEX.fullmatch(cells[0]):
            raise source.error(
                number,
                f"{quote(line.strip())} is not a number and nine columns after tabs. Correct it.",
            )
        elif "." not in cells[0]:  # an empty node is no word of the text
            features = _features(cells[-1])
            if key is None and (
                late := [k for k, v in features.items() if k.lower() in _KEYS and TAG.fullmatch(v)]
            ):
                raise source.error(
                    number, f"tags begin only here. Name their feature: --tag-column {late[0]}"
                )
            tag = features.get(key) if key is not None else None
            tag = None if tag == "_" else tag
            if "-" in cells[0]:
                first, last = map(int, cells[0].split("-"))
                shared = _spread(tag, min(last - first + 1, 100)) if tag and last > first else []
            else:
                inherited = shared.pop(0) if shared else "O"
                yield number, [cells[1].strip(), tag or inherited]


def _spread(tag: str, n_words: int) -> list[str]:
    role, label = split_tag(tag)
    if role == "O":
        return []
    tags = span_tags([(0, n_words, label)], n_words, "bioes" if role in "ES" else "iob2")
    return tags if role in "BS" else [f"I-{label}", *tags[1:]]
