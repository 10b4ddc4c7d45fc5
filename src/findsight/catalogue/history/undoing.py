"""Taking a change back, wherever nothing later has built on it or written over it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from findsight.catalogue.albums import album_names
from findsight.catalogue.edits import Checked
from findsight.catalogue.history.changes import standing_after
from findsight.catalogue.history.rows import Step, steps_of
from findsight.catalogue.history.tables import Row, Table
from findsight.catalogue.history.values import OF_PEOPLE, Altered, Span, altered_by
from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.place_names import name_places
from findsight.catalogue.values import Source
from findsight.core.errors import InputError
from findsight.core.text import name_key
from findsight.store.database import scalar

_BATCH = 20_000  # fields
_RESTATED = """
    SELECT node FROM json_each(?) CROSS JOIN changed_rows
    ON change = value AND table_name = 'statements'
"""
_TERM_IN_A_LOOP = """
    WITH RECURSIVE line (start, term) AS (
        SELECT term, broader FROM term_links
        UNION SELECT start, broader FROM line JOIN term_links USING (term)
    )
    SELECT start FROM line WHERE start = term
"""


@dataclass
class Outcome:
    has_changed: bool = False
    kept_values: list[tuple[int, str]] = field(default_factory=list)  # by node and field
    kept_rows: list[Step] = field(default_factory=list)
    rejoined: list[int] = field(default_factory=list)  # files of which another may now be shown


def take_back(db: sqlite3.Connection, span: Span) -> Outcome:
    steps = [step for step in steps_of(db, span.id) if not _is_derived(step)]
    standing = standing_after(db, span.id)
    # A node's imported values follow from its statement, so the two stay or go together.
    restated = {node for (node,) in db.execute(_RESTATED, [str(list(standing))])}
    held = [step for step in steps if step.table.name == "statements" and step.node in restated]
    db.execute("SAVEPOINT undoing")
    outcome = _revert(db, span, steps, standing, {step.node for step in held})
    # A unit or an album that later work rests on has to stay, and so it stays whole.
    if needed := [s for s in outcome.kept_rows if s.table.name == "nodes" and not s.before]:
        held += needed
        db.execute("ROLLBACK TO undoing")
        outcome = _revert(db, span, steps, standing, {step.node for step in held})
    db.execute("RELEASE undoing")
    outcome.kept_rows += held
    outcome.rejoined = [s.node for s in steps if s.node and s.table.name == "manifestations"]
    _refuse_loops(db, [s.node for s in steps if s.table.name == "nodes" and s.before and s.after])
    if any(step.table.name == "term_links" for step in steps) and scalar(db, _TERM_IN_A_LOOP):
        raise InputError("a term would be narrower than itself; undo the later change first")
    _refuse_namesakes(album_names(db).values())
    return outcome


def _is_derived(step: Step) -> bool:
    """Which of an item's files is shown depends on which are present now."""
    table, _, before, after = step
    if table.name == "nodes" and before and after:
        return before | {"shown": after["shown"]} == after
    return table.name == "links" and (before or after or {})["type"] == "manifestation"


def _revert(
    db: sqlite3.Connection,
    span: Span,
    steps: list[Step],
    standing: set[int],
    staying: set[int | None],
) -> Outcome:
    outcome, rows = Outcome(), _Rows(db)
    steps = [step for step in steps if step.node not in staying]
    # A node has to be back before its values are, and can only go after them.
    pending = rows.revert_all([step for step in steps if step.before])
    altered = (field for field in altered_by(db, span) if field.node not in staying)
    while batch := list(islice(altered, _BATCH)):
        _revert_values(db, batch, standing, outcome)
    outcome.kept_rows = rows.revert_all([step for step in steps if not step.before] + pending)
    outcome.has_changed |= rows.has_changed
    db.execute(  # gives each a new revision
        "UPDATE nodes SET shown = shown WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps([step.node for step in steps])],
    )
    return outcome


