"""Searching, and what queries are made from."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from findsight.core.items import Line, Reason, Tracing
from findsight.core.plain import SearchResult
from findsight.search.preview import Preview
from findsight.search.query import Example, query_of
from findsight.server.api.shared import File, Here, Jpeg, Json, Png, RoleFirst, jpeg
from findsight.server.bodies import (
    ExplainBody,
    SearchBody,
    Upload,
)
from findsight.server.guards import MAX_UPLOAD_BYTES

router = APIRouter(route_class=RoleFirst)


@router.post("/search", response_model=SearchResult)
def search(here: Here, body: SearchBody) -> Response:
    """Search with any query tree."""
    return Json(here.library.search(**here.arguments_of(body)))


@router.get("/search", response_model=SearchResult)
def search_simply(
    here: Here,
    text: str = "",
    like: Annotated[list[int] | None, Query(description="Ids of items")] = None,
    where: str | None = None,
    k: int = 20,
    offset: int = 0,
) -> Response:
    """Search by words, items and a filter."""
    query = query_of(text, *map(Example, like or []))
    return Json(here.library.search(query, where=where, k=k, offset=offset))


@router.post("/items/{id}/explain", response_model=list[Reason])
def explain(here: Here, id: int, body: ExplainBody) -> Response:
    """Why an item matches. Each layer is a PNG in Base64, to stretch over the picture."""
    return Json(here.library.explain(id=id, **here.arguments_of(body)))


@router.get("/trace", response_model=Tracing)
def trace(here: Here, item: int = 0, upload: str | None = None, detail: float = 0.5) -> Response:
    """The outlines of an item or an upload, as strokes. `detail` is 0 to 1."""
    example = Example(here.uploads.get(upload) if upload else item)
    return Json(here.library.trace(example, detail=detail))


@router.post("/lines", response_class=Png, max_body_size=MAX_UPLOAD_BYTES)
def lines(here: Here, picture: File) -> Response:
    """The lines in a picture of a drawing, as they are searched. The body is the file itself."""
    return Png(here.library.lines(picture))


@router.get("/split", response_model=Line)
def split(here: Here, line: str) -> Response:
    """Tell the words from the filter in what was typed into one box."""
    return Json(here.library.split(line))


@router.get("/fields")
def fields(here: Here) -> list[str]:
    """The names that filters, facets and sorting understand."""
    return here.library.fields()


@router.post("/uploads", max_body_size=MAX_UPLOAD_BYTES)
def upload(here: Here, picture: File) -> Upload:
    """Keep a picture for a while, to search with. The body is the file itself."""
    return Upload(here.uploads.put(Preview.of_file(picture)))


@router.get("/uploads/{id}", response_class=Jpeg)
def upload_preview(here: Here, id: str) -> Response:
    """The preview of a picture that was uploaded."""
    return jpeg(here.uploads.get(id).jpeg)
