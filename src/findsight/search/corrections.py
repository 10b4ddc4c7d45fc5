"""What marks add to a query: one direction among the embeddings, which the bit matrix can scan."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.descriptors.base import Projection
from findsight.descriptors.methods.subject import Subject
from findsight.search import ranking
from findsight.search.comparison import Comparison
from findsight.search.embeddings import Embeddings
from findsight.search.fusion import GOOD_SCORE, to_strength
from findsight.search.leaves import Leaf
from findsight.search.probes import Probes
from findsight.search.tree import Tree

# The strengths that marked items should have. An irrelevant one was shown, so it is a near miss.
RELEVANT = 1.3
IRRELEVANT = 0.2

_RIDGE = 0.2  # beside a typical squared length of 1
_WORTH_OF_A_POSITIVE = 3  # times that of the query, which was a guess where a mark is a fact
_ANCHORS = 30
_RIDGE_WITHOUT_POSITIVES = 10
_ROCCHIO = 1, 0.75, 0.15  # the query, the relevant, the irrelevant


class Correction(NamedTuple):
    trust: float  # the query's weight
    leaf: Leaf


def by_regression(
    view: View, probes: Probes, tree: Tree | None, targets: Mapping[int, float]
) -> Correction | None:
    """Ridge regression, on centred embeddings, of what the query leaves of the target strengths."""
    embeddings = probes.embeddings(view)
    nodes = embeddings.described(list(targets))
    wanted = np.array([targets[node] for node in nodes.tolist()])
    positives = int(np.count_nonzero(wanted >= to_strength(GOOD_SCORE)))
    if not (positives or (tree and len(nodes))):
        return None
    trust = 1 / (1 + _WORTH_OF_A_POSITIVE * positives) if tree else 0
    gaps = wanted - (trust * np.nan_to_num(tree.score(nodes)) if tree else 0)
    ridge = _RIDGE
    if tree and not positives:
        # Alone, negatives would push away all that they share with the wanted pictures. Holding
        # the best unmarked hits in place leaves only what sets the negatives apart from those.
        anchors = _best_unmarked(view, tree, embeddings, nodes)
        nodes, gaps = np.append(nodes, anchors), np.append(np.minimum(gaps, 0), 0 * anchors)
        ridge = _RIDGE_WITHOUT_POSITIVES
    centred = embeddings.of(nodes) - embeddings.centre
    products = centred @ centred.T + ridge * embeddings.variance * np.eye(len(nodes))
    direction = np.linalg.solve(products, gaps) @ centred
    projection = Subject.along(direction, -float(direction @ embeddings.centre))
    return Correction(trust, _leaf(view, embeddings, projection))


def by_movement(
    view: View,
    probes: Probes,
    tree: Tree | None,
    relevant: Sequence[int],
    irrelevant: Sequence[int],
) -> Correction | None:
    """Rocchio's (1971) movement, applied to strengths so that it suits every kind of query."""
    embeddings = probes.embeddings(view)
    stay, towards, away = _ROCCHIO
    pulls = [
        (weight, Subject.like(embeddings.of(nodes).mean(axis=0)))
        for weight, marked in ((towards, relevant), (-away, irrelevant))
        if len(nodes := embeddings.described(marked))
    ]
    stay = stay if tree else 0
    total = stay + sum(weight for weight, _ in pulls)
    if not pulls or total <= 0:
        return None
    direction: NDArray[np.float32] = np.sum([w / total * p.direction for w, p in pulls], axis=0)
    offset = sum(weight / total * pull.offset for weight, pull in pulls)
    return Correction(stay / total, _leaf(view, embeddings, Projection(direction, offset)))


def _best_unmarked(view: View, tree: Tree, embeddings: Embeddings, marked: Ids) -> Ids:
    """In the whole library, so that a filter changes no score."""
    unmarked = filter_mask(view, None) & ~view.table.mask_of(marked)
    return embeddings.described(ranking.best(tree, unmarked, _ANCHORS).nodes)


def _leaf(view: View, embeddings: Embeddings, projection: Projection) -> Leaf:
    return Leaf(view.table, [Comparison(embeddings.descriptor, embeddings.column, [projection], 1)])
