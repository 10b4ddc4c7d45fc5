"""Saving labels as a person's values, and taking them back."""

import dataclasses
from collections.abc import Callable, Mapping

from findsight.catalogue.edits import edit, editable
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.fields import Value, canonical, field_named
from findsight.tasks.editing import facts
from findsight.tasks.labels.known import PLACES, same_label
from findsight.tasks.labels.results import Acceptance
from findsight.tasks.workspace import Workspace

_BATCH = 500

Change = Callable[[View, int, str, list[Value]], None]


def accept(
    workspace: Workspace, labels: Mapping[int, str], field: str, *, replace: bool
) -> Acceptance:
    """A field of many values gains the label. Any other keeps what it has, unless `replace`."""
    field, result = writable(field), Acceptance([], [])
    is_many = field_named(field).many

    def add(view: View, node: int, label: str, values: list[Value]) -> None:
        if same_label(label) in map(same_label, values):
            return
        if is_many or replace or not values:
            edit(view.db, node, {field: [*values, label] if is_many else label})
            result.written.append(node)
        else:
            result.kept.append(node)

    _change(workspace, "Accepted", labels, field, add)
    return result


def withdraw(workspace: Workspace, labels: Mapping[int, str], field: str) -> Acceptance:
    """Remove each label that a person has given. The item's other values stay."""
    field, result = writable(field), Acceptance([], [])

    def remove(view: View, node: int, label: str, values: list[Value]) -> None:
        rest = [value for value in values if same_label(value) != same_label(label)]
        if rest == values:
            result.kept.extend([node] if values else [])
            return
        edit(view.db, node, {field: None})
        others = facts(view, [node], field)[node]
        if same_label(label) in map(same_label, others):  # it is the file's, and was not accepted
            result.kept.append(node)
            rest = values
        else:
            result.written.append(node)
        # Where the file says just what is left, later changes of the file should count again.
        if rest and rest != others:
            edit(view.db, node, {field: rest})

    _change(workspace, "Withdrew", labels, field, remove)
    return result


def writable(name: str) -> str:
    if (field := canonical(name)) in PLACES:
        raise InputError(
            f"files are never moved, so labels cannot be saved as {field}; name another field"
        )
    return editable(field)


def _change(
    workspace: Workspace, verb: str, labels: Mapping[int, str], field: str, change: Change
) -> None:
    with workspace.catalogue.view() as before:
        for node, label in labels.items():
            before.require(node)
            if not isinstance(label, str) or not label.strip():
                raise InputError(f"the label of item {node} is empty, or is not text")
    nodes = list(map(int, labels))
    with workspace.changing(f"{verb} labels in {field}") as changing:
        # Read within the transaction, so that what someone has just typed is not overwritten.
        view = dataclasses.replace(before, db=changing.db)
        for start in range(0, len(nodes), _BATCH):
            for node, values in facts(view, nodes[start : start + _BATCH], field).items():
                change(view, node, labels[node].strip(), values)
