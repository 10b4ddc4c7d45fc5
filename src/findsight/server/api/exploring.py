"""Neighbours, layouts and the overview."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import Field

from findsight.search.parts import Body
from findsight.server.api.shared import Here, Json, RoleFirst
from findsight.server.bodies import ExplainBody, ItemsBody
from findsight.tasks.exploring.results import (
    Arrangement,
    CellContents,
    Hub,
    Neighbour,
    Overview,
    Spot,
)

router = APIRouter(route_class=RoleFirst)


class NeighboursBody(Body):
    k: int = 24
    where: str | None = None
    judged: list[int] = Field([], description="Ids of items to leave out")
    using: list[str] | None = None
    exact: bool = False


class LayoutBody(ItemsBody):
    aspect: float = 1.5
    using: str | list[str] | dict[str, float] | None = None


@dataclass(frozen=True, kw_only=True)
class OverviewBody(ExplainBody):
    where: str | None = None
    level: int = 2


@dataclass(frozen=True, kw_only=True)
class CellBody(OverviewBody):
    column: int
    row: int
    k: int = 100
    offset: int = 0


@router.post("/items/{id}/neighbours", response_model=list[Neighbour])
def neighbours(here: Here, id: int, body: NeighboursBody) -> Response:
    """The pictures that are nearest to an item under some weighting of the descriptors."""
    here.require("editor" if body.exact else "guest")
    return Json(here.library.explore.neighbours(id, **vars(body)))


@router.get("/explore/hubs", response_model=list[Hub])
def hubs(here: Here, k: int = 36, where: str | None = None) -> Response:
    """Good places to start: pictures that many others have as a neighbour."""
    return Json(here.library.explore.hubs(k=k, where=where))


@router.post("/explore/links", response_model=list[tuple[int, int]])
def links(here: Here, body: ItemsBody) -> Response:
    """The pairs of these items of which one is in the first ring of the other."""
    return Json(here.library.explore.links(body.ids))


@router.post("/explore/layout", response_model=Arrangement)
def layout(here: Here, body: LayoutBody) -> Response:
    """Lay items out on a grid, with like ones side by side."""
    return Json(here.library.explore.layout(body.ids, aspect=body.aspect, using=body.using))


@router.post("/explore/overview", response_model=Overview)
def overview(here: Here, body: OverviewBody) -> Response:
    """The whole collection on a grid of like subjects, with the hits of a search in each cell."""
    return Json(here.library.explore.overview(**here.arguments_of(body)))


@router.post("/explore/cell", response_model=CellContents)
def cell(here: Here, body: CellBody) -> Response:
    """The pictures in one cell of the overview, hits first."""
    return Json(here.library.explore.cell(**here.arguments_of(body)))


@router.get("/items/{id}/cell", response_model=Spot | None)
def cell_of(here: Here, id: int, level: int = 2) -> Response:
    """The cell of the overview that holds an item."""
    return Json(here.library.explore.locate(id, level=level))
