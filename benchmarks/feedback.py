"""A simulated user starts from one sketch, wants its class, and judges ten new hits in each round.

`map` is the mean average precision after three rounds, which the pinned marks flatter.
`unjudged_map` is that of the items not yet judged, after one round. `negatives_map` is the same
when only the unwanted hits are marked. The peer only hides the unwanted ones.
"""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from benchmarks.setting import Result, Setting, note
from benchmarks.sketch import Pair, pairs_of, spread
from findsight import Hit, Library, Sketch
from findsight.search.options import Method

ROWS = 63  # sketches

_ROUNDS = 3
_JUDGED = 10  # in a round


def run(setting: Setting) -> Result:
    pairs = spread(pairs_of(setting, "freehand"), setting.rows)
    with Library(setting.scratch / "library") as library:
        library.add(setting.data_set("freehand") / "photos")
        return _measure(library, pairs)


def _measure(library: Library, pairs: Sequence[Pair]) -> Result:
    note("Judging")
    size = library.status().items
    sessions = [{m: _session(library, size, pair, m) for m in get_args(Method)} for pair in pairs]
    table = {
        method: {
            name: round(statistics.fmean(session[method][name] for session in sessions), 3)
            for name in figures
        }
        for method, figures in sessions[0].items()
    }
    ours, peer = table["learn"], table["hide"]
    return {
        "ratio": round(ours["unjudged_map"] / peer["unjudged_map"], 2),
        "rows": len(pairs),
        **ours,
        **{f"peer_{name}": value for name, value in peer.items()},
        "methods": [{"method": method, **figures} for method, figures in table.items()],
    }


def _session(library: Library, size: int, pair: Pair, method: Method) -> dict[str, float]:
    wanted, verdicts, figures = pair.photo.parent, dict[int, bool](), {}

    def search(*, negatives_only: bool = False, k: int = size) -> list[Hit]:
        relevant = [id for id, is_wanted in verdicts.items() if is_wanted and not negatives_only]
        irrelevant = [id for id, is_wanted in verdicts.items() if not is_wanted]
        marks = {"relevant": relevant, "irrelevant": irrelevant, "feedback": method}
        return library.search(Sketch(pair.sketch), k=k, **marks)

    def unjudged(hits: list[Hit]) -> list[Hit]:
        return [hit for hit in hits if hit.id not in verdicts]

    hits = search(k=_JUDGED)
    for round_number in range(_ROUNDS):
        verdicts |= {hit.id: hit.path.parent == wanted for hit in unjudged(hits)[:_JUDGED]}
        hits = search()
        if round_number == 0:
            figures["unjudged_map"] = _precision(unjudged(hits), wanted)
            figures["negatives_map"] = _precision(unjudged(search(negatives_only=True)), wanted)
    return {"map": _precision(hits, wanted), **figures}


def _precision(hits: list[Hit], wanted: Path) -> float:
    """The average precision of a whole ranking."""
    ranks = 1 + np.flatnonzero([hit.path.parent == wanted for hit in hits])
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))
