"""`library.history`: who changed what and when, and taking it back."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from findsight.catalogue.history.changes import changes_of, nodes_touched, span_of, undone_by
from findsight.catalogue.history.erasing import erase_history
from findsight.catalogue.history.undoing import Outcome, take_back
from findsight.catalogue.view import View
from findsight.core.checks import require_count
from findsight.core.errors import ForbiddenError, InputError, NotFoundError
from findsight.core.items import Item
from findsight.core.paths import PathLike
from findsight.tasks.collecting.albums import nodes_of
from findsight.tasks.history.results import Change, Edit, Kept, UndoReport
from findsight.tasks.history.sight import Sight
from findsight.tasks.history.wording import Wording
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
            reader = _Reader(self._workspace, view)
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
            reader = _Reader(self._workspace, view)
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
        with workspace.changing("") as undoing, workspace.catalogue.view() as view:
            db, reader = undoing.db, _Reader(self._workspace, view)
            target = reader.permitted(_id(change)) if change is not None else self._latest(reader)
            if not target.can_undo:
                raise ForbiddenError("only its author or an archivist can undo this change")
            outcome = take_back(db, span_of(db, target.id))
            kept = builtins.list(islice(reader.kept(outcome, target.id), _KEPT_LISTED))
            if not outcome.has_changed:
                raise InputError(_why_not(target, kept))
            undoing.summary = _reversed(target)
            db.execute("UPDATE changes SET undoes = ? WHERE id = ?", [target.id, undoing.id])
        with workspace.catalogue.view() as view:
            count = len(outcome.kept_values) + len(outcome.kept_rows)
            return UndoReport(_Reader(self._workspace, view).change(undoing.id), kept, count)

    def clear(self) -> int:
        """Erase the history for good, and count its changes. Present values stay."""
        if self._workspace.role != "archivist":
            raise ForbiddenError("only an archivist can erase the history")
        catalogue = self._workspace.store.catalogue
        with catalogue.write() as db:
            count = erase_history(db)
        catalogue.flush_log()
        return count

    def _latest(self, reader: _Reader) -> Change:
        for change in reader.of_library(None):
            if change.author == self._workspace.author and not (change.undoes or change.undone_by):
                return change
        raise NotFoundError("there is no change of yours to undo")


class _Reader:
    def __init__(self, workspace: Workspace, view: View) -> None:
        self._db = view.db
        self._sight = Sight(workspace, view)
        self._undone = undone_by(view.db)
        self.wording = Wording(view.db, self._sight.hides)

    def change(self, id: int, *, is_shown: bool = True, edits: Iterable[Edit] = ()) -> Change:
        query = "SELECT time, author, summary, undoes FROM changes WHERE id = ?"
        time, author, summary, undoes = self._db.execute(query, [id]).fetchone()
        summary = summary if is_shown else "Changed this with other items"
        can_undo = is_shown and self._sight.may_undo(id, author)
        when = datetime.fromtimestamp(int(time), UTC)
        return Change(id, when, author, summary, undoes, self._undone.get(id), can_undo, [*edits])

    def permitted(self, id: int) -> Change:
        if not self._sight.shows(span_of(self._db, id)):
            raise NotFoundError(f"there is no change {id}")
        return self.change(id)

    def of_library(self, before: int | None) -> Iterator[Change]:
        query = "SELECT id FROM changes WHERE id < ? ORDER BY id DESC"
        for (id,) in self._db.execute(query, [float(before or "inf")]).fetchall():
            if self._sight.shows(span_of(self._db, id)):
                yield self.change(id)

    def of_item(self, node: int, before: int | None) -> Iterator[Change]:
        for id in changes_of(self._db, node):
            if before and id >= before:
                continue
            span = span_of(self._db, id)
            if edits := self.wording.edits(span, [node]):
                yield self.change(id, is_shown=self._sight.shows(span), edits=edits)

    def kept(self, outcome: Outcome, undone: int) -> Iterator[Kept]:
        rows = ((step.node, self.wording.field(step)) for step in outcome.kept_rows)
        for node, field in (*outcome.kept_values, *rows):
            later = (c for c in changes_of(self._db, node or 0) if c > undone)
            seen = (c for c in later if self._sight.shows(span_of(self._db, c)))
            yield Kept(node, self.wording.label(node), field, next(seen, None))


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
