"""Exports and evaluation. Neither reads or writes a file that the request names."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Base64Bytes, Field

from findsight.core.errors import InputError
from findsight.core.items import FormatName, Naming
from findsight.interchange.evaluating import Evaluation
from findsight.interchange.exporting import Export, Exported
from findsight.interchange.job import ExportReport
from findsight.search.parts import Body, Matching, Part
from findsight.server.api.collecting import unpaged
from findsight.server.api.shared import AsEditor, Json, RoleFirst, Served, WhileAwaited
from findsight.server.bodies import SearchBody

router = APIRouter(route_class=RoleFirst)


class ExportBody(Body):
    """One of `ids`, `album`, `saved` and `search`; without any, the whole library."""

    format: FormatName
    ids: list[int] | None = None
    album: int | None = None
    saved: int | None = None
    search: SearchBody | None = None
    k: int | None = Field(None, description="Without it, all good matches")
    title: str | None = Field(None, max_length=1000)
    topic: str = Field("1", max_length=200)
    documents: Naming = "name"


class SettingsBody(Matching):
    where: str | None = None
    exact: bool | None = None
    diverse: bool | None = None


class EvaluateBody(Body):
    topics: dict[str, Part | str] | Base64Bytes = Field(description="Queries by id, or a file")
    judgements: dict[str, dict[str, int] | list[int | str]] | Base64Bytes
    pictures: dict[str, Base64Bytes] = Field({}, description="The files that topics name")
    settings: SettingsBody | None = None
    compare: dict[str, SettingsBody] = Field({})
    measures: list[str] | None = Field(None, max_length=32)
    depth: int = 1000
    documents: Naming | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Download:
    id: str
    filename: str
    items: int


@router.post("/export", response_class=StreamingResponse)
def export(here: AsEditor, body: ExportBody) -> Response:
    """Export items, an album or a search, as a file that is sent as it is made."""
    return _streamed(_prepared(here, body))


@router.post("/exports")
def prepare_export(here: AsEditor, body: ExportBody) -> Download:
    """Prepare an export, to be fetched from an address. The server keeps your last 16."""
    prepared = _prepared(here, body)
    return Download(here.downloads.put(prepared), prepared.filename, len(prepared))


@router.get("/exports/{id}", response_class=StreamingResponse)
def download(here: AsEditor, id: str) -> Response:
    """Download an export that was prepared."""
    return _streamed(here.downloads.get(id))


@router.get("/exports/{id}/report", response_model=ExportReport)
def export_report(here: AsEditor, id: str) -> Response:
    """Tell how far a download has come, and what had to be left out."""
    return Json(here.downloads.get(id).report)


@router.post("/evaluate", response_model=Evaluation)
def evaluate(here: AsEditor, body: EvaluateBody, progress: WhileAwaited) -> Response:
    """Measure searches against relevance judgements. Files are given in Base64."""
    arguments = body.model_dump(exclude={"topics", "judgements", "pictures"}, exclude_none=True)
    arguments |= {"judgements": body.judgements, "pictures": body.pictures}
    topics: Any = body.topics
    if isinstance(topics, dict):
        topics = {
            id: p if isinstance(p, str) else p.to_query(here.uploads) for id, p in topics.items()
        }
    settings = arguments.pop("settings", {})
    return Json(here.library.evaluate(topics, progress=progress, **arguments, **settings))


def _prepared(here: Served, body: ExportBody) -> Export:
    if sum(given is not None for given in (body.ids, body.album, body.saved, body.search)) > 1:
        raise InputError("an export takes only one of ids, album, saved and search")
    options = unpaged(here, body.search) if body.search else {}
    what: Exported = options.pop("query", body.ids)
    if body.album is not None:
        what = here.library.albums.get(body.album)
    if body.saved is not None:
        what = here.library.searches.get(body.saved)
    settings = body.model_dump(include={"format", "k", "title", "topic", "documents"})
    return here.library.exporting(what, **settings, **options)


def _streamed(prepared: Export) -> Response:
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(prepared.filename)}",
        "Cache-Control": "no-store",
    }
    return StreamingResponse(prepared, headers=headers, media_type=prepared.format.media_type)
