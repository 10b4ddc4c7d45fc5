import numpy as np

from benchmarks.peers.range_signatures import RangeSignatures


def test_expansion_recovers_a_neighbour_across_a_bound():
    """Calistru's worked example: the object 001010 against the query 010010, expanded to 011010."""
    index = RangeSignatures(np.array([[2.1, 1.5]]), edges=np.array([[0.0, 1, 2, 3]] * 2))
    query = np.array([1.95, 1.5])
    assert [index.cardinalities(query, expansion)[0] for expansion in (0, 0.1)] == [1, 2]


def test_a_row_is_found_by_a_noisy_copy_of_it():
    random = np.random.default_rng(0)
    vectors = random.standard_normal((500, 40), np.float32)
    query = vectors[7] + 0.1 * random.standard_normal(40, np.float32)
    assert RangeSignatures(vectors).search(query, 1, budget=5, expansion=0.01).tolist() == [7]
