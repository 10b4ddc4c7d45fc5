"""From the catalogue to a tree of records: what was chosen, below the units that it is part of."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from findsight.catalogue.filter_syntax import narrowed
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.items import Given, fields_of
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.values import Source
from findsight.catalogue.view import View
from findsight.core.fields import MEASURED, Fields
from findsight.core.progress import Progress
from findsight.interchange.job import Job
from findsight.interchange.records import Record
from findsight.interchange.standards.trees import Placed, Tree

_BATCH = 1000
_PARTS = [KINDS.index("page"), KINDS.index("shot")]
_WHEREABOUTS = """
    SELECT nodes.id, kind, position, path, name, start, end FROM nodes
    LEFT JOIN files ON files.node = iif(kind IN ('page', 'shot'), parent, nodes.id)
    LEFT JOIN folders ON folders.node = folder
    LEFT JOIN shots ON cover = nodes.picture AND kind = 'shot'
    WHERE nodes.id IN (SELECT value FROM json_each(?))
"""


def tree_of(job: Job) -> Tree:
    """A unit's files come first, as they were chosen, and then its units, in their own order.

    A record has its own values, and those that it inherits from outside the tree, as from a folder.
    """
    with job.workspace.catalogue.view() as view:
        nodes = _with_wholes(view, job.nodes)
        members = view.table.mask_of(nodes)
        wholes = np.where(members[view.table.above[nodes]], view.table.above[nodes], 0)
        order = np.argsort(wholes, kind="stable")
        is_page = view.table.kind[nodes] == KINDS.index("page")
        is_loose_page = is_page & ~members[view.table.above[wholes]]
        job.report.gone = count_gone(view, job.nodes)
    outline = _outline(job, _descending(nodes[order], wholes[order]), members)
    return Tree(job.title, int(np.count_nonzero((wholes == 0) | is_loose_page)), outline)


def files_among(view: View, nodes: Ids) -> Ids:
    """Each once, with the file of a page or a shot in its place."""
    table, nodes = view.table, _visible(view, nodes)
    files = np.where(np.isin(table.kind[nodes], _PARTS), table.above[nodes], nodes)
    files = files[~table.units[files]]
    files = files[table.kind[files] != KINDS.index("folder")]
    return files[np.sort(np.unique(files, return_index=True)[1])]


def with_parts(view: View, nodes: Ids) -> Ids:
    """`nodes`, and all that lies below the units among them."""
    table = view.table
    below = np.setdiff1d(view.with_heirs(nodes[table.units[nodes]])[0], nodes)
    is_item = table.leaves[below] | table.units[below] | (table.kind[below] == KINDS.index("audio"))
    return np.append(nodes, below[is_item & view.visible[below]])


def with_undepicted(view: View, where: str | None, found: Ids) -> Ids:
    """What a filter found, after the units and the sound files that pass it too."""
    others = np.flatnonzero(filter_mask(view, narrowed(where, "kind:unit OR kind:audio")))
    return np.append(np.setdiff1d(others, found), found)


def described(fields: dict[str, Given]) -> Fields:
    """Without guesses, and without what any reading of the file gives anew."""
    return {
        name: values
        for name, (_, source, values) in fields.items()
        if source > (Source.FILE if name in MEASURED else Source.GUESS)
    }


def count_gone(view: View, nodes: Ids) -> int:
    return len(nodes) - len(_visible(view, nodes))


def _visible(view: View, nodes: Ids) -> Ids:
    nodes = nodes[nodes < len(view.table)]
    return nodes[view.visible[nodes]]


def _with_wholes(view: View, chosen: Ids) -> Ids:
    table = view.table
    chosen = _visible(view, chosen)
    files, parts = files_among(view, chosen), chosen[np.isin(table.kind[chosen], _PARTS)]
    units = table.mask_of(chosen) & table.units
    level = np.append(files, np.flatnonzero(units))
    while len(level := np.unique(table.above[level])):
        level = level[table.units[level] & view.visible[level] & ~units[level]]
        units[level] = True
    in_order = "SELECT id AS node FROM nodes WHERE id IN (SELECT value FROM json_each(?))"
    in_order += " ORDER BY position, id"
    parts, ordered = (
        view.ids(in_order, [str(nodes.tolist())]) for nodes in (parts, np.flatnonzero(units))
    )
    return np.concatenate([files, parts, ordered])


def _descending(nodes: Ids, wholes: Ids) -> Iterator[tuple[int, int]]:
    """Each node with its depth, followed by its parts. `wholes` is sorted."""
    heads, starts, counts = np.unique(wholes, return_index=True, return_counts=True)
    spans = dict(zip(heads.tolist(), map(slice, starts, starts + counts), strict=True))
    pending = [iter(nodes[spans.get(0, slice(0))].tolist())]
    while pending:
        if (node := next(pending[-1], None)) is None:
            pending.pop()
            continue
        yield len(pending) - 1, node
        if node in spans:
            pending.append(iter(nodes[spans[node]].tolist()))


def _outline(job: Job, order: Iterator[tuple[int, int]], members: Mask) -> Iterator[Placed]:
    """A slow reader holds no transaction open. What has left meanwhile takes its parts along."""
    done, total, deepest = 0, int(members.sum()), 0
    while batch := list(islice(order, _BATCH)):
        with job.workspace.catalogue.view() as view:
            records = _records(view, [node for _, node in batch if view.sees(node)], members)
        for depth, node in batch:
            if depth > deepest or node not in records:
                job.report.gone += 1
                deepest = min(deepest, depth)
                continue
            deepest, (kind, record) = depth + 1, records[node]
            if kind != "page" or record.fields:
                job.report.exported += kind not in ("page", "shot")
                # A record with parts is a unit to most formats, so pages stand beside their file.
                yield Placed(depth - (kind == "page"), record)
        if job.progress:
            job.progress(Progress(done := done + len(batch), total))


def _records(view: View, nodes: Sequence[int], members: Mask) -> dict[int, tuple[str, Record]]:
    fields, records = fields_of(view, nodes), {}
    for node, kind, position, folder, name, start, end in view.db.execute(
        _WHEREABOUTS, [json.dumps(nodes)]
    ):
        is_part = kind in ("page", "shot")
        own = {
            field: given
            for field, given in fields[node].items()
            if given.node == node or not (is_part or members[given.node : given.node + 1].any())
        }
        record = Record(described(own), start=start, end=end)
        if name is not None:
            page = f"#page={position + 1}" if kind == "page" else ""
            record.files = [os.path.join(os.fsdecode(folder), os.fsdecode(name)) + page]
        records[node] = kind, record
    return records
