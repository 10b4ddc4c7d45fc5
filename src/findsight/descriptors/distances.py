"""Distances from one query vector to many (Springmann, 2014, section 5.3).

Each takes a `query` (dimensions,), `vectors` (count, dimensions) and `weights` (dimensions,), none
of them negative, and gives (count,). All are float32. Sums go through einsum, which, unlike BLAS,
gives a row the same bits wherever in a batch it stands.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_TINY = np.float32(1e-20)


def minkowski(
    query: Floats,
    vectors: Floats,
    weights: Floats,
    *,
    exponent: float = 1,
    cap: float | None = None,
    dead_zone: float = 0,
) -> Floats:
    """(Σ w · min(max(|q − v| − dead_zone, 0), cap) ^ exponent) ^ (1 / exponent).

    An infinite exponent gives the largest difference that has any weight.
    """
    gaps = vectors - query
    np.abs(gaps, out=gaps)
    if dead_zone or cap is not None:
        gaps -= np.float32(dead_zone)
        np.clip(gaps, 0, cap, out=gaps)
    if exponent == 1:
        return _dot(gaps, weights)
    if exponent == 2:
        return np.sqrt(_dot(np.square(gaps, out=gaps), weights))
    gaps *= weights > 0
    largest: Floats = gaps.max(axis=1)
    if exponent == np.inf:
        return largest
    gaps /= np.maximum(largest, _TINY)[:, None]  # so that no power overflows
    return largest * _dot(gaps ** np.float32(exponent), weights) ** np.float32(1 / exponent)


def quadratic(query: Floats, vectors: Floats, weights: Floats, affinity: Floats) -> Floats:
    """√(ΔᵀAΔ) with Δ = √w · (q − v), where A says how alike two dimensions are.

    A smaller, square `affinity` applies to each run of that many dimensions, such as a region's.
    """
    gaps = (vectors - query) * np.sqrt(weights)
    spread = np.einsum("ij,jk->ik", gaps.reshape(-1, len(affinity)), affinity)
    squares: Floats = np.einsum("ij,ij->i", gaps, spread.reshape(gaps.shape))
    return np.sqrt(np.maximum(squares, 0))


def intersection(query: Floats, vectors: Floats, weights: Floats) -> Floats:
    """1 − Σ w · min(q, v) / Σ w · q: the share of the query that is missing (Swain and Ballard)."""
    whole = max(float(np.abs(query) @ weights), 1e-6)
    return _dot(np.maximum(query - vectors, 0), weights) / np.float32(whole)


def cosine(query: Floats, vectors: Floats, weights: Floats) -> Floats:
    """1 − cos of the weighted angle. A zero vector is at 0 from another, and ½ from the rest."""
    # Half the squared chord is the same, and is exactly 0 for the query itself.
    chords = _unit(vectors, weights) - _unit(query[None], weights)
    return _dot(np.square(chords), weights) / np.float32(2)


def relative(query: Floats, vectors: Floats, weights: Floats) -> Floats:
    """Σ w · |q − v| / (1 + q + v), for vectors that are nowhere negative (Huang et al., 1997)."""
    return _dot(np.abs(vectors - query) / (vectors + (1 + query)), weights)


def _unit(vectors: Floats, weights: Floats) -> Floats:
    lengths = np.sqrt(_dot(np.square(vectors), weights))
    return np.asarray(vectors / np.maximum(lengths, np.float32(1e-6))[:, None], np.float32)


def _dot(vectors: Floats, weights: Floats) -> Floats:
    sums: Floats = np.einsum("ij,j->i", np.ascontiguousarray(vectors), weights)
    return sums
