"""`library.browse`."""

import os
import secrets
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, Literal

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Mask
from findsight.catalogue.subtrees import find_branches, no_branch
from findsight.catalogue.view import View
from findsight.core.checks import require_count
from findsight.core.errors import InputError, NotFoundError
from findsight.core.items import Hits, Item
from findsight.core.paths import PathLike
from findsight.search.options import MAX_HITS, Items, SearchOptions, ids_of
from findsight.search.query import Query
from findsight.tasks.accounts.previews import preview_for
from findsight.tasks.browsing.orders import ORDERS, Order, Strip, strip_around
from findsight.tasks.browsing.timeline import Timeline, timeline_of
from findsight.tasks.browsing.tree import Branch, CountedTree, FolderTree, Tree
from findsight.tasks.browsing.unit_tree import UnitTree
from findsight.tasks.workspace import Workspace

MAX_PERIODS = 1_000
MAX_REACH = 500

Node = Item | Branch | int | PathLike
"""An item, a branch, the id of either, or a branch as the filter `in:` names it."""

Of = Literal["folders", "units"]


class Browse:
    """Ways through the collection that need no query. Given one, they count its good matches.

    `among` counts only these hits or ids, which spares running a costly search again.
    `marks` are `relevant`, `irrelevant`, `targets` and `feedback`, as in `Library.search`.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._catalogue = workspace.catalogue
        self._engine = workspace.engine
        self._preview = partial(preview_for, workspace)

    def tree(
        self,
        query: str | Query | None = None,
        *,
        where: str | None = None,
        among: Items | None = None,
        below: Node | None = None,
        depth: int = 1,
        k: int = 1000,
        offset: int = 0,
        named: str = "",
        unfold: Mapping[int, int] | None = None,
        keep: Collection[int] = (),
        of: Of = "folders",
        **marks: Any,
    ) -> Tree:
        """The folders and documents that hold matches, `depth` levels down from `below` or the top.

        Each level lists `k` by name, and `offset` pages the first. `unfold` gives single branches,
        by id, another number than `k`, where 0 folds one. Those in `keep` are listed even if they
        hold no match or come too late. With `named`, the names at every depth are searched instead.

        `of="units"` gives the description units in their order: all of them, if nothing narrows.
        """
        require_count("depth", depth, least=1, most=MAX_HITS)
        require_count("offset", offset)
        for size in (k, *(unfold or {}).values()):
            require_count("the length of a level", size, most=MAX_HITS)
        with self._catalogue.view() as view:
            top = 0 if below is None else _node(view, below)
            matches = self._engine.matches(view, query, where, marks) & _only(view, among)
            is_asked = query or where or marks.get("relevant") or marks.get("targets")
            is_whole = not is_asked and among is None
            tree = _tree(view, of, matches, list(filter(view.sees, keep)), is_whole=is_whole)
            if named.strip():
                return tree.named(top, named.strip(), k, offset)
            return tree.unfolded(top, depth, k, offset, unfold or {})

    def place(self, node: Node, *, of: Of = "folders") -> list[Branch]:
        """The branches from the top down to an item, or down to and including a branch."""
        with self._catalogue.view() as view:
            id, tree = _node(view, node), _tree(view, of, filter_mask(view, None), is_whole=True)
            line = tree.hierarchy.above(id) + [id] * tree.hierarchy.is_branch(id)
            return [tree.branch(branch, depth) for depth, branch in enumerate(line)]

    def dates(
        self,
        query: str | Query | None = None,
        *,
        where: str | None = None,
        among: Items | None = None,
        periods: int = 48,
        **marks: Any,
    ) -> Timeline:
        """The matches by century, decade, year, month, day or hour: the finest that fits `periods`.

        As in a filter, a vague date counts for every period that it may lie in.
        """
        require_count("periods", periods, least=1, most=MAX_PERIODS)
        with self._catalogue.view() as view:
            matches = self._engine.matches(view, query, where, marks) & _only(view, among)
            return timeline_of(view, matches, where, periods)

    def sample(
        self,
        query: str | Query | None = None,
        *,
        where: str | None = None,
        k: int = 20,
        offset: int = 0,
        seed: int | None = None,
    ) -> Hits:
        """`k` of the matches, each as likely as any other. The same `seed` gives the same ones."""
        sort = f"random:{secrets.randbits(64) if seed is None else seed}"
        with self._catalogue.view() as view:
            options = SearchOptions(where=where, k=k, offset=offset, sort=sort)
            return self._engine.search(view, query, options).shown_by(self._preview)

    def around(self, item: Item | int, *, order: Order | None = None, reach: int = 10) -> Strip:
        """The item with up to `reach` others on either side.

        The `order` is "page" within its document, "date" in the whole library, or "file" within
        its folder. Where that is left out or the item lacks it, it is the first that the item has.
        """
        require_count("reach", reach, most=MAX_REACH)
        if order not in (None, *ORDERS):
            raise InputError(f"order must be one of {', '.join(ORDERS)}")
        with self._catalogue.view() as view:
            return strip_around(view, _node(view, item), order, reach)


def _tree(
    view: View, of: Of, matches: Mask, kept: Collection[int] = (), *, is_whole: bool
) -> CountedTree:
    if of not in ("folders", "units"):
        raise InputError("a tree is of folders or of units")
    if of == "units":
        return UnitTree(view, matches, kept, is_whole=is_whole)
    return FolderTree(view, matches, kept)


def _only(view: View, among: Items | None) -> Mask:
    if among is None:
        return view.visible
    return view.table.mask_of(np.fromiter(filter(view.sees, ids_of(among)), np.int64))


def _node(view: View, given: Node) -> int:
    if not isinstance(given, str | os.PathLike):
        id = given.id if isinstance(given, Item | Branch) else int(given)
        view.require(id)
        return id
    text = os.fspath(given)
    match find_branches(view, text):
        case []:
            raise NotFoundError(no_branch(text))
        case [branch]:
            return branch
        case several:
            raise InputError(f"{len(several):,} paths end in {text!r}; give more of the path")
