"""Playing videos and sound files, and cutting clips from them. All is served by id only."""

from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, StreamingResponse

from findsight.core.items import Item
from findsight.core.playback import Playback, Track
from findsight.server.api.shared import AsEditor, Here, Jpeg, Json, RoleFirst, Version, jpeg

router = APIRouter(route_class=RoleFirst)

_NOT_KEPT = {"Cache-Control": "no-store"}


class Mp4(Response):
    media_type = "video/mp4"


@router.get("/items/{id}/shots", response_model=list[Item])
def shots(here: Here, id: int) -> Response:
    """All shots of the item's video, in their order."""
    return Json(here.library.player.shots(id))


@router.get("/items/{id}/playback", response_model=Playback)
def playback(here: AsEditor, id: int) -> Response:
    """The ways in which a browser can play the item's file."""
    return Json(here.library.player.playback(id))


@router.get("/items/{id}/media", response_class=FileResponse)
def media(here: AsEditor, id: int) -> Response:
    """The recording itself, with range requests, for a player."""
    media_type = here.library.player.playback(id).original or "application/octet-stream"
    return FileResponse(here.library.original(id), headers=_NOT_KEPT, media_type=media_type)


@router.get("/items/{id}/segments/{track}/{number}", response_class=Mp4)
def segment(here: AsEditor, id: int, track: Track, number: int) -> Response:
    """A few seconds of a track as fragmented MP4, converted when first needed."""
    return Mp4(here.library.player.segment(id, track, number), headers=_NOT_KEPT)


@router.get("/items/{id}/frame", response_class=Jpeg)
def frame(
    here: AsEditor, id: int, at: float, size: int = 2048, version: Version = None
) -> Response:
    """A JPEG of what is on screen `at` so many seconds into the video."""
    return jpeg(here.library.player.frame(id, at, size), version)


@router.get("/items/{id}/filmstrip", response_class=Jpeg)
def filmstrip(
    here: AsEditor,
    id: int,
    start: float | None = None,
    end: float | None = None,
    version: Version = None,
) -> Response:
    """Twelve evenly spaced frames of a shot or a span, one below the other."""
    return jpeg(here.library.player.filmstrip(id, start, end), version)


@router.get("/items/{id}/clip", response_class=StreamingResponse)
def clip(here: AsEditor, id: int, start: float | None = None, end: float | None = None) -> Response:
    """A shot, or any span of its file, as an MP4 download."""
    cut = here.library.clipping(id, start=start, end=end)
    disposition = f"attachment; filename*=utf-8''{quote(cut.filename)}"
    headers = _NOT_KEPT | {"Content-Disposition": disposition}
    return StreamingResponse(cut, headers=headers, media_type=Mp4.media_type)
