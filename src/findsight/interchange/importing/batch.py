"""The records of one catalogue, on their way in."""

from dataclasses import dataclass, field

from findsight.core.imports import ImportProblem, ImportReport, ProblemKind
from findsight.interchange.records import Record


@dataclass
class Batch:
    name: str  # for people, such as the file's name
    place: str | None  # its path or address, by which it is known again; an upload has none
    records: list[Record] = field(default_factory=list)
    is_complete: bool = True  # what it said before and now lacks is withdrawn; a harvest is not
    is_clean: bool = False  # its fields have been through `cleaning`
    report: ImportReport = field(default_factory=ImportReport)  # of reading it

    def problem(self, kind: ProblemKind, origin: str, message: str) -> ImportProblem:
        return ImportProblem(kind, self.name, origin, message)
