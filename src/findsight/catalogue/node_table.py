"""The nodes as arrays, so that a mask over a million of them costs no SQL."""

import sqlite3
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.keyframes import OtherKeyframes
from findsight.catalogue.nodes import KINDS, LEAF_KINDS, revision_of

Mask = NDArray[np.bool_]
Ids = NDArray[np.int64]

LASTING = "lasting"  # the entry of a memo that passes to the next table; see `memo.followed`

_KIND_CASES = " ".join(f"WHEN '{kind}' THEN {number}" for number, kind in enumerate(KINDS))
_KIND_NUMBER = f"CASE kind {_KIND_CASES} ELSE {len(KINDS)} END"  # an album is no item


@dataclass(frozen=True)
class NodeTable:
    """Arrays indexed by node id. A table never changes; `refreshed` makes its successor."""

    removals: int = -1
    revision: int = 0
    kind: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(1, np.uint8))
    picture: Ids = field(default_factory=lambda: np.zeros(1, np.int64))  # 0 for none
    above: Ids = field(default_factory=lambda: np.zeros(1, np.int64))  # whose fields it inherits
    shown: Mask = field(default_factory=lambda: np.zeros(1, np.bool_))
    keyframes: OtherKeyframes = field(default_factory=OtherKeyframes)
    memo: dict[Any, Any] = field(default_factory=dict)  # results that hold as long as the table
    withheld: Mask | None = None  # from one viewer, whose own table this is; see `scopes`

    def __len__(self) -> int:
        return len(self.shown)

    @cached_property
    def leaves(self) -> Mask:
        return np.asarray(np.any([self.kind == KINDS.index(kind) for kind in LEAF_KINDS], axis=0))

    @cached_property
    def shots(self) -> Mask:
        return np.equal(self.kind, KINDS.index("shot"))

    @cached_property
    def units(self) -> Mask:
        return np.equal(self.kind, KINDS.index("unit"))

    @cached_property
    def has_units(self) -> bool:
        return bool(self.units.any())

    @cached_property
    def filed(self) -> Mask:
        """The files that are filed under a unit."""
        return self.units[self.above] & ~self.units

    @cached_property
    def every_picture(self) -> Ids:
        """`picture`, followed by the other keyframes."""
        others = self.keyframes.pictures
        return np.append(self.picture, others) if len(others) else self.picture

    def mask_of(self, nodes: Ids) -> Mask:
        mask = np.zeros(len(self), np.bool_)
        mask[nodes] = True
        return mask

    def directly_below(self, nodes: Ids) -> tuple[Ids, Ids]:
        """The nodes that inherit straight from `nodes`, and for each its index in `nodes`."""
        heirs, starts = self._by_above
        counts = starts[nodes + 1] - starts[nodes]
        stems = np.repeat(np.arange(len(nodes)), counts)
        shifts = starts[nodes] - (np.cumsum(counts) - counts)
        return heirs[np.arange(len(stems)) + shifts[stems]], stems

    @cached_property
    def _by_above(self) -> tuple[Ids, Ids]:
        counts = np.bincount(self.above, minlength=len(self))
        return np.argsort(self.above, kind="stable"), np.append(0, np.cumsum(counts))

    def refreshed(self, db: sqlite3.Connection) -> "NodeTable":
        """Read only the nodes that have changed, unless some were deleted."""
        removals, revision = revision_of(db)
        if (removals, revision) == (self.removals, self.revision):
            return self
        base = self if removals == self.removals else NodeTable()
        ids, kinds, pictures, above, shown = map(
            parse_ids,
            db.execute(
                f"SELECT group_concat(id), group_concat({_KIND_NUMBER}),"
                " group_concat(ifnull(picture, 0)), group_concat(ifnull(above, 0)),"
                " group_concat(shown) FROM nodes"
                + (f" WHERE revision > {base.revision}" if base.revision else "")
            ).fetchone(),
        )
        growth = (0, max(0, int(ids.max(initial=0)) + 1 - len(base)))
        table = NodeTable(
            removals,
            revision,
            np.pad(base.kind, growth),
            np.pad(base.picture, growth),
            np.pad(base.above, growth),
            np.pad(base.shown, growth),
            base.keyframes.refreshed(db, ids, base.revision),
            {LASTING: base.memo.setdefault(LASTING, {})},
        )
        table.kind[ids], table.picture[ids], table.shown[ids] = kinds, pictures, shown
        table.above[ids] = above
        return table


def parse_ids(joined: str | None) -> Ids:
    """The result of `group_concat`, which is many times faster than fetching row by row."""
    return np.fromstring(joined or "", np.int64, sep=",")
