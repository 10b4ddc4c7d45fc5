"""Bulk edits, the history, and backups. None reads or writes a file that the request names."""

from collections.abc import Iterator
from datetime import date
from typing import BinaryIO

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from findsight.core.fields import Value
from findsight.core.snapshots import Snapshot
from findsight.ingest.restoring import RestoreReport
from findsight.search.parts import Body
from findsight.server.api.shared import AsArchivist, AsEditor, Json, RoleFirst
from findsight.tasks.editing import MAX_EDITED, EditReport
from findsight.tasks.history.results import Change, UndoReport

router = APIRouter(route_class=RoleFirst)


class EditManyBody(Body):
    """The items are `ids`, those that pass `where`, or with both, those of `ids` that pass it."""

    ids: list[int] | None = Field(None, max_length=MAX_EDITED)
    where: str | None = None
    set: dict[str, Value | list[Value] | None] = Field({}, description="null: the file's value")
    add: dict[str, Value | list[Value]] = Field({})
    remove: dict[str, Value | list[Value]] = Field({})
    clear: list[str] = Field([])


@router.patch("/items", response_model=EditReport)
def edit_many(here: AsEditor, body: EditManyBody) -> Response:
    """Edit many items as one change."""
    return Json(here.library.edit_many(body.ids, **body.model_dump(exclude={"ids"})))


@router.get("/history", response_model=list[Change])
def history(here: AsEditor, k: int = 50, before: int | None = None) -> Response:
    """The latest changes, or those older than the change `before`."""
    return Json(here.library.history.list(k=k, before=before))


@router.get("/items/{id}/history", response_model=list[Change])
def item_history(here: AsEditor, id: int, k: int = 50, before: int | None = None) -> Response:
    """The changes to one item, with old and new values."""
    return Json(here.library.history.list(id, k=k, before=before))


@router.get("/history/{id}", response_model=Change)
def change(here: AsEditor, id: int, k: int = 100) -> Response:
    """A change, with the old and new values of its first `k` items."""
    return Json(here.library.history.get(id, k=k))


@router.post("/history/{id}/undo", response_model=UndoReport)
def undo(here: AsEditor, id: int) -> Response:
    """Take a change back. What has been changed or built on since is kept, and named."""
    return Json(here.library.history.undo(id))


@router.get("/backup", response_class=StreamingResponse)
def backup(here: AsArchivist) -> Response:
    """All that people entered, as a ZIP file for `findsight restore`."""
    headers = {
        "Content-Disposition": f'attachment; filename="findsight-backup-{date.today()}.zip"',
        "Cache-Control": "no-store",
    }
    file = here.library.backing_up()
    return StreamingResponse(_chunks(file), headers=headers, media_type="application/zip")


@router.get("/snapshots", response_model=list[Snapshot])
def snapshots(here: AsArchivist) -> Response:
    """The automatic copies of the catalogue, newest first."""
    return Json(here.library.snapshots.list())


@router.post("/snapshots/{name}/restore", response_model=RestoreReport)
def restore(here: AsArchivist, name: str) -> Response:
    """Replace the catalogue with a snapshot. What it replaces becomes another."""
    report = here.library.restore(here.library.snapshots.named(name).path)
    here.background.rescan()
    return Json(report)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(1 << 20):
            yield chunk
