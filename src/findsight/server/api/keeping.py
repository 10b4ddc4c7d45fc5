"""Filling and looking after the library."""

from fastapi import APIRouter, Response

from findsight.core.reports import AddReport, CheckReport, DescriptorInfo, RemoveReport, Skipped
from findsight.server.api.shared import AsArchivist, Here, Json, RoleFirst
from findsight.server.bodies import (
    AddBody,
    DescriptorBody,
    IndexingBody,
    RemoveBody,
    ServerStatus,
)

router = APIRouter(route_class=RoleFirst)


@router.get("/descriptors", response_model=list[DescriptorInfo])
def descriptors(here: Here) -> Response:
    """The ways of comparing pictures."""
    return Json(here.library.descriptors.list())


@router.put("/descriptors/{name}", response_model=list[DescriptorInfo])
def switch_descriptor(here: AsArchivist, name: str, body: DescriptorBody) -> Response:
    """Switch a descriptor on or off. The pictures are described in the background."""
    choices = here.library.descriptors
    (choices.enable if body.enabled else choices.disable)(name, wait=False)
    here.background.rescan()
    return descriptors(here)


@router.get("/status", response_model=ServerStatus)
def status(here: Here) -> Response:
    """Tell what the library holds, and how far indexing has come."""
    # Asked first, so that "not busy" never comes with counts from before the end.
    busy, paused = here.background.is_busy, here.background.paused
    own = vars(here.library.status())
    return Json(ServerStatus(**own, busy=busy, paused=paused, account=here.account))


@router.get("/skipped", response_model=list[Skipped])
def skipped(here: AsArchivist) -> Response:
    """The files and folders that could not be indexed, each with its reason."""
    return Json(here.library.skipped())


@router.put("/indexing", response_model=ServerStatus)
def set_indexing(here: AsArchivist, body: IndexingBody) -> Response:
    """Pause or resume background indexing."""
    here.background.paused = body.paused
    return status(here)


@router.post("/add", response_model=AddReport, responses={202: {"description": "Noted"}})
def add(here: AsArchivist, body: AddBody) -> Response:
    """Index folders or files, and watch them from now on."""
    verb = here.library.add if body.wait else here.library.include
    report = verb(*body.paths, exclude=body.exclude, unexclude=body.unexclude)
    if body.wait:
        return Json(report)
    here.background.rescan()
    return Response(status_code=202)


@router.post("/remove", response_model=RemoveReport)
def remove(here: AsArchivist, body: RemoveBody) -> Response:
    """Erase all that was derived from these paths. The files themselves are not touched."""
    return Json(here.library.remove(*body.paths))


@router.post("/prune", response_model=RemoveReport)
def prune(here: AsArchivist) -> Response:
    """Forget the files that have gone, and what people wrote about them."""
    return Json(here.library.prune())


@router.post("/check", response_model=CheckReport)
def check(here: AsArchivist) -> Response:
    """Verify the library, and rebuild the derived parts that are damaged or missing."""
    return Json(here.library.check())
