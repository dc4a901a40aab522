"""Data frames to texts, and entities to a data frame. pandas is the caller's, not a dependency."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

from widener.document import Document
from widener.errors import InputError, UsageError, WidenerError, quote

_COLUMNS = {
    "start": "int64",
    "end": "int64",
    "label": "string",
    "text": "string",
    "score": "float64",
    "found_by": "string",
}


def check_texts(texts: Any) -> None:
    """Refuse a table, which iterates over its columns, and a Series with a row that is no text."""
    if hasattr(texts, "columns"):
        raise UsageError(
            'tag_many takes texts, not a table. Give it a column, as frame["text"], '
            'or use tag_frame(frame, "text").'
        )
    if not hasattr(texts, "isna"):
        return
    for row, text, missing in zip(getattr(texts, "index", texts), texts, texts.isna(), strict=True):
        if missing:
            raise InputError(
                f'row {quote(row)}: the text is missing. Use .dropna() or .fillna("") first.'
            )
        if not isinstance(text, str | Document):
            raise InputError(f"row {quote(row)}: {quote(text)} is no text. Use .astype(str) first.")


def text_column(texts: Any, name: str) -> Any:
    """A Series of the texts: a frame's column, or any others, by their ids or their places."""
    if find_spec("pandas") is None:
        raise WidenerError("tag_frame needs pandas. Run: pip install pandas")
    import pandas

    if isinstance(texts, pandas.Series):
        return texts
    if isinstance(texts, pandas.DataFrame):
        if list(texts.columns).count(name) != 1:
            raise UsageError(
                f"The frame needs one column {quote(name)}, and has {quote(list(texts.columns))}. "
                "Name the texts' column: tag_frame(frame, 'body')."
            )
        return texts[name]
    check_texts(texts)
    listed = [texts] if isinstance(texts, str | Document) else list(texts)
    ids = [getattr(one, "id", None) for one in listed]
    return pandas.Series(listed, None if None in ids else ids, object)


def entity_frame(column: Any, tagged: Iterable[Document]) -> Any:
    import pandas

    found = [(i, entity) for i, one in enumerate(tagged) for entity in one.entities or ()]
    rows = [[getattr(entity, name) for name in _COLUMNS] for _, entity in found]
    index = column.index.take([i for i, _ in found])
    return (
        pandas.DataFrame(rows, index, list(_COLUMNS)).astype(_COLUMNS).fillna({"found_by": "model"})
    )
