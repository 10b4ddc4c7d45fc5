"""Importing a catalogue that is sent. No request can name a file of the server, or an address."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from findsight.core.imports import Conflicts, ImportReport, Namesakes, Repeated, column_mapping
from findsight.search.parts import Body
from findsight.server.api.shared import AsArchivist, File, Json, RoleFirst
from findsight.server.guards import MAX_UPLOAD_BYTES

router = APIRouter(route_class=RoleFirst)

_LISTED = 200


class ImportQuery(Body):
    file_name: str = Field("catalogue", description="By which a corrected file is known again")
    dry_run: bool = False
    map: list[str] = Field([], description="HEADING=field, or HEADING= to leave a column out")
    match: str | None = Field(None, description="The heading of the column that names files")
    where: str | None = None
    name: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    repeated: Repeated = "skip"
    namesakes: Namesakes = "skip"
    conflicts: Conflicts = "keep"


@dataclass
class Imported:
    report: ImportReport  # with the first 200 of each kind of problem
    totals: dict[str, int]  # by that kind, and "undescribed"


@router.post("/import", response_model=Imported, max_body_size=MAX_UPLOAD_BYTES)
def import_catalogue(
    here: AsArchivist, file: File, query: Annotated[ImportQuery, Query()]
) -> Response:
    """Import a catalogue, or report what that would do.

    The body is a spreadsheet, or a file in one of the standard formats.
    """
    choices = query.model_dump()
    choices["columns"] = column_mapping(choices.pop("map"))
    return Json(_abridged(here.library.import_upload(file, **choices)))


def _abridged(report: ImportReport) -> Imported:
    totals = Counter(unmatched=len(report.unmatched), undescribed=len(report.undescribed))
    listed = []
    for problem in report.problems:
        totals[problem.kind] += 1
        if totals[problem.kind] <= _LISTED:
            listed.append(problem)
    report.problems = listed
    del report.unmatched[_LISTED:], report.undescribed[_LISTED:]
    return Imported(report, dict(totals))
