"""Comments on an item, a region, a time span or words of a transcription."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from findsight.core.comments import Comment, Mark
from findsight.search.parts import Body
from findsight.server.api.shared import AsEditor, Here, Json, RoleFirst

router = APIRouter(route_class=RoleFirst)


class CommentBody(Body):
    text: str = ""
    box: tuple[float, float, float, float] | None = Field(None, description="In pixels")
    start: float | None = Field(None, description="In seconds")
    end: float | None = None
    quote: str | None = Field(None, description="Words of the transcription")
    field: str | None = Field(None, description="The field that the quote is from")
    offset: int | None = Field(None, description="Of the quote, in code points")
    mark: Mark | None = None
    name: str | None = Field(None, description="What is marked. Default: the quote")


class CommentEditBody(Body):
    text: str | None = None
    mark: Mark | Literal[""] | None = Field(None, description="Empty to take it away")
    name: str | None = None


@router.get("/comments", response_model=list[Comment])
def newest_comments(here: Here, k: int = 100, offset: int = 0) -> Response:
    """The comments on all items, newest first."""
    return Json(here.library.comments.list(k=k, offset=offset))


@router.get("/items/{id}/comments", response_model=list[Comment])
def comments(here: Here, id: int) -> Response:
    """An item's comments, with those of its document or recording."""
    return Json(here.library.comments.list(id))


@router.post("/items/{id}/comments", response_model=Comment)
def add_comment(here: AsEditor, id: int, body: CommentBody) -> Response:
    """Comment on an item, a region, a time span or words of its transcription."""
    return Json(here.library.comments.add(id, **vars(body)))


@router.patch("/comments/{id}", response_model=Comment)
def edit_comment(here: AsEditor, id: int, body: CommentEditBody) -> Response:
    """Change the words of your own comment. What is not given stays."""
    return Json(here.library.comments.edit(id, **vars(body)))


@router.delete("/comments/{id}", status_code=204)
def delete_comment(here: AsEditor, id: int) -> None:
    """Delete a comment. Only its author or an archivist may."""
    here.library.comments.delete(id)
