"""The tables whose rows the history follows. `fields` has its own way, in `values`."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from findsight.store.database import scalar

# To make a table of people's work undoable, name it here. It needs a primary key. A row belongs to
# the node in its first column that references `nodes`, and is shown, hidden and erased with that.
RECORDED = (
    "nodes",
    "links",
    "catalogues",
    "statements",
    "searches",
    "comments",
    "terms",
    "term_labels",
    "term_links",
    "manifestations",
    "schemes",
)

_DERIVED = {"nodes": {"picture", "revision"}}

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    name: str
    key: list[str]
    columns: list[str]
    node: str | None  # the column that says whose a row is
    ids_grow: bool  # and are never used again

    @classmethod
    def named(cls, db: sqlite3.Connection, name: str) -> "Table":
        info = db.execute("SELECT name, pk FROM pragma_table_info(?)", [name]).fetchall()
        columns = [column for column, _ in info if column not in _DERIVED.get(name, ())]
        query = """SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = 'nodes'"""
        owners = {"id"} if name == "nodes" else {column for (column,) in db.execute(query, [name])}
        key = [column for column, place in info if place]
        node = next(filter(owners.__contains__, columns), None)
        sql = scalar(db, "SELECT sql FROM sqlite_schema WHERE name = ?", [name])
        return cls(name, key, columns, node, key == ["id"] and "AUTOINCREMENT" in sql)

    @property
    def listed(self) -> str:
        return ", ".join(f'"{column}"' for column in self.columns)

    def as_json(self, row: str) -> str:
        """SQL for the JSON of `row`, which is "old" or "new" in a trigger."""
        pairs = (f"""'{column}', {_exactly(f'{row}."{column}"')}""" for column in self.columns)
        return f"json_object({', '.join(pairs)})"

    def key_as_text(self, row: str) -> str:
        return " || ',' || ".join(f'quote({row}."{column}")' for column in self.key)


def parse_row(text: str | None) -> Row | None:
    """The reverse of `Table.as_json`."""
    return None if text is None else {name: _parsed(v) for name, v in json.loads(text).items()}


def _exactly(value: str) -> str:
    """JSON has no bytes, and SQLite rounds the fractions in it. Both go as text, with a tag."""
    return (
        f"CASE typeof({value}) WHEN 'blob' THEN json_array('blob', hex({value}))"
        f" WHEN 'real' THEN json_array('real', quote({value})) ELSE +{value} END"
    )


def _parsed(value: Any) -> Any:
    match value:
        case ["blob", digits]:
            return bytes.fromhex(digits)
        case ["real", digits]:
            return float(digits)
    return value
