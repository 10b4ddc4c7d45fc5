"""How much of the history a viewer may see and undo."""

import json
from functools import cached_property

import numpy as np

from findsight.catalogue.history.changes import nodes_touched
from findsight.catalogue.history.rows import noted_steps, tables_changed
from findsight.catalogue.history.values import Span
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.store.database import scalar
from findsight.tasks.collecting.sight import is_in_sight
from findsight.tasks.workspace import Workspace

# Any editor could write these back by hand. Comments, imports and the like are their authors'.
_COMMON = {"nodes", "links", "searches", "manifestations"}
_ARRANGES_UNITS = """
    SELECT 1 FROM changed_rows WHERE change = ? AND table_name = 'nodes' AND (
        json_extract(ifnull(after, before), '$.kind') = 'unit'
        OR json_extract(after, '$.unit') IS NOT json_extract(before, '$.unit')
    )
"""
_TARGETS = """
    SELECT DISTINCT json_extract(ifnull(after, before), '$.target') AS node FROM changed_rows
    WHERE change = ? AND table_name = 'links'
"""
_DELETED = "SELECT value AS node FROM json_each(?) WHERE value NOT IN (SELECT id FROM nodes)"
_DELETED_BY = """
    SELECT node FROM changes JOIN changed_rows ON change = changes.id
    WHERE author = ? AND table_name = 'nodes' AND after IS NULL
"""


class Sight:
    def __init__(self, workspace: Workspace, view: View) -> None:
        self._workspace = workspace
        self._view = view

    def hides(self, node: int) -> bool:
        return self._hides_any(np.array([node]))

    def shows(self, span: Span) -> bool:
        """Whether all that the change touched may be seen, since its summary may name any of it."""
        view = self._view
        if view.table.withheld is None:
            return True
        nodes = np.append(nodes_touched(view.db, span), view.ids(_TARGETS, [span.id]))
        if self._hides_any(nodes):
            return False
        has_searches = "searches" in tables_changed(view.db, span.id)
        return all(
            is_in_sight(view, row["request"])
            for table, _, *rows in (noted_steps(view.db, span.id) if has_searches else ())
            for row in rows
            if row and table.name == "searches"
        )

    def may_undo(self, change: int, author: str | None) -> bool:
        if self._workspace.role == "archivist" or author == self._workspace.author:
            return True
        db = self._view.db
        return tables_changed(db, change) <= _COMMON and not scalar(db, _ARRANGES_UNITS, [change])

    def _hides_any(self, nodes: Ids) -> bool:
        if (withheld := self._view.table.withheld) is None:
            return False
        if withheld[nodes[nodes < len(withheld)]].any():
            return True
        # What is deleted may have been restricted. Only who deleted it is known to have seen it.
        deleted = self._view.ids(_DELETED, [json.dumps(nodes.tolist())])
        return bool(len(deleted) and not np.isin(deleted, self._deleted_by_viewer).all())

    @cached_property
    def _deleted_by_viewer(self) -> Ids:
        return self._view.ids(_DELETED_BY, [self._workspace.author])
