"""Labels with levels, and backing off to wildcards where the vote is unsure of a level.

A label has one or more axes, each a sequence of steps from the general to the particular. The
path `animals/birds/owl` has one axis, and the IRMA code `1121-110-414-700` has four.
"""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

from findsight.core.errors import InputError
from findsight.tasks.labels.options import HierarchyName

WILDCARD = "*"

_IRMA_CODE = re.compile(r"[0-9a-z*]{4}(-[0-9a-z*]{3}){3}", re.IGNORECASE)
_SEPARATORS = ("/", "|", " > ", ">", "\\")
_END = "\0"  # the last step of a path, so that `birds` can win against `birds/owl`

Steps = tuple[str, ...]


class Hierarchy(ABC):
    @abstractmethod
    def axes(self, label: str) -> list[Steps]: ...

    @abstractmethod
    def written(self, known: Sequence[Steps], like: str) -> str:
        """The label of which only these first steps of each axis are known."""

    def is_partial(self, label: str) -> bool:
        return any(WILDCARD in steps for steps in self.axes(label))

    def supercode(self, labels: Sequence[str]) -> str:
        """On each axis, the steps that all `labels` start with (Springmann, 2014, chapter 10)."""
        axes = zip(*map(self.axes, labels), strict=True)
        return self.written([common_start(axis) for axis in axes], like=labels[0])

    def covered(self, partial: str, labels: Collection[str]) -> list[str]:
        """Those of `labels` that `partial` stands for."""
        return [label for label in labels if self.supercode([partial, label]) == partial]

    def backed_off(
        self, labels: Sequence[str], confidence_in: Callable[[list[str]], float], sure: float
    ) -> tuple[str, float]:
        """Follow each axis while the best step is `sure`. Gives the weakest step's confidence."""
        known, confidences = [], []
        axes = {label: self.axes(label) for label in labels}
        for axis in range(len(axes[labels[0]])):
            steps: Steps = ()
            rivals = list(labels)
            while branches := _branches({label: axes[label][axis] for label in rivals}, len(steps)):
                weighed = {step: confidence_in(group) for step, group in branches.items()}
                step = max(weighed, key=weighed.__getitem__)
                if weighed[step] < sure:
                    break
                steps, rivals = (*steps, step), branches[step]
                confidences.append(weighed[step])
            known.append(steps)
        return self.written(known, like=labels[0]), min(confidences, default=0)


@dataclass(frozen=True)
class Paths(Hierarchy):
    separator: str = "/"

    def axes(self, label: str) -> list[Steps]:
        return [(*label.split(self.separator), _END)]

    def written(self, known: Sequence[Steps], like: str) -> str:
        [steps] = known
        return self.separator.join(steps[:-1] if _END in steps else (*steps, WILDCARD))


class Codes(Hierarchy):
    """Axes are joined by hyphens, and each symbol is a step."""

    def axes(self, label: str) -> list[Steps]:
        return [tuple(axis) for axis in label.split("-")]

    def written(self, known: Sequence[Steps], like: str) -> str:
        return "-".join(
            "".join(steps).ljust(len(whole), WILDCARD)
            for steps, whole in zip(known, self.axes(like), strict=True)
        )


def hierarchy_of(labels: Collection[str], name: HierarchyName | None) -> Hierarchy | None:
    """None for flat labels. Without a `name`, most labels must look like codes, or like paths."""
    if name == "flat" or not labels:
        return None
    coded = [label for label in labels if _IRMA_CODE.fullmatch(label)]
    if name == "code" or (name is None and 2 * len(coded) > len(labels)):
        _require_one_shape(labels, like=next(iter(coded or labels)))
        return Codes()
    uses = {mark: sum(mark in label for label in labels) for mark in _SEPARATORS}
    separator = max(uses, key=uses.__getitem__)
    return Paths(separator) if name or 2 * uses[separator] > len(labels) else None


def says_nothing(label: str) -> bool:
    return WILDCARD in label and not label.strip(f"{WILDCARD}-")


def _require_one_shape(labels: Collection[str], like: str) -> None:
    shape = list(map(len, like.split("-")))
    for label in labels:
        if list(map(len, label.split("-"))) != shape:
            raise InputError(
                f"{label[:80]!r} is not a code of the same shape as {like[:80]!r}; "
                "correct it, or set hierarchy to flat"
            )


def _branches(steps_of: dict[str, Steps], depth: int) -> dict[str, list[str]]:
    """The labels by their step at `depth`. One that has a wildcard there has no say."""
    branches = defaultdict(list)
    for label, steps in steps_of.items():
        if depth < len(steps) and steps[depth] != WILDCARD:
            branches[steps[depth]].append(label)
    return branches


def common_start(axes: Sequence[Steps]) -> Steps:
    levels = zip(*axes, strict=False)
    agreed = takewhile(lambda level: len(set(level)) == 1 and level[0] != WILDCARD, levels)
    return tuple(level[0] for level in agreed)
