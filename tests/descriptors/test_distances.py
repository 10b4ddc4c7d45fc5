import numpy as np
import pytest

from findsight.descriptors import distances

random = np.random.default_rng(0)
QUERY, VECTORS = random.random(12, np.float32), random.random((9, 12), np.float32)
WEIGHTS = random.random(12, np.float32) * (np.arange(12) % 3 > 0)


def assert_follows(found, formula):
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, [formula(v.astype(float)) for v in VECTORS], rtol=1e-4)


@pytest.mark.parametrize("exponent", [0.5, 1, 2, 3])
@pytest.mark.parametrize(("cap", "dead_zone"), [(None, 0), (0.3, 0), (None, 0.1), (0.3, 0.1)])
def test_minkowski(exponent, cap, dead_zone):
    def formula(vector):
        gaps = [min(max(abs(gap) - dead_zone, 0), cap or 9) for gap in QUERY - vector]
        return (WEIGHTS @ np.power(gaps, exponent)) ** (1 / exponent)

    options = {"exponent": exponent, "cap": cap, "dead_zone": dead_zone}
    assert_follows(distances.minkowski(QUERY, VECTORS, WEIGHTS, **options), formula)


def test_high_exponents_approach_the_largest_weighted_difference_without_overflow():
    largest = distances.minkowski(QUERY, VECTORS, WEIGHTS, exponent=np.inf)
    assert_follows(largest, lambda v: abs(QUERY - v)[WEIGHTS > 0].max())
    nearly = distances.minkowski(1e4 * QUERY, 1e4 * VECTORS, WEIGHTS, exponent=100)
    np.testing.assert_allclose(nearly, 1e4 * largest, rtol=0.05)


@pytest.mark.parametrize("run", [1, 4, 12])
def test_quadratic(run):
    root = np.random.default_rng(run).random((run, run), np.float32)
    whole = np.kron(np.eye(12 // run), root @ root.T) * np.sqrt(np.outer(WEIGHTS, WEIGHTS))
    found = distances.quadratic(QUERY, VECTORS, WEIGHTS, root @ root.T)
    assert_follows(found, lambda v: np.sqrt((QUERY - v) @ whole @ (QUERY - v)))


def test_intersection():
    found = distances.intersection(QUERY, VECTORS, WEIGHTS)
    assert_follows(found, lambda v: 1 - WEIGHTS @ np.minimum(QUERY, v) / (WEIGHTS @ QUERY))


def test_cosine():
    def formula(v):
        return 1 - WEIGHTS @ (QUERY * v) / np.sqrt((WEIGHTS @ QUERY**2) * (WEIGHTS @ v**2))

    assert_follows(distances.cosine(QUERY, VECTORS, WEIGHTS), formula)
    assert distances.cosine(0 * QUERY, VECTORS, WEIGHTS) == pytest.approx(0.5)


def test_relative():
    found = distances.relative(QUERY, VECTORS, WEIGHTS)
    assert_follows(found, lambda v: WEIGHTS @ (abs(QUERY - v) / (1 + QUERY + v)))