def _revert_values(
    db: sqlite3.Connection, fields: list[Altered], standing: set[int], outcome: Outcome
) -> None:
    query = "SELECT nodes.id FROM json_each(?) CROSS JOIN nodes ON nodes.id = value"
    existing = {node for (node,) in db.execute(query, [str(list({f.node for f in fields}))])}
    earlier: defaultdict[Source, dict[int, Checked]] = defaultdict(lambda: defaultdict(dict))
    moved = set()
    for node, name, source, before, after, now, replaced_by in fields:
        # A later change counts even where it has arrived at the same value.
        if node in existing and now == after and standing.isdisjoint(replaced_by):
            earlier[source][node][name] = before or None
            if name in ("latitude", "longitude"):
                moved.add(node)
        elif now != before:
            outcome.kept_values.append((node, name))
    for source, changes in earlier.items():
        set_many_fields(db, source, changes)
        outcome.has_changed = True
    name_places(db, list(moved))


class _Rows:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.has_changed = False
        self._db = db
        self._referrers: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
        for table, column, parent, key in db.execute(
            """SELECT name, "from", "table", "to" FROM sqlite_schema, pragma_foreign_key_list(name)
            WHERE type = 'table'"""
        ).fetchall():
            counts = f" AND {OF_PEOPLE}" if table == "fields" else ""
            query = f'SELECT 1 FROM {table} WHERE "{column}" = ?{counts}'
            self._referrers[parent].append((query, key))

    def revert_all(self, steps: list[Step]) -> list[Step]:
        """Returns those that cannot be. One may have to wait for another, as for its parent."""
        while len(left := [step for step in steps if not self._revert(step)]) < len(steps):
            steps = left
        return left

    def _revert(self, step: Step) -> bool:
        table, _, before, after = step
        known = before or after or {}
        columns = [column for column in table.columns if column in known]
        if before and after:  # the others may have changed by a rescan
            columns = [column for column in columns if before[column] != after[column]]
        names = ", ".join(f'"{column}"' for column in columns)
        marks = ", ".join("?" * len(columns))
        where = " AND ".join(f'"{column}" = ?' for column in table.key)
        key = [known[column] for column in table.key]
        found = self._db.execute(f"SELECT {names} FROM {table.name} WHERE {where}", key).fetchone()
        now = found and dict(zip(columns, found, strict=True))
        if _agree(now, before, columns):
            return True
        # A position shifts with the neighbours, which is no later work on the row itself.
        if not _agree(now, after, [c for c in columns if before or c != "position"]):
            return False
        try:
            if before is None:
                if self._is_needed(table, known):
                    return False
                self._db.execute(f"DELETE FROM {table.name} WHERE {where}", key)
            else:
                values = [before[column] for column in columns]
                if after is None:
                    statement = f"INSERT INTO {table.name} ({names}) VALUES ({marks})"
                else:
                    statement = f"UPDATE {table.name} SET ({names}) = ({marks}) WHERE {where}"
                    values += key
                self._db.execute(statement, values)
        except sqlite3.IntegrityError:  # what it refers to has gone, or its name is taken
            return False
        self.has_changed = True
        return True

    def _is_needed(self, table: Table, row: Row) -> bool:
        return any(
            scalar(self._db, query, [row[key or table.key[0]]])
            for query, key in self._referrers[table.name]
        )


def _agree(one: Row | None, other: Row | None, columns: list[str]) -> bool:
    if one is None or other is None:
        return one is other
    return all(one[column] == other[column] for column in columns)


def _refuse_loops(db: sqlite3.Connection, moved: list[int | None]) -> None:
    query = """
        WITH RECURSIVE line (start, node) AS (
            SELECT id, above FROM nodes WHERE id IN (SELECT value FROM json_each(?))
            AND EXISTS (SELECT 1 FROM nodes AS part WHERE part.above = nodes.id)
            UNION SELECT start, above FROM line JOIN nodes ON id = node
        )
        SELECT start FROM line WHERE start = node
    """
    if node := scalar(db, query, [json.dumps(moved)]):
        raise InputError(f"unit {node} would lie inside itself; undo the later move first")


def _refuse_namesakes(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name_key(name) in seen:
            raise InputError(f"there is another album called {name!r} now; rename that first")
        seen.add(name_key(name))
