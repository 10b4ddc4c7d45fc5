"""The measures of a ranking, as trec_eval defines them, through ir-measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from findsight.core.errors import FindsightError, InputError
from findsight.tasks.collecting.judgements import GRADES, JudgedTopic

USUAL_MEASURES = ("AP", "P@10", "R@10", "R@100", "RR")

_RECALLS = [step / 10 for step in range(11)]
_LARGEST_PARAMETER = 1_000_000
_SHUFFLES = 10_000
_ROUNDING = 1e-9


@dataclass(frozen=True)
class TopicScores:
    topic: str
    relevant: int  # how many documents are
    rank: int | None  # of the first of them, counted from 1; None if it lies beyond the depth
    measures: dict[str, float]


@dataclass(frozen=True)
class Difference:
    better: int  # topics
    worse: int
    p_value: float  # the chance of so large a difference in the mean between equal settings


class Measures:
    def __init__(self, names: Sequence[str]) -> None:
        """AP is always among them."""
        try:
            import ir_measures
        except ImportError:
            raise FindsightError(
                "evaluating needs ir-measures, which is built from source on this processor: "
                "install a C compiler, then run `pip install ir-measures`"
            ) from None
        self._ir = ir_measures
        self._measures = {str(measure): measure for measure in map(self._parsed, ["AP", *names])}
        self._curve = [ir_measures.IPrec @ recall for recall in _RECALLS]

    def of(self, topic: JudgedTopic, ranking: list[int]) -> tuple[TopicScores, list[float]]:
        """A topic's scores, and its interpolated precision at eleven recalls."""
        values = self._ir.pytrec_eval.calc_aggregate(
            [*self._measures.values(), *self._curve],
            {"topic": {str(node): grade for node, grade in topic.grades.items()}},
            # Not the scores, since trec_eval would put equal ones in an order of its own.
            {"topic": {str(node): -float(place) for place, node in enumerate(ranking)}},
        )
        values = {measure: float(np.nan_to_num(value)) for measure, value in values.items()}
        ranks = (rank for rank, node in enumerate(ranking, 1) if topic.grades.get(node, 0) > 0)
        scores = TopicScores(
            topic.id,
            sum(grade > 0 for grade in topic.grades.values()),
            next(ranks, None),
            {name: values[measure] for name, measure in self._measures.items()},
        )
        return scores, [values[measure] for measure in self._curve]

    def _parsed(self, name: str) -> Any:
        try:
            measure = self._ir.parse_measure(name[:80].replace("mAP", "AP"))
            # trec_eval ends the process on a cut-off that it does not like.
            numbers = [measure.params.get(parameter, 1) for parameter in ("cutoff", "rel")]
            is_sound = all(type(n) is int and 1 <= n <= _LARGEST_PARAMETER for n in numbers)
            gains = measure.params.get("gains", {}).values()  # which take the place of grades
            is_sound = is_sound and all(type(gain) is int and gain in GRADES for gain in gains)
            if is_sound and self._ir.pytrec_eval.supports(measure):
                return measure
        except (AssertionError, AttributeError, NameError, TypeError, ValueError):
            pass
        raise InputError(f"{name[:80]!r} is not a measure; write it like P@5, R@100, RR or nDCG@10")


def mean_of(topics: Sequence[TopicScores]) -> dict[str, float]:
    return {name: fmean(topic.measures[name] for topic in topics) for name in topics[0].measures}


def difference(run: Sequence[TopicScores], baseline: Sequence[TopicScores]) -> Difference:
    """By Fisher's paired randomisation test, two-sided, which assumes nothing of how AP varies."""
    gains = np.array(
        [a.measures["AP"] - b.measures["AP"] for a, b in zip(run, baseline, strict=True)]
    )
    gains = gains[abs(gains) > _ROUNDING]
    random = np.random.default_rng(0)
    sums = [gains @ np.sign(random.random(len(gains)) - 0.5) for _ in range(_SHUFFLES)]
    as_large = np.count_nonzero(np.abs(sums) >= abs(gains.sum()) - _ROUNDING)
    p_value = float(as_large + 1) / (_SHUFFLES + 1)
    return Difference(int((gains > 0).sum()), int((gains < 0).sum()), p_value)
