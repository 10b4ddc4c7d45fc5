"""Varied hits first, by maximal marginal relevance (Carbonell and Goldstein, 1998)."""

import numpy as np

from findsight.search.embeddings import Embeddings
from findsight.search.fusion import GOOD_SCORE, to_scores
from findsight.search.ranking import Ranking

POOL = 500  # the hits that are reordered; a fixed number, so that pages fit together

_UNRELATED_COSINE = 0.6
_AVERSION = 3  # the strength that a hit loses for each unit of cosine to an earlier one
_GOOD_MATCHES_FIRST = 100


def diversified(ranking: Ranking, embeddings: Embeddings, count: int) -> Ranking:
    """`ranking`, in which each of the first `count` is strong and unlike those before it."""
    pool, strengths = ranking.nodes[:POOL], ranking.strengths[:POOL]
    described = embeddings.described(pool)
    vectors = np.zeros((len(pool), *embeddings.descriptor.shape), np.float32)
    vectors[np.isin(pool, described)] = embeddings.of(described)
    merits = strengths + _GOOD_MATCHES_FIRST * (to_scores(strengths) >= GOOD_SCORE)
    nearest = np.full(len(pool), _UNRELATED_COSINE)
    order = []
    for _ in range(min(count, len(pool))):
        order.append(chosen := int(np.argmax(merits - _AVERSION * nearest)))
        nearest = np.maximum(nearest, np.einsum("ij,j->i", vectors, vectors[chosen]))
        merits[chosen] = -np.inf
    places = np.append(order, np.setdiff1d(np.arange(len(ranking.nodes)), order)).astype(np.int64)
    return Ranking(ranking.nodes[places], ranking.strengths[places], ranking.total)
