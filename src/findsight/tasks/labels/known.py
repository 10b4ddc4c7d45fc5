"""The labels that pictures already have. A guess is not one of them."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from findsight.catalogue.filters import field_names, not_among
from findsight.catalogue.node_table import Ids, Mask, parse_ids
from findsight.catalogue.values import Source
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.fields import canonical
from findsight.core.text import name_key, readable
from findsight.store.database import scalar
from findsight.tasks.labels.hierarchies import common_start

PLACES = ("folder", "path")
"""Labels that say where a file lies. Every picture has them, whether it is sorted or not."""

FACTS = f"FROM fields WHERE wins AND name = ? AND value NOT NULL AND source > {Source.GUESS:d}"


@dataclass(frozen=True)
class Known:
    """Pairs of a node and the number of one of its labels, in the order of the nodes."""

    labels: list[str]
    nodes: Ids
    numbers: Ids
    mask: Mask

    def of(self, nodes: Ids) -> list[tuple[str, ...]]:
        """The labels of each of `nodes`."""
        starts, ends = np.searchsorted(self.nodes, [nodes, nodes + 1]).tolist()
        return [
            tuple(self.labels[number] for number in self.numbers[start:end].tolist())
            for start, end in zip(starts, ends, strict=True)
        ]

    def among(self, mask: Mask) -> list[str]:
        counts = np.bincount(self.numbers[mask[self.nodes]])
        return [self.labels[number] for number in np.flatnonzero(counts)]


def known_labels(view: View, field: str) -> Known:
    if ("labels", field) not in view.table.memo:
        owners = _folders_by_path(view) if field == "path" else _owners_by_value(view, field)
        if (withheld := view.table.withheld) is not None:
            owners = {label: nodes for label, nodes in owners.items() if not withheld[nodes].all()}
        numbers = np.repeat(np.arange(len(owners)), [len(nodes) for nodes in owners.values()])
        nodes = np.concatenate([np.empty(0, np.int64), *owners.values()])
        nodes, origins = view.with_heirs(nodes, field)
        order = np.argsort(nodes, kind="stable")
        known = Known(
            list(owners), nodes[order], numbers[origins][order], view.table.mask_of(nodes)
        )
        view.table.memo["labels", field] = known
    remembered: Known = view.table.memo["labels", field]
    return remembered


def count_labels(view: View, field: str) -> int:
    if view.table.withheld is not None:
        return len(known_labels(view, field).labels)
    return int(scalar(view.db, f"SELECT count(DISTINCT value) {FACTS}", [field]))


def existing_field(view: View, name: str) -> str:
    if (field := canonical(name)) not in (names := [*field_names(view), *PLACES]):
        raise InputError(not_among(field, names, "field"))
    return field


def same_label(label: object) -> str:
    """What is equal for two spellings of one value."""
    return name_key(str(label))


def _owners_by_value(view: View, field: str) -> dict[str, Ids]:
    """Each label in its commonest spelling. Folders `a` and `A` may hold different letters."""
    spellings = defaultdict(list)
    for value, nodes in view.db.execute(
        f"SELECT value, group_concat(node) {FACTS} GROUP BY value ORDER BY count(*) DESC, value",
        [field],
    ):
        spellings[value if field in PLACES else same_label(value)].append((str(value), nodes))
    return {
        group[0][0]: np.unique(parse_ids(",".join(nodes for _, nodes in group)))
        for group in spellings.values()
    }


def _folders_by_path(view: View) -> dict[str, Ids]:
    """The files of each folder, by its path from the folder that holds them all."""
    rows = view.db.execute(
        "SELECT path, group_concat(files.node) FROM files JOIN folders ON folders.node = folder"
        " WHERE present GROUP BY folder"
    ).fetchall()
    steps = [PurePath(os.fsdecode(path)).parts for path, _ in rows]
    shared = len(common_start(steps))
    files = defaultdict(list)
    for parts, (_, nodes) in zip(steps, rows, strict=True):
        # A folder that is itself that top keeps its own name, so that no label is empty.
        files[readable("/".join(parts[shared:] or parts[-1:]))].append(nodes)
    return {label: parse_ids(",".join(nodes)) for label, nodes in files.items()}
