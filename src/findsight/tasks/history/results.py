"""What the history tells."""

from dataclasses import dataclass
from datetime import datetime

from findsight.core.fields import Value


@dataclass(frozen=True)
class Edit:
    """One thing that a change did. In `before` and `after`, [] is a cleared field."""

    item: int | None
    label: str  # of the item, album or unit
    field: str
    before: list[Value] | None  # None where nothing had been entered
    after: list[Value] | None
    otherwise: list[Value]  # what then shows through: the file's values, or imported ones


@dataclass(frozen=True)
class Change:
    id: int
    time: datetime
    author: str | None  # the account; None is whoever has the library's folder
    summary: str
    undoes: int | None
    undone_by: int | None
    can_undo: bool  # by this viewer
    edits: list[Edit]  # of one item's history, and in `history.get`
    more: int = 0  # items that `edits` leaves out
    about: str | None = None  # in the library's history: the name of its only item


@dataclass(frozen=True)
class Kept:
    """What an undo left alone, since someone has changed it or built on it afterwards."""

    item: int | None
    label: str
    field: str
    change: int | None  # the latest one to that item


@dataclass(frozen=True)
class UndoReport:
    change: Change  # the undoing, which can be undone in its turn
    kept: list[Kept]  # the first hundred
    kept_in_all: int
