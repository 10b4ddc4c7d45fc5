"""Editing one item or many, as one change in the history."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from findsight.catalogue.edits import Changes, Checked, checked, edit_all
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.items import load_item, load_items
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.values import Source
from findsight.catalogue.view import View
from findsight.core.errors import InputError, LimitError
from findsight.core.fields import Fields, Value, field_named
from findsight.core.items import Item
from findsight.core.text import counted, name_key
from findsight.search.feedback import present
from findsight.tasks.collecting.albums import Members, nodes_of
from findsight.tasks.workspace import Workspace

MAX_EDITED = 100_000  # other writers wait for the one transaction

_BATCH = 1_000


@dataclass(frozen=True)
class EditReport:
    matched: int
    changed: int  # the others were so already
    change: int | None  # to undo it by; None where nothing changed


def edit_one(workspace: Workspace, id: int, changes: Changes) -> Item:
    with workspace.catalogue.view() as view:
        view.require(id)
    wanted = checked(changes)
    with workspace.changing(f"Edited {', '.join(wanted)}") as change:
        edit_all(change.db, {id: wanted})
    with workspace.catalogue.view() as view:
        return load_item(view, id)


def edit_many(
    workspace: Workspace,
    items: Members | None,
    where: str | None,
    setting: Changes,
    adding: Changes,
    removing: Changes,
    clearing: Sequence[str],
) -> EditReport:
    cleared = checked(dict.fromkeys([clearing] if isinstance(clearing, str) else clearing, ""))
    fixed, added, removed = checked(setting), _of_lists(adding), _of_lists(removing)
    for name in (fixed.keys() & cleared) | ((fixed | cleared).keys() & (added | removed)):
        raise InputError(f"{name} is both replaced and changed in another way; choose one")
    if not (names := [*(fixed | cleared | added | removed)]):
        raise InputError("name a field to set, add to, remove from or clear")
    with workspace.changing("") as change, workspace.catalogue.view() as before:
        # Read within the transaction, so that what someone has just typed is not overwritten.
        view, nodes, changed = replace(before, db=change.db), _chosen(before, items, where), 0
        for start in range(0, len(nodes), _BATCH):
            batch = nodes[start : start + _BATCH]
            changed += len(
                {*_set(view.db, batch, fixed | cleared), *_adjust(view, batch, added, removed)}
            )
        change.summary = f"Edited {', '.join(names)} of {counted(changed, 'item')}"
    if not change.is_kept:
        return EditReport(len(nodes), 0, None)
    return EditReport(len(nodes), changed, change.id)


def facts(view: View, nodes: Sequence[int], field: str) -> dict[int, list[Value]]:
    """Each item's values, own or inherited, but for guesses."""
    query = """
        SELECT node FROM json_each(?) AS listed CROSS JOIN fields ON node = listed.value
        WHERE name = ? AND wins AND source = ?
    """
    guessed = {n for (n,) in view.db.execute(query, [json.dumps(nodes), field, Source.GUESS])}
    found = {}
    for item in load_items(view, nodes):
        value = [] if item.id in guessed else item.fields.get(field, [])
        found[item.id] = value if isinstance(value, list) else [value]
    return found


def _of_lists(changes: Changes) -> Fields:
    fields = {name: values for name, values in checked(changes).items() if values}
    for name in fields:
        if field_named(name).type != "text":
            raise InputError(f"{name} has one value, so set it or clear it")
    return fields


def _chosen(view: View, items: Members | None, where: str | None) -> list[int]:
    has_filter = bool(where and where.strip())
    if items is None and not has_filter:
        raise InputError("say which items: give their ids or a filter, such as folder:trip")
    passing = filter_mask(view, where) if has_filter else view.visible
    nodes: list[int]
    if items is None:
        nodes = np.flatnonzero(passing & (view.table.kind != KINDS.index("folder"))).tolist()
    else:
        nodes = nodes_of(view, items)
        present(view, nodes)  # refuses the ids that never were
        nodes = [node for node in nodes if view.sees(node) and passing[node]]
    if len(nodes) > MAX_EDITED:
        raise LimitError(f"one edit can change at most {MAX_EDITED:,} items; narrow the filter")
    return nodes


def _set(db: sqlite3.Connection, nodes: list[int], wanted: Checked) -> list[int]:
    """Returns the nodes that it changes."""
    own: defaultdict[int, Fields] = defaultdict(dict)
    for node, name, value in db.execute(
        "SELECT node, name, fields.value FROM json_each(?) AS listed"
        " CROSS JOIN fields ON node = listed.value WHERE source = ? ORDER BY fields.id",
        [json.dumps(nodes), Source.PERSON],
    ):
        own[node].setdefault(name, []).extend([] if value is None else [value])
    changes = {
        node: differing
        for node in nodes
        if (differing := {name: to for name, to in wanted.items() if own[node].get(name) != to})
    }
    edit_all(db, changes)
    return list(changes)


def _adjust(view: View, nodes: list[int], added: Fields, removed: Fields) -> Iterator[int]:
    """Add to and remove from what each item shows, wherever that came from. Case is ignored."""
    for name in added | removed:
        leaving = set(map(_key, removed.get(name, [])))
        wanted = {}
        for node, values in facts(view, nodes, name).items():
            rest = [value for value in values if _key(value) not in leaving]
            known = set(map(_key, rest))
            rest += [value for value in added.get(name, []) if _key(value) not in known]
            if rest != values:
                wanted[node] = rest
        # Where the file says just what is left, later changes of the file should count again.
        beneath = _beneath(view, list(wanted), name) if leaving else {}
        own = {node: None if to == beneath.get(node) else to for node, to in wanted.items()}
        edit_all(view.db, {node: checked({name: values}) for node, values in own.items()})
        yield from wanted


def _beneath(view: View, nodes: list[int], name: str) -> dict[int, list[Value]]:
    """What the items would show without a person's values."""
    view.db.execute("SAVEPOINT trying")
    _set(view.db, nodes, {name: None})
    found = facts(view, nodes, name)
    view.db.execute("ROLLBACK TO trying")
    view.db.execute("RELEASE trying")
    return found


def _key(value: Value) -> str:
    return name_key(str(value))
