"""Attaching the records that were imported before their files were there."""

import sqlite3
from collections import Counter, defaultdict

from findsight.catalogue.file_names import FileNames
from findsight.catalogue.history.attachments import ATTACHED
from findsight.catalogue.history.recording import recording
from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.nodes import revision_of
from findsight.catalogue.statements import (
    Statement,
    drop_unused_units,
    joined,
    restate,
    shots_within,
    statements_about,
)
from findsight.catalogue.values import Source
from findsight.core.fields import Value
from findsight.store.database import Database, get_setting, scalar, set_setting

_WHOLES = "SELECT DISTINCT unit FROM statements WHERE unit NOT NULL AND ifnull(start, end) IS NULL"
_CHANGED = "SELECT 1 FROM nodes CROSS JOIN files ON node = id WHERE revision > ?"


def attach_arrivals(catalogue: Database, *, to_any_file: bool = False) -> None:
    """Call it once all new files are read, so that namesakes among them are seen."""
    with catalogue.read() as db:
        if not scalar(db, "SELECT 1 FROM statements WHERE awaits NOT NULL"):
            return
        removals, revision = get_setting(db, "arrivals_checked", (0, 0))
        # The revisions of deleted nodes are given out again.
        if not (to_any_file or removals != revision_of(db)[0] or scalar(db, _CHANGED, [revision])):
            return
    with catalogue.write() as db:
        if arrivals := _arrivals(db):
            with recording(db, ATTACHED, None):
                _attach(db, arrivals)
        set_setting(db, "arrivals_checked", revision_of(db))


def _arrivals(db: sqlite3.Connection) -> dict[tuple[int, int], dict[str, int]]:
    """By catalogue and waiting node: the names that now fit one file, which is theirs alone."""
    query = (
        "SELECT catalogue, node, awaits, ifnull(start, end) FROM statements WHERE awaits NOT NULL"
    )
    waiting = db.execute(query).fetchall()
    found = FileNames(db).find({name for row in waiting for name in row[2].split("\n")})
    claims = [
        (catalogue, node, name, found[name].nodes[0], time is not None)
        for catalogue, node, awaits, time in waiting
        for name in awaits.split("\n")
        if name in found and len(found[name].nodes) == 1
    ]
    described = statements_about(db, {claim[3] for claim in claims})
    rivals = Counter((by, file) for by, _, _, file, is_span in claims if not is_span)
    arrivals: defaultdict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for catalogue, node, name, file, is_span in claims:
        if is_span or (rivals[catalogue, file] == 1 and catalogue not in described[file]):
            arrivals[catalogue, node][name] = file
    return arrivals


def _attach(db: sqlite3.Connection, arrivals: dict[tuple[int, int], dict[str, int]]) -> None:
    waiting = statements_about(db, {node for _, node in arrivals})
    # A unit with parts stays. One that only stood in for its file gives way to it.
    wholes = {unit for (unit,) in db.execute(_WHOLES)}
    said: defaultdict[int, dict[int, Statement | None]] = defaultdict(dict)
    successors = {}
    for (catalogue, node), files in arrivals.items():
        old, changes = waiting[node][catalogue], said[catalogue]
        rest = (
            "\n".join(name for name in (old.awaits or "").split("\n") if name not in files) or None
        )
        fields = {name: values for name, values in old.fields.items() if name != "name"}
        new = old._replace(awaits=rest, fields=fields)
        if old.named or node in wholes:
            changes[node] = old._replace(awaits=rest)
        else:
            changes[node], successors[node] = None, next(iter(files.values()))
        if node in wholes:
            new = new._replace(awaits=None, unit=node, position=None, fields={})
        elif (old.start, old.end) != (None, None):
            new = new._replace(awaits=None, unit=None, position=None)
            successors.pop(node, None)
        for name, file in files.items():
            for target in shots_within(db, file, old.start, old.end):
                sharing = changes.get(target)
                both = joined(sharing.fields, new.fields) if sharing else new.fields
                changes[target] = new._replace(named=name, fields=both)
    _hand_over(db, successors)
    for catalogue, changes in said.items():
        restate(db, catalogue, changes)
    drop_unused_units(db, waiting)


def _hand_over(db: sqlite3.Connection, successors: dict[int, int]) -> None:
    """What people have added to a unit that stood in for a file goes to that file."""
    entered: defaultdict[int, dict[str, list[Value]]] = defaultdict(dict)
    for unit, name, value in db.execute(
        "SELECT node, name, fields.value FROM json_each(?) AS listed"
        " CROSS JOIN fields ON node = listed.value WHERE source = ? ORDER BY fields.id",
        [str(list(successors)), Source.PERSON],
    ):
        entered[unit].setdefault(name, []).extend([value] * (value is not None))
    set_many_fields(db, Source.PERSON, {successors[unit]: own for unit, own in entered.items()})
    set_many_fields(db, Source.PERSON, {unit: dict.fromkeys(own) for unit, own in entered.items()})
    pairs = list(successors.items())
    db.executemany("UPDATE comments SET node = ?2 WHERE node = ?1", pairs)
    db.executemany("UPDATE OR IGNORE links SET source = ?2 WHERE source = ?1", pairs)
    # The file takes the unit's place in the tree, and its restrictions.
    db.executemany(
        """
        UPDATE nodes SET unit = (SELECT parent FROM nodes WHERE id = ?1) WHERE id = ?2
        AND unit IS NULL AND (SELECT parent FROM nodes WHERE id = ?1) NOT NULL
        """,
        pairs,
    )
    db.executemany(
        "INSERT OR IGNORE INTO restricted SELECT ?2, collection FROM restricted WHERE node = ?1",
        pairs,
    )
