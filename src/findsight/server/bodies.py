"""Requests and replies that only HTTP has. All other shapes are the library's own."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from findsight.core.fields import Value
from findsight.core.reports import Status
from findsight.search.options import SearchOptions
from findsight.search.query import MAX_LEAVES, Example, Preview, Query, Text
from findsight.server.uploads import Uploads


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Part(_Body):
    weight: float = Field(1, description="Its weight in a sum; below 0 it is unwanted")

    def to_query(self, uploads: Uploads) -> Query:
        query = self._unweighted(uploads)
        return query if self.weight == 1 else self.weight * query

    def _unweighted(self, uploads: Uploads) -> Query:
        raise NotImplementedError


class TextPart(_Part):
    type: Literal["text"]
    text: str

    def _unweighted(self, uploads: Uploads) -> Query:
        return Text(self.text)


class ItemPart(_Part):
    """An item of the library as the example."""

    type: Literal["item"]
    id: int

    def _unweighted(self, uploads: Uploads) -> Query:
        return Example(self.id)


class UploadPart(_Part):
    """A picture sent to /api/uploads as the example."""

    type: Literal["upload"]
    id: str

    def _unweighted(self, uploads: Uploads) -> Query:
        return Example(Preview(uploads.get(self.id)))


class GroupPart(_Part):
    """Python's `+`, `&` and `|`."""

    type: Literal["sum", "all", "any"]
    parts: list[Part] = Field(min_length=1, max_length=MAX_LEAVES)

    def _unweighted(self, uploads: Uploads) -> Query:
        join = {"sum": operator.add, "all": operator.and_, "any": operator.or_}[self.type]
        return reduce(join, (part.to_query(uploads) for part in self.parts))


Part = Annotated[TextPart | ItemPart | UploadPart | GroupPart, Field(discriminator="type")]


@dataclass(frozen=True, kw_only=True)
class SearchBody(SearchOptions):
    __pydantic_config__ = ConfigDict(extra="forbid")

    query: Part | str | None = None


class AddBody(_Body):
    paths: list[str] = Field([], description="On the server; none means all that were added")
    exclude: list[str] = []
    unexclude: list[str] = []
    wait: bool = Field(True, description="If false, reply at once and index in the background")


class RemoveBody(_Body):
    paths: list[str] = Field(min_length=1)


class EditBody(_Body):
    fields: dict[str, Value | list[Value] | None]


class IndexingBody(_Body):
    paused: bool


@dataclass(frozen=True)
class ServerStatus(Status):
    busy: bool  # indexing is running or due
    paused: bool


@dataclass(frozen=True)
class Upload:
    id: str


@dataclass(frozen=True)
class Problem:
    error: str
    position: int | None = None  # of a fault in a filter, counted from 0
