"""The files of one item, such as a master, a derivative and a RAW file, of which one is shown.

Indexing pairs a RAW file with its JPEG. Once people join, part or label any of an item's files,
all of them have rows in `manifestations`, and indexing follows those.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence

from findsight.catalogue.nodes import show_file
from findsight.catalogue.statements import spell_out
from findsight.catalogue.units import file_under
from findsight.catalogue.values import Source, set_fields
from findsight.core.fields import Fields
from findsight.store.database import scalar

_WORK = """
    SELECT other.node FROM manifestations AS own JOIN manifestations AS other USING (work)
    WHERE own.node = ? ORDER BY other.position
"""
_PAIRED = "SELECT source FROM links WHERE target = ? AND type = 'manifestation'"
_USABLE = """
    SELECT present AND picture NOT NULL FROM files JOIN nodes ON id = node WHERE node = ?
"""
_COMMENTS_MOVE = """
    UPDATE comments SET node = ifnull((
        SELECT page.id FROM nodes AS own JOIN nodes AS page USING (kind, position)
        WHERE own.id = comments.node AND kind = 'page' AND page.parent = :heir
    ), :heir)
    WHERE node IN (
        SELECT nodes.id FROM json_each(:givers) CROSS JOIN nodes ON nodes.parent = value
        UNION SELECT value FROM json_each(:givers)
    )
"""


def files_of(db: sqlite3.Connection, item: int) -> list[int]:
    """The file that is shown as `item`, then the others, whether or not they are present."""
    others = [node for query in (_WORK, _PAIRED) for (node,) in db.execute(query, [item])]
    return list(dict.fromkeys([item, *others]))


def set_work(db: sqlite3.Connection, files: Sequence[int]) -> None:
    """Make `files` one item, for which the first stands. Each keeps its role."""
    work = scalar(db, "SELECT ifnull(max(work), 0) + 1 FROM manifestations")
    db.executemany(
        "INSERT INTO manifestations VALUES (?, ?, ?, NULL)"
        " ON CONFLICT DO UPDATE SET (work, position) = (excluded.work, excluded.position)",
        [(file, work, position) for position, file in enumerate(files)],
    )
    show_work(db, files[0])


def show_work(db: sqlite3.Connection, file: int) -> None:
    """Of the files that people have joined to `file`, show the first that is present."""
    files = [node for (node,) in db.execute(_WORK, [file])]
    usable = [node for node in files if scalar(db, _USABLE, [node])]
    for node in files:
        db.execute("DELETE FROM links WHERE source = ? AND type = 'manifestation'", [node])
        show_file(db, node, usable[:1] == [node])
    for node in usable[1:]:
        db.execute("INSERT INTO links VALUES (?, 'manifestation', ?, NULL)", [node, usable[0]])
        # A RAW file that has arrived since is paired with its JPEG, which may be out of sight.
        db.execute(
            "UPDATE links SET target = ? WHERE target = ? AND type = 'manifestation'",
            [usable[0], node],
        )


def hand_over(db: sqlite3.Connection, givers: Sequence[int], heir: int) -> None:
    """Give `heir` the description, comments, albums and filing of files that go out of sight.

    In each field, the first of `givers` that has it counts. `heir` may be among them.
    """
    listed = json.dumps(list(givers))
    first: dict[str, int] = {}
    given: defaultdict[int, Fields] = defaultdict(dict)
    for node, source, name, value in db.execute(
        "SELECT node, source, name, fields.value FROM json_each(?) AS listed"
        " CROSS JOIN fields ON node = listed.value WHERE +wins AND source > ?"
        " ORDER BY listed.key, fields.id",
        [listed, Source.FILE],
    ).fetchall():
        if first.setdefault(name, node) == node != heir:
            given[source].setdefault(name, []).extend([] if value is None else [value])
    if Source.IMPORT in given:
        spell_out(db, heir)
    for source, fields in given.items():
        set_fields(db, heir, Source(source), fields)
    db.execute(
        "UPDATE OR IGNORE links SET source = ?"
        " WHERE type = 'member' AND source IN (SELECT value FROM json_each(?))",
        [heir, listed],
    )
    db.execute(_COMMENTS_MOVE, {"givers": str([n for n in givers if n != heir]), "heir": heir})
    units = (scalar(db, "SELECT unit FROM nodes WHERE id = ?", [giver]) for giver in givers)
    if unit := next(filter(None, units), None):
        file_under(db, [heir], unit)
