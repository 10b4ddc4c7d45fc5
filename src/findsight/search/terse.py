"""Keeping the validation of a request as cheap as the request is small."""

from typing import Any

from pydantic import GetCoreSchemaHandler, model_validator
from pydantic_core import CoreSchema

MAX_KEYS = 200


class Terse:
    """A base for models and dataclasses, which then stop at the first wrong element.

    Pydantic would complain of each, and the million in a 4 MB request would take gigabytes.
    """

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        _fail_fast(handler.resolve_ref_schema(schema := handler(source)))
        return schema

    @model_validator(mode="before")
    @classmethod
    def _has_few_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and len(given) > MAX_KEYS:
            raise ValueError(f"an object can have at most {MAX_KEYS} keys")
        return given


def _fail_fast(schema: Any) -> None:
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "dict"):
            schema["fail_fast"] = True
        schema = list(schema.values())
    for part in schema if isinstance(schema, list | tuple) else ():
        _fail_fast(part)
