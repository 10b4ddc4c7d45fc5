"""Requests and replies that only HTTP has. All other shapes are the library's own."""

from dataclasses import dataclass

from pydantic import ConfigDict, Field

from findsight.core.accounts import Account
from findsight.core.fields import Value
from findsight.core.reports import Status
from findsight.search.options import MAX_HITS, Marks, SearchOptions
from findsight.search.parts import Body, Part
from findsight.search.terse import Terse


@dataclass(frozen=True, kw_only=True)
class SearchBody(Terse, SearchOptions):
    __pydantic_config__ = ConfigDict(extra="forbid")

    query: Part | str | None = None


class AddBody(Body):
    paths: list[str] = Field([], description="On the server; none means all that were added")
    exclude: list[str] = Field([])
    unexclude: list[str] = Field([])
    wait: bool = Field(True, description="If false, reply at once and index in the background")


class RemoveBody(Body):
    paths: list[str] = Field(min_length=1)


class ItemsBody(Body):
    ids: list[int] = Field(max_length=MAX_HITS)


class EditBody(Body):
    fields: dict[str, Value | list[Value] | None]


@dataclass(frozen=True, kw_only=True)
class ExplainBody(Terse, Marks):
    __pydantic_config__ = ConfigDict(extra="forbid")

    query: Part | str | None = None


class DescriptorBody(Body):
    enabled: bool


class IndexingBody(Body):
    paused: bool


@dataclass(frozen=True)
class ServerStatus(Status):
    busy: bool  # indexing is running or due
    paused: bool
    account: Account | None  # as in /session, so that a page notices when that changes


@dataclass(frozen=True)
class Upload:
    id: str


@dataclass(frozen=True)
class Problem:
    error: str
    position: int | None = None  # of a fault in a filter, counted from 0
