"""Taking a change back, wherever nothing later has built on it or written over it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from findsight.catalogue.albums import album_names
from findsight.catalogue.edits import Checked
from findsight.catalogue.history.attachments import (
    Successor,
    attachments_among,
    restated_by,
    successors_of,
    withdraw,
)
from findsight.catalogue.history.changes import standing_after
from findsight.catalogue.history.reverting import Reverter
from findsight.catalogue.history.rows import Step, noted_steps
from findsight.catalogue.history.values import Altered, Span, altered_by, only_added_to
from findsight.catalogue.many_values import delete_many_fields, set_many_fields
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


@dataclass
class Outcome:
    has_changed: bool = False
    kept_values: list[tuple[int, str]] = field(default_factory=list)  # by node and field
    kept_rows: list[Step] = field(default_factory=list)
    rejoined: list[int] = field(default_factory=list)  # files of which another may now be shown


def take_back(db: sqlite3.Connection, span: Span) -> Outcome:
    steps = [step for step in noted_steps(db, span.id) if not _is_derived(step)]
    standing = standing_after(db, span.id)
    attachments = attachments_among(db, standing)  # they are a late part of their imports
    standing -= attachments
    # A node's imported values follow from its statement, so the two stay or go together.
    restated = restated_by(db, standing)
    successors = successors_of(db, steps, attachments)
    restated |= {successor.origin for successor in successors if successor.node in restated}
    held = [step for step in steps if step.table.name == "statements" and step.node in restated]
    db.execute("SAVEPOINT undoing")
    outcome = _revert(db, span, steps, successors, standing, {step.node for step in held})
    # A unit or an album that later work rests on has to stay, and so it stays whole.
    if needed := [s for s in outcome.kept_rows if s.table.name == "nodes" and not s.before]:
        held += needed
        db.execute("ROLLBACK TO undoing")
        outcome = _revert(db, span, steps, successors, standing, {step.node for step in held})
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
    successors: list[Successor],
    standing: set[int],
    staying: set[int | None],
) -> Outcome:
    successors = [successor for successor in successors if successor.origin not in staying]
    outcome, rows = Outcome(has_changed=bool(successors)), Reverter(db)
    plain, others = (
        [node for node in nodes.tolist() if node not in staying]
        for nodes in only_added_to(db, span)
    )
    withdraw(db, span, steps, successors)
    origins = {successor.origin for successor in successors}
    steps = [s for s in steps if s.node not in staying and not (s.node in origins and s.before)]
    # A node has to be back before its values are, and can only go after them.
    pending = rows.revert_all([step for step in steps if step.before])
    _delete_values(db, span, [node for node in plain if node not in origins], outcome)
    altered = (
        field
        for field in altered_by(db, span, others)
        if field.node not in origins or field.source != Source.IMPORT
    )
    while batch := list(islice(altered, _BATCH)):
        _revert_values(db, batch, standing, outcome)
    added = [step for step in steps if not step.before]
    outcome.kept_rows = rows.delete_added(span.id, added + pending, staying)
    outcome.has_changed |= rows.has_changed
    db.execute(  # gives each a new revision
        "UPDATE nodes SET shown = shown WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps([step.node for step in steps])],
    )
    return outcome


def _delete_values(db: sqlite3.Connection, span: Span, nodes: list[int], outcome: Outcome) -> None:
    """The quick way, for nodes to which the change has only added."""
    if nodes:
        query = "SELECT node FROM fields WHERE +id BETWEEN ? AND ? AND wins AND name IN (?, ?)"
        moved = db.execute(query, [span.first, span.last, "latitude", "longitude"]).fetchall()
        delete_many_fields(db, span.first, span.last, nodes)
        name_places(db, list({node for (node,) in moved}))
        outcome.has_changed = True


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
