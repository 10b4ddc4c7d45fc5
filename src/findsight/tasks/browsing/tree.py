"""As much of the tree as is unfolded, with the matches counted in each branch."""

import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.subtrees import Hierarchy, outline_of
from findsight.catalogue.view import View
from findsight.core.text import readable
from findsight.tasks.browsing.orders import natural


@dataclass(frozen=True)
class Branch:
    """A folder or a document, or a description unit, which has a level and no path."""

    id: int
    kind: str
    name: str
    path: Path | None
    depth: int  # 0 on the first level that is listed
    count: int  # of the matches in it, at any depth
    branches: int  # directly in it that hold a match
    where: str  # the filter for all that is in it
    level: str | None = None


@dataclass(frozen=True)
class Tree:
    branches: list[Branch]  # each is followed by those that are listed inside it
    total: int  # on the first level


class CountedTree(ABC):
    """The branches that hold any of `matches`, and those that are `kept` whatever they hold."""

    def __init__(
        self, view: View, hierarchy: Hierarchy, matches: Mask, kept: Collection[int]
    ) -> None:
        self._view = view
        self.hierarchy = hierarchy
        self._counts = hierarchy.counts(matches)
        self._kept = set(kept)
        self._is_listed = self._counts > 0
        self._is_listed[list(kept)] = True
        self._is_listed &= view.visible

    def unfolded(self, top: int, depth: int, k: int, offset: int, sizes: Mapping[int, int]) -> Tree:
        """`depth` levels of `k` branches each, except for the branches that have `sizes`."""
        first = self._inside(top)
        listed = []
        # A level with a single branch offers no choice, so it does not count towards the depth.
        shown = self._cut(first[offset:], sizes.get(top, k))
        stack = [(node, 0, depth - (len(first) > 1)) for node in reversed(shown)]
        while stack:
            node, level, levels_left = stack.pop()
            listed.append(self.branch(node, level))
            if size := sizes.get(node, k if levels_left > 0 else 0):
                inner = self._inside(node)
                levels_left -= len(inner) > 1
                stack += [(child, level + 1, levels_left) for child in self._cut(inner, size)][::-1]
        return Tree(listed, len(first))

    def named(self, top: int, text: str, k: int, offset: int) -> Tree:
        """The branches at any depth whose names hold `text`, as one level."""
        wanted = self._is_listed & self.hierarchy.below([top]) if top else self._is_listed
        found = [node for node in self._with_name_holding(text) if wanted[node]]
        return Tree([self.branch(node, 0) for node in found[offset : offset + k]], len(found))

    @abstractmethod
    def branch(self, node: int, depth: int) -> Branch: ...

    @abstractmethod
    def _in_order(self, node: int) -> Ids:
        """The branches directly in `node`."""

    @abstractmethod
    def _with_name_holding(self, text: str) -> list[int]: ...

    def _inside(self, node: int) -> list[int]:
        branches = self._in_order(node)
        listed: list[int] = branches[self._is_listed[branches]].tolist()
        return listed

    def _count_inside(self, node: int) -> int:
        return int(self._is_listed[self.hierarchy.branches_of(node)].sum())

    def _cut(self, branches: list[int], size: int) -> list[int]:
        return branches[:size] + [node for node in branches[size:] if node in self._kept]


class FolderTree(CountedTree):
    def __init__(self, view: View, matches: Mask, kept: Collection[int] = ()) -> None:
        self._outline = outline_of(view)
        super().__init__(view, self._outline, matches, kept)
        tops = filter(view.sees, self._outline.branches_of(0).tolist())
        self._top_names = Counter(Path(self._outline.paths[top]).name for top in tops)

    def branch(self, node: int, depth: int) -> Branch:
        path = Path(self._outline.paths[node])
        has_namesake = not self._outline.parent[node] and self._top_names[path.name] > 1
        name = os.path.join(*path.parts[-2:]) if has_namesake else path.name or str(path)
        return Branch(
            id=node,
            kind=KINDS[self._view.table.kind[node]],
            name=readable(name),
            path=path,
            depth=depth,
            count=int(self._counts[node]),
            branches=self._count_inside(node),
            where=self._outline.filter_for(node),
        )

    def _in_order(self, node: int) -> Ids:
        memo = self._view.table.memo
        if ("branches", node) not in memo:
            in_order = self._by_name(self._outline.branches_of(node).tolist())
            memo["branches", node] = np.array(in_order, np.int64)
        branches: Ids = memo["branches", node]
        return branches

    def _with_name_holding(self, text: str) -> list[int]:
        return self._by_name(self._outline.with_name_holding(text))

    def _by_name(self, branches: Iterable[int]) -> list[int]:
        paths = self._outline.paths
        return sorted(branches, key=lambda n: (natural(os.path.basename(paths[n])), paths[n]))
