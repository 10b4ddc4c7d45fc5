"""Where pictures were taken."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, Field

from findsight.core.matching import KeypointScore
from findsight.core.places import (
    MAX_SERIES,
    USUAL_GAP,
    WORLD,
    Bounds,
    Guess,
    GuessReport,
    Map,
    Suggestion,
    Target,
    Town,
    WriteReport,
)
from findsight.search.parts import Body, ItemPart, UploadPart
from findsight.server.api.shared import AsArchivist, AsEditor, Here, Json, RoleFirst, WhileAwaited
from findsight.server.bodies import ExplainBody
from findsight.server.guards import MAX_UPLOAD_BYTES
from findsight.server.tiles import TileService, tile_service

router = APIRouter(route_class=RoleFirst)


class GeotagBody(Body):
    picture: ItemPart | UploadPart = Field(discriminator="type")
    among: str | None = Field(None, description="A filter on the geotagged pictures")
    where: str | None = Field(None, description="The same as `among`")
    k: int = 3
    keypoints: KeypointScore = "geometry"


class SeriesBody(Body):
    """Ids, a filter, or those of the ids that pass the filter."""

    items: list[int] | None = Field(None, max_length=MAX_SERIES)
    where: str | None = None


class RecogniseBody(SeriesBody):
    among: str | None = Field(None, description="A filter on the geotagged pictures")
    keypoints: KeypointScore = "geometry"


class InterpolateBody(SeriesBody):
    max_gap: float = USUAL_GAP
    any_camera: bool = False


class TrackBody(SeriesBody):
    track: list[Base64Bytes] = Field(description="GPX files")
    zone: str | None = None
    clock_ahead: float = 0
    max_gap: float = USUAL_GAP


class PinBody(SeriesBody):
    place: tuple[float, float] | int | str = Field(description="A position, an item or a name")


class WriteBody(SeriesBody):
    to: Target = "sidecar"
    only_entered: bool = False


@dataclass(frozen=True, kw_only=True)
class MapBody(ExplainBody):
    where: str | None = None
    bounds: Bounds = WORLD
    zoom: int = 2


@router.post("/geotag", response_model=list[Suggestion])
def geotag(here: AsEditor, body: GeotagBody) -> Response:
    """Where a picture may have been taken, best first. An empty list means no idea."""
    arguments: dict[str, Any] = vars(body) | {"picture": body.picture.to_query(here.uploads)}
    return Json(here.library.geotag(**arguments))


@router.post("/places/recognise", response_model=GuessReport)
def recognise_places(here: AsEditor, body: RecogniseBody, progress: WhileAwaited) -> Response:
    """Keep the best suggestion for each picture of a series as its guess."""
    return Json(here.library.places.recognise(**vars(body), progress=progress))


@router.post("/places/interpolate", response_model=GuessReport)
def interpolate(here: AsEditor, body: InterpolateBody) -> Response:
    """Guess positions from the geotagged shots before and after."""
    return Json(here.library.places.interpolate(**vars(body)))


@router.post("/places/track", response_model=GuessReport, max_body_size=MAX_UPLOAD_BYTES)
def match_track(here: AsEditor, body: TrackBody) -> Response:
    """Guess positions from GPX tracks."""
    return Json(here.library.places.match_track(**vars(body)))


@router.post("/places/guesses", response_model=list[Guess])
def guesses(here: AsEditor, body: SeriesBody) -> Response:
    """The guesses that wait for a decision."""
    return Json(here.library.places.guesses(**vars(body)))


@router.post("/places/confirm")
def confirm_guesses(here: AsEditor, body: SeriesBody) -> list[int]:
    """Make guesses facts. It returns the ids of the items concerned."""
    return here.library.places.confirm(**vars(body))


@router.post("/places/reject")
def reject_guesses(here: AsEditor, body: SeriesBody) -> list[int]:
    """Forget guesses. It returns the ids of the items that had one."""
    return here.library.places.reject(**vars(body))


@router.post("/places/pin")
def pin(here: AsEditor, body: PinBody) -> list[int]:
    """Put a series at a position, a town or another item. It returns their ids."""
    return here.library.places.pin(**vars(body))


@router.post("/places/unpin")
def unpin(here: AsEditor, body: SeriesBody) -> list[int]:
    """Return a series to where its files say. It returns their ids."""
    return here.library.places.unpin(**vars(body))


@router.post("/places/write", response_model=WriteReport)
def write_positions(here: AsArchivist, body: WriteBody) -> Response:
    """Copy positions into XMP sidecars, or into the files themselves."""
    return Json(here.library.places.write(**vars(body)))


@router.get("/places/find", response_model=list[Town])
def find_towns(here: Here, name: str, k: int = 10) -> Response:
    """Towns by name or its beginning. From GeoNames (CC BY 4.0)."""
    return Json(here.library.places.find(name, k))


@router.get("/places/towns", response_model=list[Town])
def towns(
    here: Here, south: float, west: float, north: float, east: float, k: int = 50
) -> Response:
    """The largest towns in a rectangle."""
    return Json(here.library.places.towns((south, west, north, east), k))


@router.post("/places/map", response_model=Map)
def map_markers(here: Here, body: MapBody) -> Response:
    """A search's good matches as markers for a map."""
    return Json(here.library.places.map(**here.arguments_of(body)))


@router.get("/places/tiles")
def tiles(here: Here) -> TileService | None:
    """Where the page may fetch map tiles. The server itself never does."""
    return tile_service()
