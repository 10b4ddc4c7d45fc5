"""The records of one catalogue, on their way in."""

import re
from dataclasses import dataclass, field

from findsight.core.errors import LimitError
from findsight.core.imports import ImportProblem, ImportReport, ProblemKind
from findsight.interchange.records import Record

MAX_DEPTH = 64

_ADDRESS = re.compile(r"(oai|urn|hdl|ark|doi|https?):\S+")


@dataclass
class Batch:
    name: str  # for people, such as the file's name
    place: str | None  # its path or address, by which it is known again; an upload has none
    records: list[Record] = field(default_factory=list)
    is_complete: bool = True  # what it said before and now lacks is withdrawn; a harvest is not
    is_clean: bool = False  # its fields have been through `cleaning`
    is_export: bool = False  # of Findsight, perhaps of this very library; see `echoes`
    report: ImportReport = field(default_factory=ImportReport)  # of reading it

    def problem(self, kind: ProblemKind, origin: str, message: str) -> ImportProblem:
        return ImportProblem(kind, self.name, origin, message)

    def require_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise LimitError(f"{self.name}: units can be nested at most {MAX_DEPTH} deep")


def is_universal(key: str | None) -> bool:
    """Whether a key, such as oai:example.org:12, means one record in whichever file it comes."""
    return key is not None and _ADDRESS.fullmatch(key) is not None


def drop_deleted(batches: list[Batch]) -> None:
    """Leave out the records that are withdrawn further on, as on a later page of a harvest."""
    deleted: set[str | None] = set()
    for batch in reversed(batches):
        if deleted or any(record.deleted for record in batch.records):
            kept = []
            for record in reversed(batch.records):
                if record.deleted and record.key:
                    deleted.add(record.key)
                if record.deleted or record.key not in deleted:
                    kept.append(record)
            batch.records = kept[::-1]
            deleted = set(filter(is_universal, deleted))
