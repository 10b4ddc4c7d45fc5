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

Numbers = NDArray[np.floating]

# The strengths that marked items should have. An irrelevant one was shown, so it is a near miss.
RELEVANT = 1.3
IRRELEVANT = 0.2

_RIDGE = 0.2  # beside a typical squared length of 1
_WORTH_OF_A_POSITIVE = 3  # times that of the query, which was a guess where a mark is a fact
_ANCHORS = 30
_SPARED = 0.5
_RIDGE_OF_ANCHORS = 3
_RIDGE_OF_LONE_NEGATIVES = 30
_ROCCHIO = 1, 0.75, 0.15  # the query, the relevant, the irrelevant


class Correction(NamedTuple):
    trust: float  # the query's weight
    leaf: Leaf


def by_regression(
    view: View, probes: Probes, tree: Tree | None, targets: Mapping[int, float], *, are_exact: bool
) -> Correction | None:
    """Ridge regression, on centred embeddings, of what the query leaves of the target strengths."""
    embeddings = probes.embeddings(view)
    nodes = embeddings.described(list(targets))
    wanted = np.array([targets[node] for node in nodes.tolist()])
    positives = int(np.count_nonzero(wanted >= to_strength(GOOD_SCORE)))
    if not (positives or (tree and len(nodes))):
        return None
    # Exact targets allow no gain, so the query keeps its weight, and with that its good matches.
    trust = 1 / (1 + _WORTH_OF_A_POSITIVE * positives * (not are_exact)) if tree else 0
    gaps = wanted - (trust * np.nan_to_num(tree.score(nodes)) if tree else 0)
    direction = _ridge(embeddings, nodes, gaps, np.full(len(nodes), _RIDGE))
    gain = 1 if are_exact else _gain(len(nodes))
    projection = Subject.along(gain * direction, -gain * float(direction @ embeddings.centre))
    return Correction(gain * trust, _leaf(view, embeddings, projection))


def from_negatives(
    view: View, probes: Probes, tree: Tree, irrelevant: Sequence[int]
) -> Correction | None:
    """Negatives would push away all that they share with the wanted pictures, so they count little.

    More is learnt from the best unmarked hits. Those that rank above a negative were seen and
    spared, and rise. The others are held in place.
    """
    embeddings = probes.embeddings(view)
    negatives = embeddings.described(irrelevant)
    # In the whole library, so that a filter changes no score.
    unmarked = filter_mask(view, None) & ~view.table.mask_of(negatives)
    anchors = embeddings.described(ranking.best(tree, unmarked, _ANCHORS).nodes)
    if not (len(negatives) and len(anchors)):
        return None
    rejected = np.nan_to_num(tree.score(negatives))
    gaps = np.minimum(IRRELEVANT - rejected, 0), _SPARED * (tree.score(anchors) > rejected.min())
    ridges = np.repeat([_RIDGE_OF_LONE_NEGATIVES, _RIDGE_OF_ANCHORS], list(map(len, gaps)))
    direction = _ridge(embeddings, np.append(negatives, anchors), np.concatenate(gaps), ridges)
    # Rejecting one picture does not make the others better matches, so their mean stays.
    projection = Subject.along(direction, -float(direction @ embeddings.of(anchors).mean(axis=0)))
    return Correction(1, _leaf(view, embeddings, projection))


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
        (weight, embeddings.descriptor.like(embeddings.of(nodes).mean(axis=0)))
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


def _gain(marks: int) -> float:
    """A fit to few marks rates their unseen kin too low, and would leave no good match."""
    return to_strength(GOOD_SCORE) / (0.62 - 0.5 / (marks + 1))


def _ridge(embeddings: Embeddings, nodes: Ids, gaps: Numbers, ridges: Numbers) -> Numbers:
    """In the dual form, since marks are fewer than dimensions."""
    centred = embeddings.of(nodes) - embeddings.centre
    products = centred @ centred.T + embeddings.variance * np.diag(ridges)
    direction: Numbers = np.linalg.solve(products, gaps) @ centred
    return direction


def _leaf(view: View, embeddings: Embeddings, projection: Projection) -> Leaf:
    return Leaf(view.table, [Comparison(embeddings.descriptor, embeddings.column, [projection], 1)])
