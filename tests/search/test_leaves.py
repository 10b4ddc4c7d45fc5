from types import SimpleNamespace

import numpy as np

from findsight.catalogue.keywords import KeywordMatches
from findsight.catalogue.node_table import NodeTable
from findsight.search.leaves import Leaf

COUNT = 2000


def test_a_scan_bounds_what_any_share_of_the_words_makes_of_a_node():
    random, nodes = np.random.default_rng(0), np.arange(COUNT)
    looks = random.uniform(-1, 2, COUNT).astype(np.float32)
    looks[::7] = np.nan
    exact = SimpleNamespace(
        weight=1, scan=lambda ids, _: looks[ids], sift=lambda ids, _: looks[ids]
    )
    found, prominence = (random.integers(0, end, COUNT, np.uint8) for end in (31, 3))
    matches = KeywordMatches(30, found, np.zeros(COUNT, bool), prominence)
    leaf = Leaf(NodeTable(picture=nodes), [exact], matches)

    lower, strengths, upper = leaf.scan(-1), leaf.sift(nodes), leaf.scan(1)
    known = ~np.isnan(looks) | (found > 0)
    assert all((np.isnan(values) == ~known).all() for values in (lower, strengths, upper))
    assert ((lower <= strengths) & (strengths <= upper) & (upper < lower + 0.02))[known].all()
