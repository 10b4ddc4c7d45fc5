"""Results as JSON, the same for the command and for HTTP."""

import base64
import dataclasses
import json
from datetime import datetime
from pathlib import PurePath
from typing import Any

from findsight.core.items import FacetCount, Hit, Hits, Weights


@dataclasses.dataclass(frozen=True)
class SearchResult:
    """The shape that `Hits` has in JSON."""

    hits: list[Hit]
    total: int
    facets: dict[str, list[FacetCount]]
    suggestion: str | None
    notice: str | None
    weights: Weights


def to_json(result: Any, *, indent: int | None = None) -> str:
    """In ASCII, so that a file name that is not UTF-8 survives as escaped surrogates."""
    return json.dumps(_plain(result), indent=indent)


def _plain(value: Any) -> Any:
    match value:
        case str() | int() | float() | None:
            return value
        case Hits():
            return _plain(
                SearchResult(
                    list(value),
                    value.total,
                    value.facets,
                    value.suggestion,
                    value.notice,
                    value.weights,
                )
            )
        case bytes():
            return base64.b64encode(value).decode()
        case datetime():
            return value.isoformat()
        case PurePath():
            return str(value)
        case dict():
            return {name: _plain(part) for name, part in value.items()}
        case list() | tuple():
            return [_plain(part) for part in value]
    return _plain(vars(value))
