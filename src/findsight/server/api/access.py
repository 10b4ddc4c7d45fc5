"""Restricting and publishing. Each change replies with all the rules."""

from fastapi import APIRouter, Response
from pydantic import Field

from findsight.core.accounts import Collection, Rules
from findsight.search.parts import Body
from findsight.server.api.shared import AsArchivist, Json, RoleFirst

router = APIRouter(prefix="/access", route_class=RoleFirst)


class RestrictBody(Body):
    accounts: list[str] = Field([], description="That see it, besides the archivists")


class PublishedFieldsBody(Body):
    fields: list[str]


class WatermarkBody(Body):
    text: str | None


@router.get("", response_model=Rules)
def access_rules(here: AsArchivist) -> Response:
    """List what is restricted, and what guests see."""
    return Json(here.library.access.rules())


@router.get("/collections", response_model=list[Collection])
def find_collections(here: AsArchivist, name: str = "") -> Response:
    """Find some albums, units and folders whose names hold `name`."""
    return Json(here.library.access.collections(name))


@router.put("/restricted/{id}", response_model=Rules)
def restrict(here: AsArchivist, id: int, body: RestrictBody) -> Response:
    """Keep a folder, unit, album or item from all but these accounts."""
    return Json(here.library.access.restrict(id, body.accounts))


@router.delete("/restricted/{id}", response_model=Rules)
def unrestrict(here: AsArchivist, id: int) -> Response:
    """Lift a collection's restriction, also from what has moved out of it."""
    return Json(here.library.access.unrestrict(id))


@router.post("/restricted/{id}/release", response_model=Rules)
def release(here: AsArchivist, id: int) -> Response:
    """Lift the restriction from the items that have moved out of the collection."""
    return Json(here.library.access.release(id))


@router.put("/published/{id}", response_model=Rules)
def publish(here: AsArchivist, id: int) -> Response:
    """Show a folder, unit, album or item to guests."""
    return Json(here.library.access.publish(id))


@router.delete("/published/{id}", response_model=Rules)
def unpublish(here: AsArchivist, id: int) -> Response:
    """Stop showing a folder, unit, album or item to guests."""
    return Json(here.library.access.unpublish(id))


@router.put("/fields", response_model=Rules)
def publish_fields(here: AsArchivist, body: PublishedFieldsBody) -> Response:
    """Make these the only fields that guests see."""
    return Json(here.library.access.publish_fields(body.fields))


@router.put("/watermark", response_model=Rules)
def set_watermark(here: AsArchivist, body: WatermarkBody) -> Response:
    """Set the text across guests' previews, or with null remove it."""
    return Json(here.library.access.watermark(body.text))
