from itertools import product

import numpy as np
import pytest

from findsight.descriptors.warping import Model, distortions, nearest

A4816 = [[0, 4, 8, 16], [4, 8, 16, 32], [8, 16, 32, 48], [16, 32, 48, 64]]
M4816 = [[1, 1.2, 1.4, 1.6], [1.2, 1.4, 1.6, 1.8], [1.4, 1.6, 1.8, 2], [1.6, 1.8, 2, 2.5]]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 60, shape, np.uint8)


def plain(query, reference, model, weights):
    """The formula, pixel by pixel."""
    _, height, width = query.shape
    warps = range(-model.warp_range, model.warp_range + 1)
    context = np.arange(-model.local_context, model.local_context + 1)

    def patch(picture, y, x):
        return picture.take(y + context, 1, mode="clip").take(x + context, 2, mode="clip") * 1.0

    def cost(y, x, j, i):
        squares = (patch(query, y, x) - patch(reference, y + j, x + i)) ** 2
        mean = squares.mean(axis=(1, 2)) @ model.layer_weights
        j, i = min(abs(j), 3), min(abs(i), 3)
        return mean * M4816[j][i] + A4816[j][i] if model.penalties == "4816" else mean

    best = [
        min((model.cap or np.inf) ** 2, *(cost(y, x, j, i) for j, i in product(warps, warps)))
        for y, x in product(range(height), range(width))
    ]
    return np.sqrt(weights.ravel() @ best)


@pytest.mark.parametrize("size", [(11, 6), (1, 1), (3, 9)])
@pytest.mark.parametrize(
    "options",
    [
        {"warp_range": 3, "local_context": 3, "penalties": "4816"},
        {"warp_range": 4, "local_context": 3, "penalties": "4816"},
        {"warp_range": 1, "local_context": 3, "cap": 23},
        {"warp_range": 0, "local_context": 0},
        {"warp_range": 2, "local_context": 0},
    ],
    ids=str,
)
def test_the_kernel_gives_the_plain_formula(options, size):
    model = Model(layer_weights=(0.7, 0.3), **options)
    query, *references = noise(3, 2, *size)
    weights = np.random.default_rng(1).random(size)
    expected = [plain(query, reference, model, weights) for reference in references]
    found = distortions(query, np.array(references), model, weights=weights)
    assert found == pytest.approx(expected, rel=1e-5)


def test_a_shift_is_free_within_the_warp_range_and_only_there():
    query = np.pad(noise(1, 8, 8), ((0, 0), (6, 6), (6, 6)))
    shifted = np.array([np.roll(query, (step, -step), axis=(1, 2)) for step in (2, 3)])
    within, beyond = distortions(query, shifted, Model(warp_range=2, local_context=3))
    assert within == 0 < beyond
    assert distortions(query, shifted, Model(warp_range=2, local_context=3, penalties="369"))[0] > 0


def test_other_shapes_correspond_by_relative_position():
    query = noise(1, 9, 7)
    stretched = query.repeat(3, axis=1).repeat(2, axis=2)
    assert distortions(query, stretched[None], Model(warp_range=0, local_context=0)) == 0


def test_early_termination_keeps_the_neighbours_and_their_distances():
    model = Model(warp_range=1, local_context=3)
    references = noise(60, 1, 24, 24) * np.random.default_rng(2).integers(1, 5, (60, 1, 1, 1), "u1")
    query = noise(1, 24, 24, seed=1)
    every = distortions(query, references, model)
    order, found = nearest(query, references, model, 4)
    assert np.array_equal(order, np.argsort(every)[:4])
    assert np.array_equal(found, every[order])
    assert np.isinf(distortions(query, references, model, k=4)).sum() > 30
    bounded = distortions(query, references, model, bounds=np.median(every))
    assert np.array_equal(bounded, np.where(every < np.median(every), every, np.inf))


def test_layers_must_agree():
    with pytest.raises(ValueError, match="same layers"):
        distortions(noise(2, 4, 4), noise(3, 2, 4, 4), Model())
