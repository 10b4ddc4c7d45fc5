import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from findsight.core.recent import Recent


def test_threads_that_ask_together_share_the_work():
    recent, all_asking = Recent(2), threading.Barrier(4)

    def ask(_):
        all_asking.wait()
        return recent.get("key", lambda: threading.Event().wait(0.05) or object())

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1


def test_the_value_used_longest_ago_leaves_and_a_failure_is_not_kept():
    recent = Recent(2)
    with pytest.raises(ZeroDivisionError):
        recent.get("a", lambda: 1 / 0)
    made = [recent.get(key, lambda turn=turn: turn) for turn, key in enumerate("abacab")]
    assert made == [0, 1, 0, 3, 0, 5]


def test_weighing_drops_the_oldest_values_but_never_the_latest():
    recent = Recent(9)
    for weight in (5, 2, 3):
        recent.get(weight, lambda weight=weight: weight)
        recent.weigh(weight, weight, room=6)
    assert [recent.get(weight, int) for weight in (5, 2, 3)] == [0, 2, 3]
    recent.weigh(3, 4, room=1)
    assert [recent.get(weight, int) for weight in (2, 3)] == [0, 3]
