"""The error score of IRMA codes (Deselaers, Deserno and Müller, ImageCLEF 2007).

    axis = Σᵢ δᵢ / (bᵢ · i)  /  Σᵢ 1 / (bᵢ · i)

bᵢ counts the choices at depth i along the true code. δ is 0 while a label is right, ½ from its
first wildcard on, and 1 from its first wrong symbol on. A code's error is the mean of its axes.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from findsight.core.errors import InputError
from findsight.tasks.labels.hierarchies import WILDCARD

_UNSPECIFIED = "0"


class CodeTree:
    def __init__(self, axes: Sequence[Iterable[str]]) -> None:
        """For each axis, its codes. What they start with is in the tree too."""
        self._choices: list[defaultdict[str, set[str]]] = [defaultdict(set) for _ in axes]
        for choices, codes in zip(self._choices, axes, strict=True):
            for code in codes:
                for depth, symbol in enumerate(code):
                    choices[code[:depth]].add(symbol)

    def error(self, truth: str, label: str) -> float:
        """From 0 for the right code to 1 for one that is wrong from the start of every axis."""
        truths, labels = truth.lower().split("-"), label.lower().split("-")
        if len(truths) != len(self._choices):
            raise InputError(f"{truth[:80]!r} is not a code of {len(self._choices)} axes")
        if list(map(len, truths)) != list(map(len, labels)) or not all(truths):
            raise InputError(f"{label[:80]!r} is not a code of the same shape as {truth[:80]!r}")
        errors = []
        for axis, (true, given) in enumerate(zip(truths, labels, strict=True)):
            weights = [1 / (b * i) for i, b in enumerate(self._branching(axis, true), start=1)]
            penalties = _penalties(true, given)
            errors.append(sum(map(float.__mul__, weights, penalties)) / sum(weights))
        return sum(errors) / len(errors)

    def _branching(self, axis: int, code: str) -> Iterable[int]:
        for depth, symbol in enumerate(code):
            # Below a leaf, the only choice is to leave the rest unspecified.
            choices = self._choices[axis].get(code[:depth], {_UNSPECIFIED})
            if symbol not in choices and symbol != _UNSPECIFIED:
                raise InputError(f"the code tree lacks {code[: depth + 1]} on axis {axis + 1}")
            yield len(choices | {symbol})


def _penalties(truth: str, label: str) -> Iterable[float]:
    penalty = 0.0
    for true, given in zip(truth, label, strict=True):
        if not penalty and given != true:
            penalty = 0.5 if given == WILDCARD else 1.0
        yield 0.0 if penalty == 0.5 and true == _UNSPECIFIED else penalty
