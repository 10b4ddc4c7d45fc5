"""How like one picture of the library others are, by each of several descriptors."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.descriptors.base import Descriptor
from findsight.descriptors.distances import Floats
from findsight.search.probes import Probes
from findsight.search.query import Example
from findsight.search.using import Use, uses
from findsight.tasks.exploring.weightings import lattice, leaders

_SCOUTS = 21  # weightings under which candidates are ranked
_DEPTH, _LAST_DEPTH = 450, 40  # of the best under each, which go on to be scored


class Likeness:
    """Rows are descriptors. One that has yet to describe a picture finds it unrelated."""

    def __init__(self, view: View, probes: Probes, node: int, chosen: Sequence[Use]) -> None:
        self._pictures = view.table.picture
        own = self._pictures[[node]]
        self.names = [use.descriptor.name for use in chosen if use.column.holds(own)]
        example = Example(node, using=self.names)
        self._comparisons = probes.for_example(view, example) if self.names else []

    def score(self, nodes: Ids) -> Floats:
        return _stacked(c.score(self._pictures[nodes]) for c in self._comparisons)

    def leading(self, nodes: Ids, count: int) -> tuple[Ids, Floats]:
        """Those of many `nodes` that seem to be near under some weighting, and their strengths.

        Scores replace estimates one descriptor at a time. The one with the largest rows is the
        slowest, so it comes last, when the others have ruled out most candidates.
        """
        comparisons, scouts = self._comparisons, lattice(len(self.names), _SCOUTS)
        strengths = _stacked(c.scan(self._pictures, 0)[nodes] for c in comparisons)
        *quick, slowest = np.argsort([_row_size(c.descriptor) for c in comparisons]).tolist()
        stages = [(quick, _DEPTH), ([slowest], _LAST_DEPTH)] if quick else [([slowest], _DEPTH)]
        for rows, depth in stages:
            kept = leaders(strengths, scouts, depth + 2 * count)
            nodes, strengths = nodes[kept], strengths[:, kept]
            strengths[rows] = _stacked(comparisons[r].score(self._pictures[nodes]) for r in rows)
        return nodes, strengths


def descriptors_for(view: View, probes: Probes, using: Iterable[str] | None) -> list[Use]:
    """Those named, or else all that are switched on and compare pictures."""
    columns = probes.columns(view)
    everyone = [d.name for d in columns if "example" in d.answers and d.reads == "preview"]
    return uses(columns, "example", using or everyone)


def distinct(view: View, nodes: Ids) -> Ids:
    """Of identical files among `nodes`, only the one that was added first."""
    pictures = view.table.picture[nodes]
    first = np.full(pictures.max(initial=0) + 1, len(view.table))
    np.minimum.at(first, pictures, nodes)
    return nodes[np.equal(first[pictures], nodes)]


def described(view: View, chosen: Sequence[Use], nodes: Ids) -> Ids:
    pictures = view.table.picture[nodes]
    return nodes[np.any([use.column.holds(pictures) for use in chosen], axis=0)]


def stable_sample(ids: Ids, count: int) -> Ids:
    """`count` of `ids`, evenly spread. It barely changes when ids come and go."""
    scattered = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio
    lowest = np.argpartition(scattered, count)[:count] if count < len(ids) else np.arange(len(ids))
    return ids[lowest[np.argsort(scattered[lowest])]]


def _row_size(descriptor: Descriptor) -> int:
    return math.prod(descriptor.shape) * np.dtype(descriptor.dtype).itemsize


def _stacked(rows: Iterable[Floats]) -> Floats:
    stacked = np.array(list(rows), np.float32)
    stacked[np.isnan(stacked)] = 0
    return stacked
