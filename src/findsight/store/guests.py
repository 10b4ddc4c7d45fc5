"""Connections on which no query can reach what is kept from guests.

SQLite looks a name up among a connection's temporary views first. So each table below is shadowed
by a view of its name, and the queries that guests run are the same as everybody's.
"""

import sqlite3
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from findsight.core.errors import ForbiddenError
from findsight.store.database import Database, scalar

ALWAYS_PUBLIC = ("width", "height", "page", "pages", "shot", "shots", "duration", "level")
"""The fields without which pictures cannot be laid out, or put in their order."""

# A plus keeps the planner to the index that it would choose without the test.
_IS_PUBLIC = f"(+{{0}} IN {ALWAYS_PUBLIC} OR +{{0}} IN main.published_fields)"
_NAMES_COLLECTION = "+name = 'title' AND +node IN (SELECT node FROM main.published)"
_FROM_THE_PUBLISHED_FOLDER = """ifnull(substr(own.path, (
    WITH RECURSIVE line (node) AS (
        SELECT own.node UNION ALL SELECT parent FROM line JOIN main.nodes ON id = node
    )
    SELECT min(start) FROM line CROSS JOIN main.published USING (node)
)), CAST('.' AS BLOB))"""


@dataclass(frozen=True)
class _Shadow:
    rows: str = "1"
    columns: dict[str, str] = field(default_factory=dict)  # those that read otherwise


_SHADOWS = {
    "fields": _Shadow(f"{_IS_PUBLIC.format('name')} OR {_NAMES_COLLECTION}"),
    "annotations": _Shadow(_IS_PUBLIC.format("field")),
    "folders": _Shadow(columns={"path": _FROM_THE_PUBLISHED_FOLDER, "problem": "NULL"}),
    "files": _Shadow(
        columns={
            "name": "iif('name' IN main.published_fields, name, CAST(node AS BLOB))",
            "stem": "iif('name' IN main.published_fields, stem, CAST(node AS TEXT))",
        }
    ),
    "settings": _Shadow("name NOT IN ('model_folder', 'notice', 'progress')"),
    "searches": _Shadow("0"),
    # A quote would give its field away, and an author's name is half of a login.
    "comments": _Shadow(
        "'comment' IN main.published_fields AND (field IS NULL OR field IN main.published_fields)",
        {"author": "NULL"},
    ),
    **dict.fromkeys(
        ("terms", "term_labels", "term_links"), _Shadow("'tag' IN main.published_fields")
    ),
}


def is_for_guests(db: sqlite3.Connection) -> bool:
    return bool(scalar(db, "SELECT 1 FROM sqlite_temp_master WHERE name = 'fields'"))


class GuestDatabase(Database):
    """A second pool of connections to the `catalogue`, which only read."""

    def __init__(self, catalogue: Database) -> None:
        super().__init__(
            catalogue.path, catalogue.schema, version=catalogue._version, remedy=catalogue.remedy
        )

    def write(self) -> AbstractContextManager[sqlite3.Connection]:  # type: ignore[override]
        raise ForbiddenError("a guest cannot change the library")

    def _connect(self) -> sqlite3.Connection:
        db = super()._connect()
        try:
            for table, shadow in _SHADOWS.items():
                columns = ", ".join(
                    f"{shadow.columns.get(name, f'[{name}]')} AS [{name}]"
                    for _, name, *_ in db.execute(f"PRAGMA main.table_info({table})").fetchall()
                )
                rows = f"FROM main.{table} AS own WHERE {shadow.rows}"
                db.execute(f"CREATE TEMP VIEW {table} AS SELECT {columns} {rows}")
        except BaseException:
            db.close()
            raise
        return db
