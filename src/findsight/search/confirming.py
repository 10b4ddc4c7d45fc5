"""Going down a shortlist with keypoints, for as long as that finds the thing sought."""

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.view import View
from findsight.core.boxes import Box
from findsight.core.matching import Matching
from findsight.search.expansion import expanded
from findsight.search.shortlist import Shortlist
from findsight.search.verification import Match, Sought, Verifier

# Each round verifies so many by their overall look, and so many by their details.
_BY_LOOK, _BY_DETAILS = 28, 12
_LEAST_ROUNDS, _MOST_ROUNDS = 2, 7
_WORTH_ANOTHER_ROUND = 3  # pictures that the last one verified
_OWN_LOOK, _OWN_DETAILS = 0.2, 0.1  # their weights beside the expanded query
_MOST_OF_A_PICTURE = 0.25  # of its area

_MOST_RETRIED = 40  # of the pictures that failed
_GO_BETWEENS = 2  # that each of those is tried with
_SURE = 12  # matches, of a go-between and with one
_BEYOND_MATCHES = 0.25  # of their extent, by which the thing is taken to reach further


class Confirmation:
    """The places in a shortlist's pool are the keys of everything here."""

    def __init__(self, view: View, verifier: Verifier, pool: Shortlist, matching: Matching) -> None:
        self.matches: dict[int, list[Match]] = {}  # with each region
        self.indirect: dict[int, Match] = {}  # with a verified picture, where the example failed
        self.merits = pool.looks.min(axis=0)  # which order the pictures that are not verified
        self._view, self._verifier, self._pool, self._matching = view, verifier, pool, matching

    def run(self, poses: list[list[Sought]], own: int | None) -> None:
        """`poses` has the regions as they are, and perhaps mirrored."""
        pictures = self._view.table.picture
        first = np.flatnonzero(pictures[self._pool.nodes] == pictures[own or 0]).tolist()
        for number in range(1, _MOST_ROUNDS + 1):
            before = len(self._verified())
            self._verify(poses, self._next(first if number == 1 else []))
            self._expand()
            if number >= _LEAST_ROUNDS and len(self._verified()) - before < _WORTH_ANOTHER_ROUND:
                break
        # Limits hold against the example, so no other picture can stand in for it.
        if self._matching == Matching() and self._pool.vectors:
            self._go_between(self._pool.vectors.pool, first)
            self._expand()

    def _next(self, chosen: list[int]) -> list[int]:
        for strengths, count in ((self.merits, _BY_LOOK), (self._pool.details, _BY_DETAILS)):
            taken = [*self.matches, *chosen]
            order = np.argsort(-strengths, kind="stable")
            chosen = chosen + order[~np.isin(order, taken)][:count].tolist()
        return chosen

    def _verify(self, poses: list[list[Sought]], places: list[int]) -> None:
        nodes = self._pool.nodes[places].tolist()
        found = self._verifier.in_any_pose(self._view, poses, nodes, self._matching)
        self.matches.update(zip(places, found, strict=True))

    def _verified(self) -> dict[int, Match]:
        return {
            place: matches[0]
            for place, matches in self.matches.items()
            if all(match.is_verified for match in matches)
        }

    def _expand(self) -> None:
        if self._pool.vectors is None:
            return
        known = np.zeros(len(self.merits), np.float32)
        for place, match in (self._verified() | self.indirect).items():
            # A picture in which the thing is small mostly tells of other things.
            known[place] = min(1, match.share / _MOST_OF_A_PICTURE)
        own = _OWN_LOOK * self._pool.looks[0] + _OWN_DETAILS * self._pool.details
        self.merits = expanded(*self._pool.vectors, known) + own

    def _go_between(self, vectors: NDArray[np.float32], own: list[int]) -> None:
        """Try the likeliest failures with the verified pictures most like each, `own` aside."""
        verified = self._verified()
        sure = np.setdiff1d([p for p, m in verified.items() if m.matches >= _SURE], own).astype(int)
        failed = sorted(self.matches.keys() - verified, key=lambda place: -self.merits[place])
        pairs = []
        for place in failed[:_MOST_RETRIED]:
            likest = sure[np.argsort(-np.vecdot(vectors[sure], vectors[place]))]
            pairs += [(place, helper) for helper in likest[:_GO_BETWEENS].tolist()]
        sought = {helper: [self._within(verified[helper])] for helper in {h for _, h in pairs}}
        trials = [(int(self._pool.nodes[place]), sought[helper]) for place, helper in pairs]
        found = self._verifier.find(self._view, trials, self._matching)
        for (place, _), [match] in zip(pairs, found, strict=True):
            best = self.indirect[place].matches if place in self.indirect else _SURE - 1
            if match.matches > best:
                self.indirect[place] = match

    def _within(self, match: Match) -> Sought:
        """The thing in a verified picture, without the background that its outline may hold."""
        keypoints, corners = self._verifier.in_item(self._view, match.node, match.outline)
        near = Box.around(match.points[:, 1]).widened(_BEYOND_MATCHES)
        return Sought(keypoints.within(np.array(near.corners)), corners)
