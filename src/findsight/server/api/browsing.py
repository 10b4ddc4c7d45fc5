"""The tree, the dates, and what lies around an item."""

from dataclasses import dataclass, field

from fastapi import APIRouter, Response

from findsight.server.api.shared import Here, Json, RoleFirst
from findsight.server.bodies import ExplainBody
from findsight.tasks.browsing.hierarchy import Of
from findsight.tasks.browsing.orders import Order, Strip
from findsight.tasks.browsing.timeline import Timeline
from findsight.tasks.browsing.tree import Branch, Tree

router = APIRouter(route_class=RoleFirst)


@dataclass(frozen=True, kw_only=True)
class Counted(ExplainBody):
    where: str | None = None
    among: list[int] | None = None


@dataclass(frozen=True, kw_only=True)
class TreeBody(Counted):
    below: int | str | None = None
    depth: int = 1
    k: int = 1000
    offset: int = 0
    named: str = ""
    unfold: dict[int, int] = field(default_factory=dict)
    keep: list[int] = field(default_factory=list)
    of: Of = "folders"


@dataclass(frozen=True, kw_only=True)
class DatesBody(Counted):
    periods: int = 48


@router.post("/tree", response_model=Tree)
def tree(here: Here, body: TreeBody) -> Response:
    """The folders, or units, that hold matches, each followed by those unfolded inside it."""
    return Json(here.library.browse.tree(**here.arguments_of(body)))


@router.get("/tree/place", response_model=list[Branch])
def place_of_path(here: Here, path: str, of: Of = "folders") -> Response:
    """The branches from the top down to one that is named as in the filter `in:`."""
    return Json(here.library.browse.place(path, of=of))


@router.get("/items/{id}/place", response_model=list[Branch])
def place_in_tree(here: Here, id: int, of: Of = "folders") -> Response:
    """The branches from the top down to an item."""
    return Json(here.library.browse.place(id, of=of))


@router.post("/dates", response_model=Timeline)
def dates(here: Here, body: DatesBody) -> Response:
    """A histogram of the matches' dates."""
    return Json(here.library.browse.dates(**here.arguments_of(body)))


@router.get("/items/{id}/around", response_model=Strip)
def around(here: Here, id: int, order: Order | None = None, reach: int = 10) -> Response:
    """What comes before and after an item: in its document, in time, or in its folder."""
    return Json(here.library.browse.around(id, order=order, reach=reach))
