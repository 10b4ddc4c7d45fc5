"""One item. Its files are served by id only."""

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from findsight.core.items import Item
from findsight.core.text import readable
from findsight.server.api.shared import AsEditor, Here, Jpeg, Json, RoleFirst, Version, jpeg
from findsight.server.bodies import (
    EditBody,
    ItemsBody,
)

router = APIRouter(route_class=RoleFirst)


@router.post("/items", response_model=list[Item])
def items(here: Here, body: ItemsBody) -> Response:
    """Get many items at once. Those that are no longer in the library are left out."""
    return Json(here.library.items(body.ids))


@router.get("/items/{id}", response_model=Item)
def item(here: Here, id: int) -> Response:
    """Get one item, with its fields."""
    return Json(here.library.item(id))


@router.patch("/items/{id}", response_model=Item)
def edit(here: AsEditor, id: int, body: EditBody) -> Response:
    """Set fields in the catalogue. An empty text clears one; null returns it to the file's."""
    return Json(here.library.edit(id, body.fields))


@router.get("/items/{id}/preview", response_class=Jpeg)
def preview(here: Here, id: int, moment: float | None = None, version: Version = None) -> Response:
    """Get an item's small JPEG, which is there even when the file's drive is not.

    For a shot, `moment` picks the nearest of its keyframes.
    """
    return jpeg(here.library.preview(id, moment), version)


@router.get("/items/{id}/picture", response_class=Jpeg)
def picture(here: Here, id: int, size: int = 2048, version: Version = None) -> Response:
    """Get a JPEG of at most `size` pixels a side, whatever the file's format."""
    return jpeg(here.library.picture(id, size), version)


@router.get("/items/{id}/original", response_class=FileResponse)
def original(here: AsEditor, id: int) -> Response:
    """Download the item's file itself."""
    path = here.library.original(id)
    return FileResponse(path, filename=readable(path.name), media_type="application/octet-stream")
