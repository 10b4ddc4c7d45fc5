"""From the strengths of a picture's neighbours to their shares of the vote."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.calibration import SAME
from findsight.tasks.labels.options import Vote

Floats = NDArray[np.floating]

USUAL_K: dict[Vote, int] = {"fitted": 64, "steep": 8, "distance": 3, "plain": 3}

_POWERS: dict[Vote, int] = {"steep": 12, "distance": 2, "plain": 0}
_NEAREST = 1e-3  # as a distance, so that an identical picture has a finite weight
_RIDGE = 0.2  # in strengths
_SHARPNESS = 2  # ridge regression spreads its weights too evenly to serve as a confidence


def weights_by_distance(strengths: Floats, vote: Vote) -> Floats:
    """1 / dᵖ, where d is how far a strength falls short of that of the same picture."""
    weights = np.maximum(SAME - strengths.astype(np.float64), _NEAREST) ** -_POWERS[vote]
    return np.asarray(weights / weights.sum())


def fitted_weights(strengths: Floats, mutual: Floats, ballots: Sequence[Hashable]) -> Floats:
    """The blend of the neighbours that is most like the picture, by ordinary kriging.

    `mutual[i, j]` is the strength of neighbour j for neighbour i. What the neighbours have in
    common, such as a background, cancels out, and near copies share one voice.
    """
    count = len(strengths)
    system = np.ones((count + 1, count + 1))
    system[:count, :count] = mutual.T + _RIDGE * np.eye(count)
    system[count, count] = 0
    weights = np.linalg.solve(system, np.append(strengths, 1))[:count]

    # A weight below 0 counts against its own label, and then the labels' shares are dealt out.
    numbers = {ballot: number for number, ballot in enumerate(dict.fromkeys(ballots))}
    groups = np.array([numbers[ballot] for ballot in ballots])
    shares = np.maximum(np.bincount(groups, weights), 0) ** _SHARPNESS
    positive = np.maximum(weights, 0)
    within = positive / np.maximum(np.bincount(groups, positive), 1e-12)[groups]
    return np.asarray(within * shares[groups] / shares.sum())


@dataclass(frozen=True)
class Poll:
    """The voters for one picture, nearest first."""

    ballots: Sequence[Sequence[str]]  # each one's labels
    scores: Sequence[float]
    weights: Sequence[float]  # which add up to 1
    nodes: Sequence[int] = ()  # none where the voters are words

    @cached_property
    def labels(self) -> list[str]:
        """Those that have votes, most first. A tie goes to the nearest."""
        shares = {label: self._share(voters) for label, voters in self._voters.items()}
        return sorted((label for label in shares if shares[label]), key=lambda one: -shares[one])

    def confidence_in(self, labels: Collection[str]) -> float:
        """Their share of the vote, lowered where even their nearest voter is a poor match."""
        voters = sorted({voter for label in labels for voter in self._voters[label]})
        # The root, since two things of one kind, such as cars, are often far from a good match.
        return min(1.0, self._share(voters) * math.sqrt(self.scores[voters[0]])) if voters else 0.0

    @cached_property
    def _voters(self) -> dict[str, list[int]]:
        voters = defaultdict(list)
        for voter, labels in enumerate(self.ballots):
            for label in labels:
                voters[label].append(voter)
        return voters

    def _share(self, voters: list[int]) -> float:
        return sum(self.weights[voter] for voter in voters)
