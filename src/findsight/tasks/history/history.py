"""`library.history`: who changed what and when, and taking it back."""

from __future__ import annotations

import builtins
from dataclasses import replace
from itertools import islice

from findsight.catalogue.arrivals import attach_arrivals
from findsight.catalogue.history.attachments import ATTACHED
from findsight.catalogue.history.changes import nodes_touched, span_of
from findsight.catalogue.history.erasing import erase_history
from findsight.catalogue.history.undoing import take_back
from findsight.core.checks import require_count
from findsight.core.errors import ForbiddenError, InputError, NotFoundError
from findsight.core.items import Item
from findsight.core.paths import PathLike
from findsight.ingest.files import show_captures
from findsight.store.bulk import roomy
from findsight.tasks.collecting.albums import nodes_of
from findsight.tasks.history.reader import Reader
from findsight.tasks.history.results import Change, Kept, UndoReport
from findsight.tasks.workspace import Workspace

MAX_LISTED = 1_000

_KEPT_LISTED = 100
_UNDID, _REDID = "Undid: ", "Redid: "


class History:
    """A change is one edit, bulk edit, import or the like. It is given as itself or by its id."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def list(
        self, item: Item | int | PathLike | None = None, *, k: int = 50, before: int | None = None
    ) -> builtins.list[Change]:
        """The latest `k` changes, or those older than the change `before`.

        With an item, they are the changes to it, each with its old and new values.
        """
        require_count("k", k, most=MAX_LISTED)
        with self._workspace.catalogue.view() as view:
            reader = Reader(self._workspace, view)
            if item is None:
                changes = reader.of_library(before)
            else:
                [node] = nodes_of(view, [item])
                view.require(node)
                changes = reader.of_item(node, before)
            return builtins.list(islice(changes, k))

    def get(self, change: Change | int, *, k: int = 100) -> Change:
        """A change with the old and new values of its first `k` items."""
        require_count("k", k, most=MAX_LISTED)
        with self._workspace.catalogue.view() as view:
            reader = Reader(self._workspace, view)
            found = reader.permitted(_id(change))
            span = span_of(view.db, found.id)
            nodes = nodes_touched(view.db, span)
            edits = reader.wording.edits(span, [None, *nodes[:k].tolist()])
            return replace(found, edits=edits, more=max(0, len(nodes) - k))

    def undo(self, change: Change | int | None = None) -> UndoReport:
        """Take back a change, or else your latest that still stands. Undo an undoing to redo.

        Whatever someone has changed or built on since is kept, and named in the report. If that
        is all of it, the undo is refused.
        """
        workspace = self._workspace
        with workspace.catalogue.view() as view:
            reader = Reader(workspace, view)
            target = reader.permitted(_id(change)) if change is not None else self._latest(reader)
            if target.summary == ATTACHED:
                raise InputError(f"change {target.id} is a late part of an import; undo that")
            if not target.can_undo:
                raise ForbiddenError("only its author or an archivist can undo this change")
        report = self._take_back(target)
        if report.change.summary.startswith(_REDID):  # its files may have come meanwhile
            attach_arrivals(workspace.store.catalogue, to_any_file=True)
        return report

    def clear(self) -> int:
        """Erase the history for good, and count its changes. Present values stay."""
        self._workspace.require("archivist", "erase the history")
        catalogue = self._workspace.store.catalogue
        with catalogue.write() as db:
            count = erase_history(db)
        catalogue.flush_log()
        return count

    def _take_back(self, target: Change) -> UndoReport:
        workspace = self._workspace
        with workspace.changing(_reversed(target)) as undoing, workspace.catalogue.view() as view:
            with roomy(db := undoing.db):
                outcome = take_back(db, span_of(db, target.id))
            for file in outcome.rejoined:
                show_captures(db, file)
            reader = Reader(workspace, view)
            rows = [(step.node, reader.wording.field(step)) for step in outcome.kept_rows]
            kept = dict.fromkeys(outcome.kept_values + rows)
            named = [reader.kept(*pair, target.id) for pair in islice(kept, _KEPT_LISTED)]
            if not outcome.has_changed:
                raise InputError(_why_not(target, named))
            db.execute("UPDATE changes SET undoes = ? WHERE id = ?", [target.id, undoing.id])
        with workspace.catalogue.view() as view:
            return UndoReport(Reader(workspace, view).change(undoing.id), named, len(kept))

    def _latest(self, reader: Reader) -> Change:
        for change in reader.of_library(None):
            is_own = change.author == self._workspace.author and change.summary != ATTACHED
            if is_own and not (change.undoes or change.undone_by):
                return change
        raise NotFoundError("there is no change of yours to undo")


def _id(change: Change | int) -> int:
    return change.id if isinstance(change, Change) else int(change)


def _reversed(change: Change) -> str:
    if not change.undoes:
        return _UNDID + change.summary
    verb = _REDID if change.summary.startswith(_UNDID) else _UNDID
    return verb + change.summary[len(_UNDID) :]


def _why_not(change: Change, kept: list[Kept]) -> str:
    if change.undone_by:
        return f"change {change.id} has been undone already, by change {change.undone_by}"
    if not kept:
        return f"nothing is left of change {change.id} to undo"
    what = f"{kept[0].field} of {kept[0].label}" if kept[0].label else f"its {kept[0].field}"
    hint = f"; undo change {kept[0].change} first" if kept[0].change else ""
    return f"change {change.id} cannot be undone, since later work rests on it ({what}){hint}"
