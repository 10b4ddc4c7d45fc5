"""Other views of a thing, found through the pictures that are known to show it.

The query is averaged with those and with its nearest neighbours (Chum et al., 2007; Radenović,
Tolias and Chum, 2019), and their evidence spreads over a graph of neighbours (Iscen et al., 2017).
"""

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.dinov2_statistics import Floats, unit
from findsight.descriptors.products import serial_product

_BACKGROUND = slice(100, 400)  # ranks that show things of the same kind, but hardly the same thing
_WORTH_OF_NO_BACKGROUND = 20  # pictures
_NEIGHBOURS, _ROUNDS = 10, 2
_GRAPH_SIZE, _EDGES, _STEPS, _ONWARD = 500, 12, 20, 0.9
_SEEDS = 5


def expanded(query: Floats, vectors: Floats, known: NDArray[np.floating]) -> Floats:
    """How surely each of the unit `vectors` shows the thing, roughly as a cosine.

    `known` is above 0 for those that do, and 1 where the thing is most of what they show.
    """
    if len(vectors) < 2:
        return _cosines(vectors, query)
    others, shown = vectors[known == 0], np.einsum("i,ij->j", known, vectors)
    background = others[np.argsort(-_cosines(others, query + shown))[_BACKGROUND]]
    centre = background.sum(axis=0) / (len(background) + _WORTH_OF_NO_BACKGROUND)
    vectors = unit(vectors - centre)
    evidence = unit(query - centre) + np.einsum("i,ij->j", known, vectors)
    cosines = _cosines(vectors, evidence)
    for _ in range(_ROUNDS):
        near = np.argsort(np.where(known > 0, np.inf, -cosines))[:_NEIGHBOURS]
        cosines = _cosines(vectors, evidence + np.maximum(cosines[near], 0) ** 3 @ vectors[near])
    leading = np.argsort(-cosines - known)[:_GRAPH_SIZE]
    seeds, nearest = known.copy(), np.argsort(-cosines)[:_SEEDS]
    seeds[nearest] = np.maximum(seeds[nearest], cosines[nearest] ** 3)
    cosines[leading] += _diffused(vectors[leading], seeds[leading])
    return cosines


def _diffused(vectors: Floats, seeds: NDArray[np.floating]) -> NDArray[np.floating]:
    """`seeds`, spread along the edges between pictures that are among each other's nearest."""
    cosines = serial_product(vectors, vectors.T.copy())
    np.fill_diagonal(cosines, 0)
    edges = min(_EDGES, len(vectors))
    is_near = cosines >= np.partition(cosines, -edges, axis=1)[:, -edges, None]
    weights = (is_near & is_near.T) * np.maximum(cosines, 0) ** 3
    scales = (weights.sum(axis=1) + 1e-9) ** -0.5
    weights *= scales * scales[:, None]
    spread = seeds
    for _ in range(_STEPS):
        spread = (1 - _ONWARD) * seeds + _ONWARD * np.einsum("ij,j->i", weights, spread)
    return spread


def _cosines(vectors: Floats, direction: NDArray[np.floating]) -> Floats:
    return np.asarray(np.einsum("ij,j->i", vectors, unit(direction)), np.float32)
