"""The history as one viewer reads it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from findsight.catalogue.history.attachments import ATTACHED
from findsight.catalogue.history.changes import changes_of, sole_node, span_of, undone_by
from findsight.catalogue.view import View
from findsight.core.errors import NotFoundError
from findsight.tasks.history.results import Change, Edit, Kept
from findsight.tasks.history.sight import Sight
from findsight.tasks.history.wording import Wording
from findsight.tasks.workspace import Workspace

_LAST = 2**63 - 1  # of the ids that SQLite holds


class Reader:
    def __init__(self, workspace: Workspace, view: View) -> None:
        self._db = view.db
        self._sight = Sight(workspace, view)
        self._undone = undone_by(view.db)
        self.wording = Wording(view.db, self._sight.hides)

    def change(self, id: int, *, is_shown: bool = True, edits: Iterable[Edit] = ()) -> Change:
        query = "SELECT time, author, summary, undoes FROM changes WHERE id = ?"
        time, author, summary, undoes = self._db.execute(query, [id]).fetchone()
        summary = summary if is_shown else "Changed this with other items"
        can_undo = is_shown and summary != ATTACHED and self._sight.may_undo(id, author)
        when = datetime.fromtimestamp(int(time), UTC)
        return Change(id, when, author, summary, undoes, self._undone.get(id), can_undo, [*edits])

    def permitted(self, id: int) -> Change:
        if not self._sight.shows(span_of(self._db, id)):
            raise NotFoundError(f"there is no change {id}")
        return self.change(id)

    def of_library(self, before: int | None) -> Iterator[Change]:
        query = "SELECT id FROM changes WHERE id < ? ORDER BY id DESC"
        for (id,) in self._db.execute(query, [min(max(before or _LAST, 0), _LAST)]).fetchall():
            if self._sight.shows(span := span_of(self._db, id)):
                change, name = self.change(id), self.wording.label(sole_node(self._db, span))
                yield change if name in change.summary else replace(change, about=name)

    def of_item(self, node: int, before: int | None) -> Iterator[Change]:
        for id in changes_of(self._db, node):
            if before and id >= before:
                continue
            span = span_of(self._db, id)
            if edits := self.wording.edits(span, [node]):
                yield self.change(id, is_shown=self._sight.shows(span), edits=edits)

    def kept(self, node: int | None, field: str, undone: int) -> Kept:
        later = (change for change in changes_of(self._db, node or 0) if change > undone)
        seen = (change for change in later if self._sight.shows(span_of(self._db, change)))
        return Kept(node, self.wording.label(node), field, next(seen, None))
