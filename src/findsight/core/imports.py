"""How a catalogue is to be imported, and what came of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict

from findsight.core.errors import InputError
from findsight.core.reports import Skipped

Repeated = Literal["skip", "first", "last", "merge"]
Namesakes = Literal["skip", "all"]
Conflicts = Literal["keep", "replace"]
ProblemKind = Literal["unmatched", "namesakes", "repeated", "date", "conflict", "value", "replaced"]


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    dry_run: bool = False
    name: str | None = None  # by which a later import corrects this one; else the file's path
    where: str | None = None  # only files that pass this filter are matched
    # For tables.
    columns: Mapping[str, str | None] = field(default_factory=dict)  # heading: field, or None
    match: str | None = None  # the heading of the column that names files; "" is none
    sheet: str | None = None
    encoding: str | None = None
    # What is otherwise only reported.
    day_first: bool | None = None  # whether 01/02/1891 is in February
    repeated: Repeated = "skip"  # several records name one file
    namesakes: Namesakes = "skip"  # one name fits several files
    conflicts: Conflicts = "keep"  # a person has entered another value


class ImportChoices(TypedDict, total=False):
    """`ImportOptions` as keyword arguments."""

    dry_run: bool
    name: str | None
    where: str | None
    columns: Mapping[str, str | None]
    match: str | None
    sheet: str | None
    encoding: str | None
    day_first: bool | None
    repeated: Repeated
    namesakes: Namesakes
    conflicts: Conflicts


def column_mapping(pairs: Iterable[str]) -> dict[str, str | None]:
    """`columns` from texts such as "Taken on=date". "Notes=" leaves that column out."""
    split = [pair.rpartition("=") for pair in pairs]
    if not all(sign for _, sign, _ in split):
        raise InputError('a column is mapped like "Taken on=date", or left out like "Notes="')
    return {heading: field.strip() or None for heading, _, field in split}


@dataclass
class ImportProblem:
    kind: ProblemKind
    source: str  # the catalogue's name
    origin: str  # such as "row 12"
    message: str


@dataclass(frozen=True)
class ImportColumn:
    heading: str
    field: str | None  # None where it is not stored
    matches: bool  # it names the files
    examples: list[str]


@dataclass
class ImportReport:
    """After a dry run, what the import would do."""

    dry_run: bool = False
    records: int = 0  # read
    matched: int = 0  # files that they describe
    units: int = 0  # descriptions that are kept as units
    # Files and units, by how this import changes what the catalogue says of them.
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    withdrawn: int = 0
    comments: int = 0  # that it brings, and that the library lacks
    columns: list[ImportColumn] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)  # all those of a workbook
    unmatched: list[ImportProblem] = field(default_factory=list)  # names that fit no file
    undescribed: list[Path] = field(default_factory=list)  # files without a record, beside others
    problems: list[ImportProblem] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)  # files of a folder that cannot be read
    notices: list[str] = field(default_factory=list)
    change: int | None = None  # in the history; None where nothing was changed
