"""How like one picture of the library others are, by each of several descriptors."""

from collections.abc import Iterable, Sequence

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.descriptors.distances import Floats
from findsight.search.probes import Probes
from findsight.search.query import Example
from findsight.search.using import Use, uses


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

    def estimate(self, nodes: Ids) -> Floats:
        """Roughly `score`, for any number of `nodes`."""
        return _stacked(c.scan(self._pictures, 0)[nodes] for c in self._comparisons)


def descriptors_for(view: View, probes: Probes, using: Iterable[str] | None) -> list[Use]:
    """Those named, or else all that are switched on and answer examples."""
    columns = probes.columns(view)
    everyone = [descriptor.name for descriptor in columns if "example" in descriptor.answers]
    return uses(columns, "example", using or everyone)


def distinct(view: View, nodes: Ids) -> Ids:
    """Of identical files among `nodes`, only the first. Copies lead nowhere new."""
    return nodes[np.sort(np.unique(view.table.picture[nodes], return_index=True)[1])]


def described(view: View, chosen: Sequence[Use], nodes: Ids) -> Ids:
    pictures = view.table.picture[nodes]
    return nodes[np.any([use.column.holds(pictures) for use in chosen], axis=0)]


def stable_sample(ids: Ids, count: int) -> Ids:
    """`count` of `ids`, evenly spread. It barely changes when ids come and go."""
    scattered = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio
    lowest = np.argpartition(scattered, count)[:count] if count < len(ids) else np.arange(len(ids))
    return ids[lowest[np.argsort(scattered[lowest])]]


def _stacked(rows: Iterable[Floats]) -> Floats:
    stacked = np.array(list(rows), np.float32)
    stacked[np.isnan(stacked)] = 0
    return stacked
