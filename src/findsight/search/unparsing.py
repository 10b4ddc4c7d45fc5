"""From a query to the JSON form of `parts`, with a copy of each picture that it holds."""

import base64
import dataclasses
from collections.abc import Mapping
from typing import Any

from PIL import Image

from findsight.catalogue.view import View
from findsight.media.drawings import lines_of, patches_of
from findsight.media.pictures import png_of
from findsight.search.preview import Preview
from findsight.search.probes import in_library
from findsight.search.query import Colour, Combination, Example, Paint, Query, Sketch, Text, Then

_SMALL_FILE = 200_000  # bytes, up to which a drawing is kept as it came


def part_of(view: View, query: Query) -> dict[str, Any]:
    """Only the settings that differ from the defaults are named."""
    if isinstance(query, Combination):
        parts = [part_of(view, part) | {"weight": weight} for weight, part in query.parts]
        return {"type": query.operator, "parts": parts}
    assert dataclasses.is_dataclass(query)
    settings = {
        field.name: value
        for field in dataclasses.fields(query)
        if field.kw_only and not _is_default(value := getattr(query, field.name), field.default)
    }
    return {"type": query.kind} | settings | _content(view, query)


def _is_default(value: Any, default: Any) -> bool:
    return type(value) is type(default) and value == default


def _content(view: View, query: Query) -> dict[str, Any]:
    match query:
        case Text():
            return {"text": query.text}
        case Then(first, second, within):
            return {
                "first": part_of(view, first),
                "second": part_of(view, second),
                "within": within,
            }
        case Example():
            source = in_library(view, query.source)
            if isinstance(source, int):
                return {"type": "item", "id": source}
            return {"type": "picture", "preview": _base64(Preview.of(source).jpeg)}
        case Sketch() if query.canvas is not None:
            return {"strokes": query.source}
        case Sketch() | Paint():
            drawing = query.source
            if not (isinstance(drawing, bytes) and len(drawing) <= _SMALL_FILE):
                pixels = (lines_of if isinstance(query, Sketch) else patches_of)(drawing)
                drawing = png_of(Image.fromarray(pixels))
            return {"image": _base64(drawing)}
        case Colour(palette=Mapping() as shares):
            return {"palette": {_tint(colour): share for colour, share in shares.items()}}
        case Colour():
            return {"palette": _tint(query.palette)}
    raise TypeError(f"a {query.kind} query has no JSON form")


def _tint(colour: object) -> str:
    return f"rgb({','.join(map(str, colour))})" if isinstance(colour, tuple) else str(colour)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
