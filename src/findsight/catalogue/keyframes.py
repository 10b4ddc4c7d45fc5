"""A shot shows one keyframe, its cover. Where it changes it has others, and the best one counts."""

import sqlite3
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

_Ids = NDArray[np.int64]


@dataclass(frozen=True)
class OtherKeyframes:
    """Pairs of a shot and a picture other than its cover, in the order of the shots."""

    shots: _Ids = field(default_factory=lambda: np.zeros(0, np.int64))
    pictures: _Ids = field(default_factory=lambda: np.zeros(0, np.int64))

    def of(self, nodes: _Ids) -> tuple[_Ids, _Ids]:
        """The other pictures of `nodes`, and for each the index of its owner among them."""
        if not len(self.shots):
            return self.pictures, self.shots
        first, last = np.searchsorted(self.shots, [nodes, nodes + 1])
        owners = np.repeat(np.arange(len(nodes)), last - first)
        return self.pictures[
            np.arange(len(owners)) + (last - np.cumsum(last - first))[owners]
        ], owners

    def refreshed(self, db: sqlite3.Connection, changed: _Ids, since: int) -> "OtherKeyframes":
        """With those of the `changed` nodes, whose revisions come after `since`, read again."""
        joined = db.execute(
            "SELECT group_concat(id), group_concat(keyframes.picture) FROM "
            + ("nodes CROSS JOIN keyframes" if since else "keyframes CROSS JOIN nodes")
            + " ON nodes.picture = cover"
            " WHERE keyframes.picture != cover AND kind = 'shot' AND revision > ?",
            [since],
        ).fetchone()
        shots, pictures = (np.fromstring(ids or "", np.int64, sep=",") for ids in joined)
        kept = ~np.isin(self.shots, changed)
        shots, pictures = (
            np.append(self.shots[kept], shots),
            np.append(self.pictures[kept], pictures),
        )
        order = np.argsort(shots, kind="stable")
        return OtherKeyframes(shots[order], pictures[order])


def best_of(strengths: NDArray[np.float32], owners: _Ids) -> NDArray[np.float32]:
    """`strengths` are of some nodes' own pictures, and then of the others that `owners` have."""
    own = strengths[: len(strengths) - len(owners)]
    np.fmax.at(own, owners, strengths[len(own) :])
    return own
