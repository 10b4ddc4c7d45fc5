"""The tree of folders and documents, and the filter `in:`, which also knows units."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from findsight.catalogue.filter_syntax import Operand, quote
from findsight.catalogue.memo import Columns, Reading, followed, once
from findsight.catalogue.node_table import Ids, Mask, parse_ids
from findsight.catalogue.unit_names import units_named
from findsight.catalogue.view import View
from findsight.core.errors import FilterError
from findsight.core.text import readable

_BY_ID = re.compile(r"#([0-9]{1,15})")
_BRANCHES = """
    SELECT node, path, NULL FROM folders
    UNION ALL
    SELECT files.node, folders.path, name FROM json_each(?)
    JOIN files ON files.node = value JOIN folders ON folders.node = folder
"""


class Hierarchy:
    """Part-of links as arrays. A branch is a node that may hold others; 0 is above all."""

    def __init__(self, parent: Ids, branches: Ids) -> None:
        self.parent = parent
        self._branches = branches[np.argsort(parent[branches], kind="stable")]
        self._their_parents = parent[self._branches]
        self._levels = list(self._from_the_top())

    def is_branch(self, node: int) -> bool:
        return node in self.branches_of(int(self.parent[node]))

    def branches_of(self, node: int) -> Ids:
        first, last = np.searchsorted(self._their_parents, [node, node + 1])
        return self._branches[first:last]

    def above(self, node: int) -> list[int]:
        """The branches that hold `node`, from the top down."""
        line = []
        while node := int(self.parent[node]):
            line.append(node)
        return line[::-1]

    def below(self, branches: list[int]) -> Mask:
        inside = np.zeros(len(self.parent), np.bool_)
        inside[branches] = True
        for level in self._levels:
            inside[level] |= inside[self.parent[level]]
        return inside[self.parent]

    def counts(self, mask: Mask) -> Ids:
        """For each node, how many of `mask` lie below it at any depth."""
        counts = np.bincount(self.parent[mask], minlength=len(mask))
        for level in reversed(self._levels):
            np.add.at(counts, self.parent[level], counts[level])
        return counts

    def _from_the_top(self) -> Iterator[Ids]:
        level = self.branches_of(0)
        while len(level):
            yield level
            level = self._branches[np.isin(self._their_parents, level)]


class Outline(Hierarchy):
    """Its branches are the folders, and the files with parts."""

    def __init__(self, view: View) -> None:
        with_parts = np.flatnonzero(~view.table.leaves & (view.table.picture > 0))
        self.paths: dict[int, str] = {
            node: os.fsdecode(os.path.join(path, name) if name else path)
            for node, path, name in view.db.execute(_BRANCHES, [str(with_parts.tolist())])
        }
        folders = np.where(view.table.units, 0, parents_of(view))
        if view.table.withheld is not None:  # a published folder is on top for guests
            folders[view.table.withheld[folders]] = 0
        super().__init__(folders, np.fromiter(self.paths, np.int64))

    def filter_for(self, branch: int) -> str:
        """By path, which people can read, unless the path is not text."""
        path = self.paths[branch]
        return f"in:#{branch}" if "\ufffd" in readable(path) else f"in:{quote(path)}"

    def named(self, text: str) -> list[int]:
        """The branch with this `#id` or whole path, or else all whose paths end in these names."""
        if by_id := _BY_ID.fullmatch(text):
            return [node for node in [int(by_id[1])] if node in self.paths]
        if text.startswith("~") and "\0" not in text:
            text = os.path.expanduser(text)
        if (exact := self._by_path.get(readable(text))) is not None:
            return exact
        ending = _comparable(text if os.path.isabs(text) else f"/{text}")
        fits = str.__eq__ if os.path.isabs(text) else str.endswith
        return [node for node, path in self._comparables.items() if ending and fits(path, ending)]

    def with_name_holding(self, text: str) -> list[int]:
        part = _comparable(text)
        return [node for node, path in self._comparables.items() if part in path.rpartition("/")[2]]

    @cached_property
    def _by_path(self) -> dict[str, list[int]]:
        """A file that has gone may have left its path to another."""
        nodes: dict[str, list[int]] = {}
        for node, path in self.paths.items():
            nodes.setdefault(readable(path), []).append(node)
        return nodes

    @cached_property
    def _comparables(self) -> dict[int, str]:
        return {node: _comparable(path) for node, path in self.paths.items()}


def outline_of(view: View) -> Outline:
    return once(view.table, "outline", lambda: Outline(view))


def parents_of(view: View) -> Ids:
    """By node id. Only a file that is filed under a unit has another node above it."""

    def read(reading: Reading) -> Columns:
        joined = "group_concat(id), group_concat(ifnull(parent, 0))"
        rows = view.db.execute(f"SELECT {joined} FROM {reading.nodes} WHERE unit NOT NULL")
        return tuple(map(parse_ids, rows.fetchone()))

    filed, folders = followed(view.db, view.table, "filed", read)
    parents = view.table.above.copy()
    parents[filed] = folders
    return parents


def as_files(view: View, nodes: Ids) -> Ids:
    """`nodes`, with the video in place of each shot."""
    is_shot = view.table.shots[nodes]
    return np.where(is_shot, outline_of(view).parent[nodes], nodes) if is_shot.any() else nodes


def find_branches(view: View, text: str) -> list[int]:
    return [*filter(view.sees, outline_of(view).named(text)), *units_named(view, text)]


def no_branch(text: str) -> str:
    return f"the library has no folder or document {text[-200:]!r}, nor such a unit"


def _comparable(path: str) -> str:
    return readable(path).casefold().replace("\\", "/").rstrip("/")


def _inside(view: View, value: Operand) -> Ids:
    # A misspelt name is refused, since `NOT in:privat` would quietly let everything through.
    if not (branches := find_branches(view, value.text)):
        raise FilterError(no_branch(value.text), value.position)
    units = np.array([node for node in branches if view.table.units[node]], np.int64)
    filed = view.with_heirs(view.table.directly_below(units)[0])[0] if len(units) else units
    return np.append(np.flatnonzero(outline_of(view).below(branches)), filed)


TERMS: dict[str, Callable[[View, Operand], Ids]] = {"in": _inside}
