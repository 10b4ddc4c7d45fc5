"""Schemes, description units, and the files of one item."""

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import Field

from findsight.core.fields import Value
from findsight.core.items import Item
from findsight.core.schemes import Scheme
from findsight.core.text import readable
from findsight.search.options import MAX_HITS
from findsight.search.parts import Body
from findsight.server.api.shared import AsArchivist, AsEditor, Here, Json, RoleFirst
from findsight.tasks.describing.manifestations import Manifestation
from findsight.tasks.describing.views import Statement, Structure

router = APIRouter(route_class=RoleFirst)


class SchemeBody(Body):
    name: str
    levels: dict[str, list[str]] = Field(description="The permitted parents of each level")


class UnitBody(Body):
    title: str
    level: str
    parent: int | None = None
    scheme: str | None = None
    fields: dict[str, Value | list[Value]] | None = None


class UnitPlaceBody(Body):
    to: int | None = Field(description="The new parent, or null for the top")
    position: int | None = Field(None, description="From 1; without one, it comes last")


class JoinBody(Body):
    ids: list[int] = Field(max_length=MAX_HITS)


class FilingBody(JoinBody):
    under: int | None = Field(description="A unit, or null to take them out of their units")


class RoleBody(Body):
    role: str | None


@router.get("/schemes", response_model=list[Scheme])
def schemes(here: Here) -> Response:
    """The schemes of description, with their levels."""
    return Json(here.library.schemes.list())


@router.post("/schemes", response_model=Scheme)
def define_scheme(here: AsArchivist, body: SchemeBody) -> Response:
    """Make a scheme, or change the one of that name. The parent "top" lets a level begin a tree."""
    return Json(here.library.schemes.define(body.name, body.levels))


@router.delete("/schemes", status_code=204)
def delete_scheme(here: AsArchivist, name: str) -> None:
    """Delete a scheme that no unit follows."""
    here.library.schemes.delete(name)


@router.post("/units", response_model=Item)
def create_unit(here: AsArchivist, body: UnitBody) -> Response:
    """Create a description unit. It is read, edited and renamed like any other item."""
    return Json(here.library.units.create(**vars(body)))


@router.put("/units/{id}/place", response_model=Item)
def move_unit(here: AsArchivist, id: int, body: UnitPlaceBody) -> Response:
    """Move a unit with its parts, or reorder it within the same parent."""
    return Json(here.library.units.move(id, body.to, position=body.position))


@router.delete("/units/{id}", response_model=int)
def delete_unit(here: AsArchivist, id: int, with_parts: bool = False) -> Response:
    """Delete a unit.

    Its files move up to the unit above. The reply is the number of units that went.
    """
    return Json(here.library.units.delete(id, with_parts=with_parts))


@router.post("/filing", response_model=int)
def file_items(here: AsArchivist, body: FilingBody) -> Response:
    """File items under a unit. The reply is the number of files that moved."""
    return Json(here.library.units.file(body.ids, body.under))


@router.get("/items/{id}/description", response_model=list[Statement])
def description(here: Here, id: int, full: bool = True) -> Response:
    """Each field with its source and origin. Unless `full`, those that are the item's own."""
    return Json(here.library.units.description(id, full=full))


@router.get("/items/{id}/structure", response_model=Structure)
def structure(here: Here, id: int, k: int = 100, offset: int = 0) -> Response:
    """What lies above an item, beside it and directly below it."""
    return Json(here.library.units.structure(id, k=k, offset=offset))


@router.post("/manifestations", response_model=list[Manifestation])
def join_files(here: AsEditor, body: JoinBody) -> Response:
    """Make one item of several. The first stays in sight."""
    return Json(here.library.manifestations.join(body.ids))


@router.get("/items/{id}/manifestations", response_model=list[Manifestation])
def manifestations(here: AsEditor, id: int) -> Response:
    """The item's files, beginning with the one that is shown."""
    return Json(here.library.manifestations.of(id))


@router.patch("/items/{id}/manifestations/{file}", response_model=list[Manifestation])
def set_role(here: AsEditor, id: int, file: int, body: RoleBody) -> Response:
    """Say what a file is to its item, such as "master"."""
    return Json(here.library.manifestations.set_role(id, file, body.role))


@router.post("/items/{id}/manifestations/{file}/show", response_model=list[Manifestation])
def show_file(here: AsEditor, id: int, file: int) -> Response:
    """Let one of an item's files stand for it. The item then has that file's id."""
    return Json(here.library.manifestations.show(id, file))


@router.delete("/items/{id}/manifestations/{file}", response_model=list[Manifestation])
def part_file(here: AsEditor, id: int, file: int) -> Response:
    """Make one of an item's files an item of its own again."""
    return Json(here.library.manifestations.part(id, file))


@router.get("/items/{id}/manifestations/{file}/original", response_class=FileResponse)
def original_file(here: AsEditor, id: int, file: int) -> Response:
    """Download one of an item's files."""
    path = here.library.manifestations.original(id, file)
    return FileResponse(path, filename=readable(path.name), media_type="application/octet-stream")
