"""One hit for each video or document: its best shot or page."""

from collections import defaultdict

import numpy as np

from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.timeline import wholes
from findsight.catalogue.view import View
from findsight.search import ranking
from findsight.search.fusion import GOOD_SCORE
from findsight.search.ranking import Ranking, Scorer

_GROWTH = 8


def best_of_each(view: View, scorer: Scorer, mask: Mask, count: int, *, exact: bool) -> Ranking:
    """Like `ranking.best`. One video may fill any number of places, so it looks ever deeper."""
    depth = _GROWTH * max(count, 1)
    while True:
        ranked = ranking.best(scorer, mask, depth, exact=exact)
        grouped = leaders(view, ranked)
        if depth >= ranked.total:
            return grouped
        if len(grouped.nodes) >= count:
            break
        depth *= _GROWTH
    if ranked.total < np.count_nonzero(mask):
        mask = mask & ~np.isnan(scorer.scan())
    return grouped._replace(total=int(np.count_nonzero(view.table.mask_of(wholes(view)[mask]))))


def leaders(view: View, ranked: Ranking) -> Ranking:
    """The strongest node of each file, or of equals the earliest, in the order that they had."""
    by_strength = np.lexsort((ranked.nodes, -ranked.strengths))
    firsts = np.unique(wholes(view)[ranked.nodes[by_strength]], return_index=True)[1]
    kept = np.sort(by_strength[firsts])
    return Ranking(ranked.nodes[kept], ranked.strengths[kept], len(kept))


def firsts(view: View, nodes: Ids) -> Ids:
    """Of a mere listing, the earliest node of each file."""
    return leaders(view, Ranking(nodes, np.zeros(len(nodes), np.float32), len(nodes))).nodes


def others(
    view: View, scorer: Scorer | None, mask: Mask, nodes: Ids, min_score: float | None
) -> dict[int, tuple[int, ...]]:
    """For each of `nodes`, the other good matches in its file, best first."""
    files = wholes(view)
    rest = mask & view.table.mask_of(files[nodes])[files] & ~view.table.mask_of(nodes)
    found = np.flatnonzero(rest)
    if scorer and len(found):
        found = ranking.all_from(scorer, rest, GOOD_SCORE if min_score is None else min_score).nodes
    by_file = defaultdict(list)
    for node, file in zip(found.tolist(), files[found].tolist(), strict=True):
        by_file[file].append(node)
    return {node: tuple(by_file[int(files[node])]) for node in nodes.tolist()}
