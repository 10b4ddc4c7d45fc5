"""The routes under /api. Each is a verb of the library, and files are served by id only."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.responses import FileResponse

from findsight.core.items import Item, Line, Reason, Tracing
from findsight.core.plain import SearchResult, to_json
from findsight.core.reports import AddReport, CheckReport, DescriptorInfo, RemoveReport, Skipped
from findsight.core.text import readable
from findsight.ingest.background import Background
from findsight.library import Library
from findsight.search.query import Example, Preview, query_of
from findsight.server.bodies import (
    AddBody,
    DescriptorBody,
    EditBody,
    ExplainBody,
    IndexingBody,
    Problem,
    RemoveBody,
    SearchBody,
    ServerStatus,
    Upload,
)
from findsight.server.guards import MAX_UPLOAD_BYTES
from findsight.server.uploads import Uploads


@dataclass(frozen=True)
class Served:
    library: Library
    background: Background
    uploads: Uploads


async def _served(request: Request) -> Served:
    served: Served = request.app.state.served
    return served


Here = Annotated[Served, Depends(_served)]


class Json(Response):
    """The same text as the command's --json."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return to_json(content).encode()


class Jpeg(Response):
    media_type = "image/jpeg"


class Png(Response):
    media_type = "image/png"


File = Annotated[bytes, Body(media_type="application/octet-stream")]

# With `v`, such as the item's sha256, the address changes whenever the picture does.
Version = Annotated[str | None, Query(alias="v", description="Any text; allows caching")]


def _jpeg(content: bytes, version: str | None = None) -> Response:
    return Jpeg(
        content, headers={"Cache-Control": "private, max-age=600" if version else "no-store"}
    )


router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem}, 503: {"model": Problem}})


@router.post("/search", response_model=SearchResult)
def search(here: Here, body: SearchBody) -> Response:
    """Search with any query tree."""
    options = dict(vars(body))
    part = options.pop("query")
    query = part if isinstance(part, str | None) else part.to_query(here.uploads)
    return Json(here.library.search(query, **options))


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
    return Json(here.library.explain(body.query.to_query(here.uploads), id))


@router.get("/trace", response_model=Tracing)
def trace(here: Here, item: int = 0, upload: str | None = None, detail: float = 0.5) -> Response:
    """The outlines of an item or an upload, as strokes. `detail` is 0 to 1."""
    example = Example(Preview(here.uploads.get(upload)) if upload else item)
    return Json(here.library.trace(example, detail=detail))


@router.post("/lines", response_class=Png, max_body_size=MAX_UPLOAD_BYTES)
def lines(here: Here, picture: File) -> Response:
    """The lines in a picture of a drawing, as they are searched. The body is the file itself."""
    return Png(here.library.lines(picture))


@router.get("/descriptors", response_model=list[DescriptorInfo])
def descriptors(here: Here) -> Response:
    """The ways of comparing pictures."""
    return Json(here.library.descriptors.list())


@router.put("/descriptors/{name}", response_model=list[DescriptorInfo])
def switch_descriptor(here: Here, name: str, body: DescriptorBody) -> Response:
    """Switch one on or off. The pictures are described in the background."""
    choices = here.library.descriptors
    (choices.enable if body.enabled else choices.disable)(name, wait=False)
    here.background.rescan()
    return descriptors(here)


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
    return Upload(here.uploads.put(Preview.of(picture).jpeg))


@router.get("/uploads/{id}", response_class=Jpeg)
def upload_preview(here: Here, id: str) -> Response:
    return _jpeg(here.uploads.get(id))


@router.get("/items/{id}", response_model=Item)
def item(here: Here, id: int) -> Response:
    return Json(here.library.item(id))


@router.patch("/items/{id}", response_model=Item)
def edit(here: Here, id: int, body: EditBody) -> Response:
    """Set fields in the catalogue. An empty text clears one; null returns it to the file's."""
    return Json(here.library.edit(id, body.fields))


@router.get("/items/{id}/preview", response_class=Jpeg)
def preview(here: Here, id: int, version: Version = None) -> Response:
    """A small JPEG, which is there even when the file's drive is not."""
    return _jpeg(here.library.preview(id), version)


@router.get("/items/{id}/picture", response_class=Jpeg)
def picture(here: Here, id: int, size: int = 2048, version: Version = None) -> Response:
    """A JPEG of at most `size` pixels a side, whatever the file's format."""
    return _jpeg(here.library.picture(id, size), version)


@router.get("/items/{id}/original", response_class=FileResponse)
def original(here: Here, id: int) -> Response:
    """The file itself, as a download."""
    path = here.library.original(id)
    return FileResponse(path, filename=readable(path.name), media_type="application/octet-stream")


@router.get("/status", response_model=ServerStatus)
def status(here: Here) -> Response:
    # Asked first, so that "not busy" never comes with counts from before the end.
    busy, paused = here.background.is_busy, here.background.paused
    return Json(ServerStatus(**vars(here.library.status()), busy=busy, paused=paused))


@router.get("/skipped", response_model=list[Skipped])
def skipped(here: Here) -> Response:
    """The files and folders that could not be indexed, each with its reason."""
    return Json(here.library.skipped())


@router.put("/indexing", response_model=ServerStatus)
def set_indexing(here: Here, body: IndexingBody) -> Response:
    """Pause or resume background indexing."""
    here.background.paused = body.paused
    return status(here)


@router.post("/add", response_model=AddReport, responses={202: {"description": "Noted"}})
def add(here: Here, body: AddBody) -> Response:
    """Index folders or files, and watch them from now on."""
    verb = here.library.add if body.wait else here.library.include
    report = verb(*body.paths, exclude=body.exclude, unexclude=body.unexclude)
    if body.wait:
        return Json(report)
    here.background.rescan()
    return Response(status_code=202)


@router.post("/remove", response_model=RemoveReport)
def remove(here: Here, body: RemoveBody) -> Response:
    """Erase all that was derived from these paths. The files themselves are not touched."""
    return Json(here.library.remove(*body.paths))


@router.post("/prune", response_model=RemoveReport)
def prune(here: Here) -> Response:
    """Forget the files that have gone, and what people wrote about them."""
    return Json(here.library.prune())


@router.post("/check", response_model=CheckReport)
def check(here: Here) -> Response:
    """Verify the library, and rebuild the derived parts that are damaged or missing."""
    return Json(here.library.check())
