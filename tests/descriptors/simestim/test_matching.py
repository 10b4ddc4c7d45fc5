from itertools import product

import numpy as np
import pytest

from findsight.descriptors.simestim import matching
from findsight.descriptors.simestim.matching import UNMATCHED, Rules, match_pictures


def cost_of(partners, distances, members, shares, rules):
    """The thesis's formula. Infinite for an assignment that it does not allow."""
    taken = [partner for partner in partners if partner != UNMATCHED]
    if len(set(taken)) < len(taken) or not set(taken) <= set(members):
        return np.inf
    free = [region for region in members if region not in taken]
    costs = []
    for partner, row in zip(partners, distances, strict=True):
        if partner != UNMATCHED:
            costs.append(row[partner] if row[partner] < rules.threshold else np.inf)
        elif rules.penalty_from == matching.UNASSIGNED:
            costs.append(rules.penalty_weight * row[free].min(initial=rules.penalty))
        elif rules.penalty_from == matching.NEAREST:
            costs.append(rules.penalty_weight * row[members].min())
        else:
            costs.append(rules.penalty)
    return shares @ costs


@pytest.mark.parametrize("source", [matching.UNASSIGNED, matching.NEAREST, matching.CONSTANT])
@pytest.mark.parametrize("penalty_weight", [0.5, 2.0])
def test_it_finds_the_cheapest_of_all_assignments_in_all_levels(source, penalty_weight):
    random = np.random.default_rng(source)
    distances = (random.integers(0, 12, (20, 4, 5)) / 64).astype(np.float32)  # with ties
    in_level = random.random((20, 2, 5)) < 0.6
    in_level[:, :, 0] = True
    shares = np.array([0.4, 0.3, 0.2, 0.1], np.float32)
    rules = Rules(0.1, penalty_weight, 0.15, source)

    costs, partners = match_pictures(distances, in_level, shares, rules)
    for cost, chosen, picture, levels in zip(costs, partners, distances, in_level, strict=True):
        levels = [np.flatnonzero(level).tolist() for level in levels]
        cheapest = min(
            cost_of(tried, picture, members, shares, rules)
            for members in levels
            for tried in product([UNMATCHED, *members], repeat=4)
        )
        own = min(cost_of(chosen, picture, members, shares, rules) for members in levels)
        assert (cost, own) == pytest.approx((cheapest, cheapest), abs=1e-6)


def test_a_hopelessly_tied_problem_still_ends_with_an_assignment():
    distances = np.tile(np.linspace(0, 0.09, 23, dtype=np.float32), (1, 14, 1))
    shares = np.full(14, 1 / 14, np.float32)
    rules = Rules(0.1, 2.0, 1.0, matching.UNASSIGNED)
    (cost,), (partners,) = match_pictures(distances, np.ones((1, 1, 23), bool), shares, rules)
    assert sorted(partners) == list(range(14))
    assert cost == pytest.approx(distances[0, 0, :14].mean())
