"""A few pictures laid out by similarity: a self-organising map with at most one in each cell."""

import math
from collections.abc import Sequence

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.descriptors.distances import Floats
from findsight.search.probes import Probes
from findsight.search.using import Use
from findsight.tasks.exploring import self_organising
from findsight.tasks.exploring.likeness import Likeness, described
from findsight.tasks.exploring.results import Arrangement, Spot

_ROOM = 1.15  # cells for each picture. The spare ones come to lie between unlike groups.
_DIMENSIONS = 48
_ROUNDS = 20
_LAST_RADIUS = 0.8


def arrange(
    view: View, probes: Probes, chosen: Sequence[Use], nodes: Ids, aspect: float
) -> Arrangement:
    cell_count = max(1, int(_ROOM * len(nodes)))
    rows = min(max(1, round(math.sqrt(cell_count / aspect))), cell_count)
    columns = math.ceil(cell_count / rows)
    cells = np.arange(len(nodes))
    if len(nodes) > 2:
        cells = _cells(_coordinates(_strengths(view, probes, chosen, nodes)), rows, columns)
    pairs = zip(nodes.tolist(), cells.tolist(), strict=True)
    return Arrangement(columns, rows, [Spot(id, c % columns, c // columns) for id, c in pairs])


def _strengths(view: View, probes: Probes, chosen: Sequence[Use], nodes: Ids) -> Floats:
    """Of each picture as the example, for each picture."""
    weights = {use.descriptor.name: use.weight for use in chosen}
    strengths = np.zeros((len(nodes), len(nodes)), np.float32)
    for place in np.flatnonzero(np.isin(nodes, described(view, chosen, nodes))):
        likeness = Likeness(view, probes, int(nodes[place]), chosen)
        shares = [weights[name] for name in likeness.names]
        strengths[place] = np.average(likeness.score(nodes), axis=0, weights=shares)
    return strengths


def _coordinates(strengths: Floats) -> Floats:
    """Classical scaling, which turns any descriptor's strengths into vectors."""
    products = strengths + strengths.T
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, axes = self_organising.principal_axes(products, _DIMENSIONS)
    return axes * np.sqrt(values)


def _cells(vectors: Floats, rows: int, columns: int) -> self_organising.Cells:
    radii = np.geomspace(max(rows, columns) / 4, _LAST_RADIUS, _ROUNDS)
    start = self_organising.plane(vectors, rows, columns)
    return _one_each(vectors, self_organising.refined(start, vectors, radii, _one_each))


def _one_each(vectors: Floats, prototypes: Floats) -> self_organising.Cells:
    from scipy.optimize import linear_sum_assignment

    return np.asarray(linear_sum_assignment(self_organising.distances(vectors, prototypes))[1])
