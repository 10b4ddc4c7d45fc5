"""Albums and saved searches."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from findsight.core.plain import SearchResult
from findsight.search.options import MAX_HITS
from findsight.search.parts import Body
from findsight.server.api.shared import AsEditor, Here, Json, RoleFirst, Served
from findsight.server.bodies import SearchBody
from findsight.tasks.collecting.albums import Album
from findsight.tasks.collecting.requests import PAGING
from findsight.tasks.collecting.searches import SavedSearch

router = APIRouter(route_class=RoleFirst)


class NameBody(Body):
    name: str


class AlbumBody(NameBody):
    ids: list[int] = Field([], max_length=MAX_HITS)


class MembersBody(Body):
    ids: list[int] = Field(max_length=MAX_HITS)


class ReorderBody(MembersBody):
    before: int | None = Field(None, description="A member; without one, they go to the end")


class SaveBody(NameBody):
    search: SearchBody
    replace: bool = False


def unpaged(here: Served, search: SearchBody) -> dict[str, Any]:
    """The arguments of a search, without those that cut a page out of it."""
    return {name: value for name, value in here.arguments_of(search).items() if name not in PAGING}


@router.get("/albums", response_model=list[Album])
def albums(here: Here) -> Response:
    """All albums, by name. A search with an album's `where` lists its pictures in their order."""
    return Json(here.library.albums.list())


@router.post("/albums", response_model=Album)
def create_album(here: AsEditor, body: AlbumBody) -> Response:
    """Make an album, with `ids` as its first members."""
    return Json(here.library.albums.create(body.name, body.ids))


@router.get("/albums/{id}", response_model=Album)
def album(here: Here, id: int) -> Response:
    """One album, with its count and its cover."""
    return Json(here.library.albums.get(id))


@router.get("/albums/{id}/ids", response_model=list[int])
def album_members(here: Here, id: int) -> Response:
    """The ids of an album's members, in order."""
    return Json(here.library.albums.ids(id))


@router.patch("/albums/{id}", response_model=Album)
def rename_album(here: AsEditor, id: int, body: NameBody) -> Response:
    """Give an album another name."""
    return Json(here.library.albums.rename(id, body.name))


@router.delete("/albums/{id}", status_code=204)
def delete_album(here: AsEditor, id: int) -> None:
    """Delete an album. Its pictures stay in the library."""
    here.library.albums.delete(id)


@router.post("/albums/{id}/add", response_model=Album)
def add_to_album(here: AsEditor, id: int, body: MembersBody) -> Response:
    """Add items at the end of an album."""
    return Json(here.library.albums.add(id, body.ids))


@router.post("/albums/{id}/remove", response_model=Album)
def remove_from_album(here: AsEditor, id: int, body: MembersBody) -> Response:
    """Take items out of an album."""
    return Json(here.library.albums.remove(id, body.ids))


@router.post("/albums/{id}/reorder", response_model=Album)
def reorder_album(here: AsEditor, id: int, body: ReorderBody) -> Response:
    """Move members in front of another, or to the end."""
    return Json(here.library.albums.reorder(id, body.ids, before=body.before))


@router.post("/search/ids", response_model=list[int])
def matching_ids(here: AsEditor, body: SearchBody) -> Response:
    """The ids of all good matches, in order. `k` and `offset` do not apply."""
    return Json(here.library.searches.ids(**unpaged(here, body)))


@router.get("/searches", response_model=list[SavedSearch])
def saved_searches(here: AsEditor) -> Response:
    """All saved searches, by name."""
    return Json(here.library.searches.list())


@router.post("/searches", response_model=SavedSearch)
def save_search(here: AsEditor, body: SaveBody) -> Response:
    """Keep a search by name. Uploads are copied into it, so it outlives them."""
    arguments = unpaged(here, body.search)
    return Json(here.library.searches.save(body.name, replace=body.replace, **arguments))


@router.get("/searches/{id}/hits", response_model=SearchResult)
def run_search(
    here: AsEditor, id: int, where: str | None = None, k: int = 20, offset: int = 0
) -> Response:
    """Run a saved search on today's pictures. `where` narrows it."""
    return Json(here.library.searches.run(id, where=where, k=k, offset=offset))


@router.patch("/searches/{id}", response_model=SavedSearch)
def rename_search(here: AsEditor, id: int, body: NameBody) -> Response:
    """Give a saved search another name."""
    return Json(here.library.searches.rename(id, body.name))


@router.delete("/searches/{id}", status_code=204)
def delete_search(here: AsEditor, id: int) -> None:
    """Delete a saved search."""
    here.library.searches.delete(id)
