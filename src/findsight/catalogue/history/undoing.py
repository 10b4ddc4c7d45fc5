"""Taking a change back, wherever nothing later has built on it or written over it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from findsight.catalogue.albums import album_names
from findsight.catalogue.edits import Checked
from findsight.catalogue.history.changes import standing_after
from findsight.catalogue.history.tables import Row, Table, parse_row
from findsight.catalogue.history.values import OF_PEOPLE, Altered, Span, altered_by
from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.place_names import name_places
from findsight.catalogue.values import Source
from findsight.core.errors import InputError
from findsight.core.text import name_key
from findsight.store.database import scalar

_BATCH = 20_000  # fields
_TERM_IN_A_LOOP = """
    WITH RECURSIVE line (start, term) AS (
        SELECT term, broader FROM term_links
        UNION SELECT start, broader FROM line JOIN term_links USING (term)
    )
    SELECT start FROM line WHERE start = term
"""
_IS_RANGE = "key LIKE 'from %'"  # see `recording.adding`


class Step(NamedTuple):
    """What a change did to one row."""

    table: Table
    node: int | None
    before: Row | None
    after: Row | None


@dataclass
class Outcome:
    has_changed: bool = False
    kept_values: list[tuple[int, str]] = field(default_factory=list)  # by node and field
    kept_rows: list[Step] = field(default_factory=list)


def steps_of(db: sqlite3.Connection, change: int) -> list[Step]:
    """Latest first."""
    return _steps(db, "change = ? ORDER BY id DESC", [change])


def steps_to(db: sqlite3.Connection, change: int, node: int | None, most: int) -> list[Step]:
    """The first of those that concern one node, or none."""
    return _steps(
        db,
        f"node IS ? AND +change = ? AND NOT {_IS_RANGE} ORDER BY id LIMIT ?",
        [node, change, most],
    )


def _steps(db: sqlite3.Connection, condition: str, parameters: list[int | None]) -> list[Step]:
    table = cache(partial(Table.named, db))
    query = (
        f"SELECT table_name, node, before, after, {_IS_RANGE} FROM changed_rows WHERE {condition}"
    )
    steps = []
    for name, node, before, after, is_range in db.execute(query, parameters).fetchall():
        if is_range:
            steps += _added(db, table(name), *json.loads(after))
        else:
            steps.append(Step(table(name), node, parse_row(before), parse_row(after)))
    return steps


def _added(db: sqlite3.Connection, table: Table, first: int, last: int) -> list[Step]:
    """Those rows of a range that are still there."""
    query = f"SELECT id, {table.node} FROM {table.name} WHERE id BETWEEN ? AND ? ORDER BY id DESC"
    return [Step(table, node, None, {"id": id}) for id, node in db.execute(query, [first, last])]


def take_back(db: sqlite3.Connection, span: Span) -> Outcome:
    steps = steps_of(db, span.id)
    db.execute("SAVEPOINT undoing")
    outcome = _revert(db, span, steps, set())
    # A unit or an album that later work rests on has to stay, and so it stays whole.
    if staying := {s.node for s in outcome.kept_rows if s.table.name == "nodes" and not s.before}:
        held = [step for step in outcome.kept_rows if step.node in staying and not step.before]
        db.execute("ROLLBACK TO undoing")
        outcome = _revert(db, span, steps, staying)
        outcome.kept_rows += held
    db.execute("RELEASE undoing")
    _refuse_loops(db, [s.node for s in steps if s.table.name == "nodes" and s.before and s.after])
    if any(step.table.name == "term_links" for step in steps) and scalar(db, _TERM_IN_A_LOOP):
        raise InputError("a term would be narrower than itself; undo the later change first")
    _refuse_namesakes(album_names(db).values())
    return outcome


def _revert(
    db: sqlite3.Connection, span: Span, steps: list[Step], staying: set[int | None]
) -> Outcome:
    outcome, rows = Outcome(), _Rows(db)
    steps = [step for step in steps if step.node not in staying]
    # A node has to be back before its values are, and can only go after them.
    pending = rows.revert_all([step for step in steps if step.before])
    altered = (field for field in altered_by(db, span) if field.node not in staying)
    standing = standing_after(db, span.id)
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
