"""The NN^k network. Nothing of it is stored, so a new picture takes part at once."""

from collections.abc import Sequence
from itertools import islice, takewhile

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.view import View
from findsight.core.errors import NotFoundError
from findsight.descriptors.distances import Floats
from findsight.search.fusion import to_scores
from findsight.search.probes import Probes
from findsight.search.using import Use
from findsight.tasks.exploring.likeness import Likeness, described, distinct
from findsight.tasks.exploring.results import Neighbour
from findsight.tasks.exploring.weightings import lattice, leaders, wins

_FEW_CANDIDATES = 2_000  # up to which all are scored
_REMEMBERED = 10_000  # first rings


def neighbours(
    view: View,
    probes: Probes,
    chosen: Sequence[Use],
    node: int,
    mask: Mask,
    *,
    judged: Sequence[int],
    count: int,
    exact: bool,
) -> list[Neighbour]:
    view.picture_of(node)
    likeness = Likeness(view, probes, node, chosen)
    if not likeness.names:
        raise NotFoundError(f"item {node} has no neighbours until indexing has described it")
    candidates = _candidates(view, chosen, mask, [node, *judged])
    nodes, strengths = _contenders(likeness, candidates, count, exact)
    found = list(islice(wins(strengths), count))
    items = load_items(view, [int(nodes[win.candidate]) for win in found])
    return [
        Neighbour(
            **vars(item),
            score=float(to_scores(centroid @ strengths[:, candidate])),
            ring=ring,
            support=support,
            weights={n: round(float(w), 4) for n, w in zip(likeness.names, centroid, strict=True)},
        )
        for item, (candidate, ring, support, centroid) in zip(items, found, strict=True)
    ]


def links(
    view: View, probes: Probes, chosen: Sequence[Use], nodes: Sequence[int]
) -> list[tuple[int, int]]:
    """The pairs of `nodes` of which one is in the first ring of the other."""
    # A personal network grows by a few nodes at a time, and is asked for again each time.
    columns = [use.column for use in chosen]
    known, rings = view.table.memo.get("first rings", (None, {}))
    if known != columns or len(rings) > _REMEMBERED:
        _, rings = view.table.memo["first rings"] = columns, {}
    for node in described(view, chosen, np.array(nodes, np.int64)).tolist():
        if node not in rings:
            candidates = _candidates(view, chosen, filter_mask(view, None), [node])
            likeness = Likeness(view, probes, node, chosen)
            others, strengths = _contenders(likeness, candidates, 1, exact=False)
            first = takewhile(lambda win: win.ring == 1, wins(strengths))
            rings[node] = {int(view.table.picture[others[win.candidate]]) for win in first}
    pairs = ((a, b) for a in nodes for b in nodes if view.table.picture[b] in rings.get(a, ()))
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _candidates(view: View, chosen: Sequence[Use], mask: Mask, without: Sequence[int]) -> Ids:
    """The described nodes of `mask` that are not in `without`. Copies would lead nowhere new."""
    pictures = view.table.picture
    nodes = np.flatnonzero(mask & ~np.isin(pictures, pictures[without]))
    return distinct(view, described(view, chosen, nodes))


def _contenders(likeness: Likeness, nodes: Ids, count: int, exact: bool) -> tuple[Ids, Floats]:
    """Those of `nodes` that may be among the first `count` winners, and their strengths."""
    if len(nodes) <= _FEW_CANDIDATES:
        return nodes, likeness.score(nodes)
    if not exact:
        return likeness.leading(nodes, count)
    # Fewer than `count` have been taken away before any winner, so it is among the best `count`.
    strengths = likeness.score(nodes)
    kept = leaders(strengths, lattice(len(strengths)), max(count, 1))
    return nodes[kept], strengths[:, kept]
