"""Texts in, and records or their HTML out."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Response
from pydantic import BaseModel, ConfigDict, Field

from widener.document import Document, Entity
from widener.files.json_values import to_json
from widener.formats.records.jsonl import to_record
from widener.formats.records.record import carrying
from widener.reports import page
from widener.reports.highlight import Palette
from widener.server.guard import Guard
from widener.server.work import Checkpoint, reply, work_router
from widener.tagger import Tagger

_RECORD_BYTES = 50  # of an empty text's record
_REPEATED_BYTES = 10_000_000  # that a reply may repeat, unless --max-bytes is higher


class Text(BaseModel):
    """Other fields come back under `meta`."""

    model_config = ConfigDict(extra="allow")
    text: str


class Texts(BaseModel):
    """Other fields come back under each text's `meta`."""

    model_config = ConfigDict(extra="allow")
    text: Annotated[list[str], Field(fail_fast=True)]


TagBody = Annotated[Text | Texts | Annotated[list[Text | str], Field(fail_fast=True)], Body()]


class Record(BaseModel):
    format: int
    id: str | int = Field(description="The field `id`, if it is a string or a whole number.")
    text: str
    entities: list[Entity] = Field(description="Offsets count code points; the end is exclusive.")
    nested: list[Entity] = []
    meta: dict[str, Any] = {}


def routes(tagger: Tagger, guard: Guard) -> APIRouter:
    router = work_router(guard, guard.max_bytes)
    limit = max(guard.max_bytes, _REPEATED_BYTES)

    @router.post("/v1/tag", response_model=Record | list[Record])
    def tag(body: TagBody, checkpoint: Checkpoint) -> Response:
        """The record that `widener tag` writes, or a list of them for a list."""
        tagged = tagger.tag_many(_documents(body, limit), progress=checkpoint)
        records = [to_record(document) for document in tagged]
        return reply(records[0] if isinstance(body, Text) else records)

    @router.post("/render", include_in_schema=False)
    def render(body: TagBody, checkpoint: Checkpoint) -> Response:
        texts, palette = [document.text for document in _documents(body, limit)], Palette()
        tagged = tagger.tag_many(texts, progress=checkpoint)
        return reply({"html": "".join(page.article(document, palette) for document in tagged)})

    return router


def _documents(body: TagBody, limit: int) -> list[Document]:
    shared = (body.model_extra or {}) if isinstance(body, Texts) else {}
    items = [body] if isinstance(body, Text) else body.text if isinstance(body, Texts) else body
    if len(items) * (_RECORD_BYTES + len(to_json(shared).encode())) > limit:
        raise HTTPException(
            413,
            f"Each of the {len(items):,} results would repeat a record's keys and the request's "
            f"other fields: over {limit:,} bytes in all. Send fewer texts, or fewer fields.",
        )
    return [
        carrying(Document(item), dict(shared), f"request#{number}")
        if isinstance(item, str)
        else carrying(Document(item.text), dict(item.model_extra or {}), f"request#{number}")
        for number, item in enumerate(items, 1)
    ]
