"""Returning recorded rows to what they were, unless something has built on them."""

import sqlite3
from collections import defaultdict

from findsight.catalogue.history.rows import Step, delete_from, ranges, steps_in
from findsight.catalogue.history.tables import Row, Table
from findsight.catalogue.history.values import OF_PEOPLE
from findsight.store.database import scalar


class Reverter:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.has_changed = False
        self._db = db
        self._referrers: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
        for table, column, parent, key in db.execute(
            """SELECT name, "from", "table", "to" FROM sqlite_schema, pragma_foreign_key_list(name)
            WHERE type = 'table'"""
        ).fetchall():
            counts = f" AND {OF_PEOPLE}" if table == "fields" else ""
            query = f'SELECT 1 FROM {table} WHERE {table}."{column}" = {{}}{counts}'
            self._referrers[parent].append((query, key))

    def revert_all(self, steps: list[Step]) -> list[Step]:
        """Returns those that cannot be. One may have to wait for another, as for its parent."""
        while len(left := [step for step in steps if not self._revert(step)]) < len(steps):
            steps = left
        return left

    def delete_added(self, change: int, steps: list[Step], staying: set[int | None]) -> list[Step]:
        """Like `revert_all`, with the rows of the change's ranges, most of which go at once."""
        added = ranges(self._db, change)
        for each in added:
            table = each.table
            tests = [
                f"NOT EXISTS ({query.format('own.' + (key or 'id'))})"
                for query, key in self._referrers[table.name]
            ]
            if table.node:
                tests.append(f"own.{table.node} NOT IN ({', '.join(map(str, staying - {None}))})")
            while delete_from(self._db, each, " AND ".join(tests) or "1"):  # a level at a time
                self.has_changed = True
        left = (step for each in added for step in steps_in(self._db, each))
        return self.revert_all([*steps, *(step for step in left if step.node not in staying)])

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
            scalar(self._db, query.format("?"), [row[key or table.key[0]]])
            for query, key in self._referrers[table.name]
        )


def _agree(one: Row | None, other: Row | None, columns: list[str]) -> bool:
    if one is None or other is None:
        return one is other
    return all(one[column] == other[column] for column in columns)
