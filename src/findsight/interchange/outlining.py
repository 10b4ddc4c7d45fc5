"""From the catalogue to a tree of records: what was chosen, below the units that it is part of."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from findsight.catalogue.filter_syntax import narrowed
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.items import Given, fields_of
from findsight.catalogue.node_table import Ids, Mask, NodeTable
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.statements import Statement, statements_about
from findsight.catalogue.values import Source
from findsight.catalogue.view import View
from findsight.core.fields import MEASURED, Fields
from findsight.core.progress import Progress
from findsight.core.text import counted
from findsight.interchange.job import Job
from findsight.interchange.records import Record
from findsight.interchange.remarks import remarks_on
from findsight.interchange.standards.trees import Placed, Tree

_BATCH = 1000
_WHEREABOUTS = """
    SELECT nodes.id, kind, position, path, name, start, end FROM nodes
    LEFT JOIN files ON files.node = iif(kind IN ('page', 'shot'), parent, nodes.id)
    LEFT JOIN folders ON folders.node = folder
    LEFT JOIN shots ON cover = nodes.picture AND kind = 'shot'
    WHERE nodes.id IN (SELECT value FROM json_each(?))
"""


def tree_of(
    job: Job, *, files_first: bool = False, comments: bool = False, timed: bool = False
) -> Tree:
    """Parts come in the catalogue's order, and files outside it in the order of the job.

    A record has its own values, and those that it inherits from outside the tree, as from a folder.
    """
    with job.workspace.catalogue.view() as view:
        table, nodes = view.table, _with_wholes(view, job.nodes)
        members = table.mask_of(nodes)
        wholes = np.where(members[table.above[nodes]], table.above[nodes], 0)
        order = np.lexsort((_positions(view, nodes), table.units[nodes] & files_first, wholes))
        job.report.gone = count_gone(view, job.nodes)
    is_at_top = (wholes == 0) | (is_part(table)[nodes] & ~members[table.above[wholes]])
    outline = _outline(job, _descending(nodes[order], wholes[order]), members, comments, timed)
    return Tree(job.title, int(np.count_nonzero(is_at_top)), outline)


def is_part(table: NodeTable) -> Mask:
    return np.isin(table.kind, [KINDS.index("page"), KINDS.index("shot")])


def files_among(view: View, nodes: Ids) -> Ids:
    """Each once, with the file of a page or a shot in its place."""
    table, nodes = view.table, _visible(view, nodes)
    files = np.where(is_part(table)[nodes], table.above[nodes], nodes)
    files = files[~table.units[files]]
    files = files[table.kind[files] != KINDS.index("folder")]
    return np.take(files, np.sort(np.unique(files, return_index=True)[1]))


def with_parts(view: View, nodes: Ids) -> Ids:
    """`nodes`, and all that lies below the units among them."""
    table = view.table
    below = np.setdiff1d(view.with_heirs(nodes[table.units[nodes]])[0], nodes)
    is_item = table.leaves[below] | table.units[below] | (table.kind[below] == KINDS.index("audio"))
    return np.append(nodes, _in_order(view, below[is_item & view.visible[below]]))


def with_undepicted(view: View, where: str | None, found: Ids) -> Ids:
    """What a filter found, after the units and the sound files that pass it too."""
    others = np.flatnonzero(filter_mask(view, narrowed(where, "kind:unit OR kind:audio")))
    return np.append(_in_order(view, np.setdiff1d(others, found)), found)


def described(fields: dict[str, Given]) -> Fields:
    """Without guesses, and without what any reading of the file gives anew."""
    return {
        name: given.values
        for name, given in fields.items()
        if given.source > (Source.FILE if name in MEASURED else Source.GUESS)
    }


def count_comments(job: Job) -> int:
    """On what was chosen, and on the files and units that it is part of."""
    with job.workspace.catalogue.view() as view:
        if not len(commented := view.ids("SELECT node FROM comments")):
            return 0
        return int(np.isin(commented, _with_wholes(view, job.nodes)).sum())


def count_gone(view: View, nodes: Ids) -> int:
    return len(nodes) - len(_visible(view, nodes))


def _visible(view: View, nodes: Ids) -> Ids:
    nodes = nodes[nodes < len(view.table)]
    return nodes[view.visible[nodes]]


def _with_wholes(view: View, chosen: Ids) -> Ids:
    table = view.table
    chosen = _visible(view, chosen)
    files, parts = files_among(view, chosen), chosen[is_part(table)[chosen]]
    units = table.mask_of(chosen) & table.units
    level = np.append(files, np.flatnonzero(units))
    while len(level := np.unique(table.above[level])):
        level = level[table.units[level] & view.visible[level] & ~units[level]]
        units[level] = True
    return np.concatenate([files, parts, np.flatnonzero(units)])


def _in_order(view: View, nodes: Ids) -> Ids:
    """Units first, and the parts of each whole together."""
    table = view.table
    return nodes[np.lexsort((_positions(view, nodes), table.above[nodes], ~table.units[nodes]))]


def _positions(view: View, nodes: Ids) -> Ids:
    """Among the parts of their wholes; -1 for those without one."""
    query = """
        SELECT ifnull(position, -1) AS node FROM json_each(?) AS listed
        LEFT JOIN nodes ON nodes.id = listed.value AND (unit NOT NULL
            OR kind IN ('unit', 'page', 'shot'))
        ORDER BY listed.key
    """
    return view.ids(query, [str(nodes.tolist())])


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


def _outline(
    job: Job, order: Iterator[tuple[int, int]], members: Mask, comments: bool, timed: bool
) -> Iterator[Placed]:
    """A slow reader holds no transaction open. What has left meanwhile takes its parts along."""
    done, total, deepest, bare_shots = 0, int(members.sum()), 0, 0
    while batch := list(islice(order, _BATCH)):
        with job.workspace.catalogue.view() as view:
            records = _records(view, [node for _, node in batch if view.sees(node)], members)
            for node, remarks in remarks_on(view.db, list(records) * comments).items():
                records[node][1].comments = remarks
        for depth, node in batch:
            if depth > deepest or node not in records:
                job.report.gone += 1
                deepest = min(deepest, depth)
                continue
            deepest, (kind, record) = depth + 1, records[node]
            bare_shots += kind == "shot" and not record.fields
            if kind != "page" or record.fields or record.comments:
                job.report.exported += kind not in ("page", "shot")
                # A record with parts is a unit to most formats, so pages stand beside their file.
                yield Placed(depth - (kind == "page"), record)
        if job.progress:
            job.progress(Progress(done := done + len(batch), total))
    if bare_shots and not timed:
        job.report.notices.append(
            f"This format has no place for {counted(bare_shots, 'shot')} without a description;"
            " MPEG-7 and JSON Lines have."
        )


def _records(view: View, nodes: Sequence[int], members: Mask) -> dict[int, tuple[str, Record]]:
    fields, imported, records = fields_of(view, nodes), statements_about(view.db, nodes), {}
    for node, kind, position, folder, name, start, end in view.db.execute(
        _WHEREABOUTS, [json.dumps(nodes)]
    ):
        is_of_file = kind in ("page", "shot")
        own = {
            field: given
            for field, given in fields[node].items()
            if given.node == node or not (is_of_file or members[given.node : given.node + 1].any())
        }
        record = Record(described(own), start=start, end=end)
        if name is not None:
            page = f"#page={position + 1}" if kind == "page" else ""
            record.files = [os.path.join(os.fsdecode(folder), os.fsdecode(name)) + page]
        elif node in imported:
            _as_imported(record, [*imported[node].values()][-1])
        records[node] = kind, record
    return records


def _as_imported(unit: Record, said: Statement) -> None:
    """A unit keeps the key that its source gave it, and the names of the files that it awaits."""
    unit.key = said.key
    if said.awaits:
        unit.files, unit.start, unit.end = said.awaits.split("\n"), said.start, said.end
        unit.fields.pop("name", None)
