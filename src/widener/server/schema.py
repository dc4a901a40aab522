"""The shapes of /v1/tag, for its OpenAPI description."""

from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter


class Text(BaseModel):
    """Other fields come back under `meta`."""

    model_config = ConfigDict(extra="allow")
    text: str | list[str]
    id: str | int | None = None


class Entity(BaseModel):
    """Offsets count code points, and the end is exclusive."""

    start: int
    end: int
    label: str
    text: str
    score: float
    votes: int | None = None
    agreement: float | None = None


class Record(BaseModel):
    format: int
    id: str | int
    text: str
    entities: list[Entity]
    meta: dict[str, Any] | None = None


def request_body() -> dict[str, Any]:
    one = Text.model_json_schema()
    schema = {
        "anyOf": [one, {"type": "array", "items": {"anyOf": [one, TypeAdapter(str).json_schema()]}}]
    }
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}
