"""IIIF Presentation 3 and Image 3, and the links that open them to viewers on other sites."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from findsight.interchange.iiif.image_requests import FORMATS
from findsight.interchange.iiif.serving import Iiif
from findsight.interchange.iiif.shares import Share
from findsight.search.parts import Body
from findsight.server.api.shared import AsArchivist, Here, Jpeg, Json, RoleFirst
from findsight.server.guards import OWN_KEY

router = APIRouter(route_class=RoleFirst)

Key = Annotated[
    str,
    Path(description="`own` for what you may see, `public` for what guests may, or a link's key"),
]


class ShareBody(Body):
    full: bool | None = Field(None, description="Else only the previews and fields of guests")


def _opened(here: Here, key: Key, request: Request) -> Iiif:
    """Other sites can read every key but one, and only under that one does the account count."""
    if key == OWN_KEY:
        return here.library.iiif
    opened: Iiif = request.app.state.served.library.shares.open(key)
    return opened


async def _base(key: Key, request: Request) -> str:
    """Behind a proxy, only `serve --url` knows the address that people use."""
    origin = next(iter(request.app.state.addresses.origins), str(request.base_url).rstrip("/"))
    return f"{origin}/api/iiif/{key}"


Opened = Annotated[Iiif, Depends(_opened)]
Base = Annotated[str, Depends(_base)]


def _linked_data(document: dict[str, Any]) -> Response:
    media_type = f'application/ld+json;profile="{document["@context"]}"'
    return Json(document, headers={"Cache-Control": "no-store"}, media_type=media_type)


@router.get("/iiif/{key}/collection.json")
def iiif_collection(iiif: Opened, base: Base) -> Response:
    """The albums, as a IIIF collection."""
    return _linked_data(iiif.collection(base))


@router.get("/iiif/{key}/{id}/manifest.json")
def iiif_manifest(iiif: Opened, base: Base, id: int) -> Response:
    """The IIIF manifest of an album, a unit, a folder, a document or one picture."""
    return _linked_data(iiif.manifest(id, base))


@router.get("/iiif/{key}/{id}", status_code=303, response_class=RedirectResponse)
def iiif_service(iiif: Opened, base: Base, id: int) -> Response:
    """A picture's image service, which leads to its info.json."""
    return RedirectResponse(f"{iiif.info(id, base)['id']}/info.json", 303)


@router.get("/iiif/{key}/{id}/info.json")
def iiif_info(iiif: Opened, base: Base, id: int) -> Response:
    """A picture's size and tiles."""
    return _linked_data(iiif.info(id, base))


@router.get("/iiif/{key}/{id}/{region}/{size}/{rotation}/{quality}.{format}", response_class=Jpeg)
def iiif_image(
    iiif: Opened, id: int, region: str, size: str, rotation: str, quality: str, format: str
) -> Response:
    """A picture or a part of it, by level 2 of the Image API, such as `full/max/0/default.jpg`."""
    content = iiif.image(id, f"{region}/{size}/{rotation}/{quality}.{format}")
    headers = {"Cache-Control": "private, max-age=600"}
    return Response(content, headers=headers, media_type=FORMATS[format])


@router.get("/shares", response_model=list[Share])
def shares(here: AsArchivist) -> Response:
    """List the links that IIIF viewers can open."""
    return Json(here.library.shares.list())


@router.put("/shares/{id}", response_model=Share)
def create_share(here: AsArchivist, id: int, body: ShareBody) -> Response:
    """Make a link to an album, a unit, a folder or an item. One that exists keeps its address."""
    return Json(here.library.shares.create(id, full=body.full))


@router.delete("/shares/{id}", status_code=204)
def revoke_share(here: AsArchivist, id: int) -> None:
    """Revoke a collection's link, which stops working at once."""
    here.library.shares.revoke(id)
