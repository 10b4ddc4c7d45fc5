"""What is said, written or seen in an item."""

from fastapi import APIRouter, Response

from findsight.core.annotations import Annotation, Cue
from findsight.server.api.shared import Here, Json, RoleFirst

router = APIRouter(route_class=RoleFirst)


@router.get("/items/{id}/transcript", response_model=list[Cue])
def transcript(here: Here, id: int, track: str | None = None) -> Response:
    """The timed lines of a whole video or sound file: its subtitles, or else its speech."""
    return Json(here.library.transcript(id, track=track))


@router.get("/items/{id}/annotations", response_model=dict[str, list[Annotation]])
def annotations(here: Here, id: int) -> Response:
    """By field, the lines and faces of an item, with their boxes and times."""
    return Json(here.library.annotations(id))
