"""A whole search as one value, which can be kept as JSON."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from findsight.catalogue.filter_syntax import narrowed
from findsight.catalogue.view import View
from findsight.search.engine import Engine
from findsight.search.found import Found
from findsight.search.fusion import GOOD_SCORE
from findsight.search.options import SearchOptions
from findsight.search.query import Query, query_of

PAGING = ("k", "offset", "facets")


@dataclass(frozen=True)
class Request:
    """The arguments of `Library.search`, but only those that were given."""

    query: str | Query | None
    options: Mapping[str, Any]

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Request:
        from findsight.search.parts import query_from

        options = dict(saved)
        if "targets" in options:
            options["targets"] = {int(id): score for id, score in options["targets"].items()}
        part = options.pop("query", None)
        return cls(part and query_from(part), options)

    def as_json(self, view: View) -> dict[str, Any]:
        from findsight.search.unparsing import part_of

        options = self.search_options()
        given = vars(options) | {"targets": {int(id): to for id, to in options.targets.items()}}
        usual = _plain(vars(SearchOptions()))
        saved = {n: value for n, value in _plain(given).items() if value not in (usual[n], "")}
        if query := query_of(self.query) if isinstance(self.query, str) else self.query:
            saved["query"] = part_of(view, query)
        return _plain({name: value for name, value in saved.items() if name not in PAGING})

    def changed(self, where: str | None = None, **options: Any) -> Request:
        """Narrowed by `where`, and with other options replaced."""
        both = narrowed(self.options.get("where"), where)
        return Request(self.query, {**self.options, **options, "where": both})

    def search_options(self) -> SearchOptions:
        return SearchOptions.given(
            **{n: value for n, value in self.options.items() if value is not None}
        )

    def find(self, engine: Engine, view: View) -> Found:
        """The `k` best, or without `k` all the good matches."""
        options, whole = self.search_options(), self.options.get("k") is None
        if whole and options.min_score is None:
            options = dataclasses.replace(options, min_score=GOOD_SCORE)
        return engine.find(view, self.query, options, whole=whole)


def _plain(values: Mapping[str, Any]) -> dict[str, Any]:
    """Python also takes NumPy's arrays and numbers, and any mapping or sequence. JSON does not."""

    def converted(value: Any) -> Any:
        if hasattr(value, "tolist"):
            return value.tolist()
        return dict(value) if isinstance(value, Mapping) else list(value)

    plain: dict[str, Any] = json.loads(json.dumps(values, default=converted))
    return plain
