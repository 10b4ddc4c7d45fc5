"""Recorded rows as people would name them."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence

from findsight.catalogue.history.rows import Step, steps_to
from findsight.catalogue.history.tables import Row
from findsight.catalogue.history.values import Span, altered_by
from findsight.catalogue.namesakes import without_number
from findsight.core.fields import Value
from findsight.store.database import scalar
from findsight.tasks.history.results import Edit

_ROWS_TOLD = 100  # of one node
_LINKS = {
    "manifestation": "version of",
    "member": "album",
    "distinct": "no copy of",
    "best": "best copy",
}
_TABLES = {
    "searches": "saved search",
    "statements": "imported record",
    "term_labels": "label of a term",
    "term_links": "broader term",
}
_TELLING_COLUMNS = ("text", "name")
_LABEL = """
    SELECT value FROM (
        SELECT 0 AS age, name, value FROM fields WHERE node = :node AND wins
        UNION ALL SELECT 1.0 / until, name, value FROM past_fields WHERE node = :node
    )
    WHERE name IN ('title', 'name') AND value NOT NULL ORDER BY age, name DESC
"""
_BENEATH = """
    SELECT source, value FROM fields WHERE node = ? AND name = ? AND source < ? ORDER BY id
"""


class Wording:
    def __init__(self, db: sqlite3.Connection, is_hidden: Callable[[int], bool]) -> None:
        self._db = db
        self._is_hidden = is_hidden

    def edits(self, span: Span, nodes: Sequence[int | None]) -> list[Edit]:
        """What the change did to `nodes`. None stands for what belongs to no node."""
        edits = []
        for node in nodes:
            label = self.label(node)
            for step in steps_to(self._db, span.id, node, _ROWS_TOLD):
                edits += [Edit(node, label, *told, []) for told in self._told(step)]
            for altered in altered_by(self._db, span, [node]) if node else ():
                beneath = self._beneath(altered.node, altered.name, altered.source)
                before, after = _entered(altered.before), _entered(altered.after)
                edits.append(Edit(node, label, altered.name, before, after, beneath))
        return edits

    def label(self, node: int | None) -> str:
        if node is None:
            return ""
        if self._is_hidden(node):
            return "something that is withheld"
        return without_number(str(scalar(self._db, _LABEL, {"node": node}) or f"item {node}"))

    def field(self, step: Step) -> str:
        row = step.before or step.after or {}
        match step.table.name:
            case "links":
                return _LINKS.get(row["type"], str(row["type"]))
            case "nodes":
                return "part of" if step.before and step.after else str(row["kind"])
        return _TABLES.get(step.table.name, step.table.name.removesuffix("s"))

    def _told(self, step: Step) -> Iterator[tuple[str, list[Value] | None, list[Value] | None]]:
        """Nothing for a row that has only shifted, or whose values are told one by one."""
        before, after = (row and self._gist(step, row) for row in (step.before, step.after))
        if before != after and step.table.name != "statements":
            yield self.field(step), before or None, after or None

    def _gist(self, step: Step, row: Row) -> list[Value]:
        if step.table.name == "links":
            return [self.label(row["target"])]
        if step.table.name == "nodes" and step.before and step.after:
            above = row["unit"] or (row["parent"] if row["kind"] == "unit" else None)
            return [self.label(above)] if above else []
        if step.table.name == "manifestations":
            return [row["role"] or f"file {row['position'] + 1}"]
        return [without_number(next(filter(None, map(row.get, _TELLING_COLUMNS)), "added"))]

    def _beneath(self, node: int, name: str, source: int) -> list[Value]:
        rows = self._db.execute(_BENEATH, [node, name, source]).fetchall()
        highest = max((by for by, _ in rows), default=None)
        return [value for by, value in rows if by == highest and value is not None]


def _entered(values: list[Value | None]) -> list[Value] | None:
    given = [without_number(v) if isinstance(v, str) else v for v in values if v is not None]
    return given if values else None
