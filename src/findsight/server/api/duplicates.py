"""Groups of copies."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from findsight.core.items import Item
from findsight.search.terse import Terse
from findsight.server.api.shared import AsEditor, Json, RoleFirst, WhileAwaited
from findsight.tasks.duplicates.results import CopyGroup, CopyReview, CopySearch

router = APIRouter(prefix="/duplicates", route_class=RoleFirst)


@dataclass(frozen=True)
class DismissalBody(Terse):
    ids: Annotated[list[int], Field(max_length=10_000)]


@router.get("", response_model=list[list[Item]])
def duplicates(here: AsEditor, progress: WhileAwaited, where: str | None = None) -> Response:
    """Every group of copies, each with its best first. It waits for a search, if one is due."""
    return Json(here.library.duplicates(where=where, progress=progress))


@router.get("/review", response_model=CopyReview)
def review_duplicates(
    here: AsEditor, where: str | None = None, dismissed: bool = False, after: int = 0, k: int = 20
) -> Response:
    """Some groups as last found, with how their copies differ. It never waits."""
    return Json(here.library.copies.review(where=where, dismissed=dismissed, after=after, k=k))


@router.get("/search", response_model=CopySearch)
def duplicate_search(here: AsEditor) -> Response:
    """Whether the groups are up to date, and how far a search has come."""
    return Json(here.library.copies.state())


@router.put("/search", response_model=CopySearch)
def start_duplicate_search(here: AsEditor) -> Response:
    """Search for copies in the background."""
    here.library.copies.start()
    return duplicate_search(here)


@router.delete("/search", response_model=CopySearch)
def stop_duplicate_search(here: AsEditor) -> Response:
    """Stop the search for copies. The comparisons made so far are kept."""
    here.library.copies.stop()
    return duplicate_search(here)


@router.post("/dismiss", status_code=204)
def dismiss_duplicates(here: AsEditor, body: DismissalBody) -> None:
    """Note that each of these is no duplicate of the others in its group."""
    here.library.copies.dismiss(*body.ids)


@router.post("/restore", status_code=204)
def restore_duplicates(here: AsEditor, body: DismissalBody) -> None:
    """Undo a dismissal."""
    here.library.copies.restore(*body.ids)


@router.put("/best/{id}", response_model=CopyGroup)
def choose_best_copy(here: AsEditor, id: int) -> Response:
    """Make an item the best copy in its group."""
    return Json(here.library.copies.choose(id))


@router.delete("/best/{id}", response_model=CopyGroup)
def suggest_best_copy(here: AsEditor, id: int) -> Response:
    """Return to the suggested best copy in the group of this item."""
    return Json(here.library.copies.choose(id, best=False))
