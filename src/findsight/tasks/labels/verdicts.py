"""From a vote to a label, with the evidence for it."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from findsight.catalogue.items import load_item
from findsight.catalogue.view import View
from findsight.tasks.labels.hierarchies import Hierarchy
from findsight.tasks.labels.options import Method
from findsight.tasks.labels.results import Classification, RankedLabel, Voter
from findsight.tasks.labels.voters import Electorate
from findsight.tasks.labels.voting import Poll

NO_VOTERS = "no other labelled picture has been described yet"

_CANDIDATES = 5
_SHOWN = 10  # neighbours, unless `k` is given
_NEAREST_SHOWN = 4  # whatever their weight
_LEAST_CONFIDENCE = 0.005  # of a runner-up worth naming
_REMEMBERED_ITEMS = 10_000


def verdict(poll: Poll, hierarchy: Hierarchy | None, method: Method) -> RankedLabel:
    """The winner, or as much of a hierarchical label as is sure."""
    if hierarchy is None:
        return RankedLabel(poll.labels[0], poll.confidence_in(poll.labels[:1]))
    if method.supercode and poll.scores[0] <= method.supercode_below:
        nearest = [label for labels in poll.ballots[: method.supercode] for label in labels]
        label = hierarchy.supercode(nearest)
        return RankedLabel(label, poll.confidence_in(hierarchy.covered(label, poll.labels)))
    return RankedLabel(*hierarchy.backed_off(poll.labels, poll.confidence_in, method.sure))


class Classifier:
    def __init__(self, view: View, voters: Electorate, method: Method, field: str | None) -> None:
        self._voters, self._method, self._field = voters, method, field
        self._item = lru_cache(_REMEMBERED_ITEMS)(partial(load_item, view))

    def classify(self, source: Any) -> Classification:
        """`source` is a node, which then has no vote itself, or a picture from outside."""
        item = self._item(source) if isinstance(source, int) else None
        path = item.path if item else source if isinstance(source, Path) else None
        about = partial(Classification, field=self._field, item=item, path=path)
        poll = self._voters.poll(source, np.array([source] if item else [], np.int64))
        if not poll.labels:
            return about(problem=NO_VOTERS)
        best, *others = (
            RankedLabel(label, poll.confidence_in([label])) for label in poll.labels[:_CANDIDATES]
        )
        others.sort(key=lambda one: -one.confidence)
        chosen = verdict(poll, self._voters.hierarchy, self._method)
        return about(
            label=chosen.label,
            confidence=chosen.confidence,
            candidates=[best, *(one for one in others if one.confidence >= _LEAST_CONFIDENCE)],
            neighbours=self._neighbours(poll),
        )

    def _neighbours(self, poll: Poll) -> list[Voter]:
        """The nearest and the weightiest, nearest first."""
        ranks = sorted(
            range(len(poll.nodes)), key=lambda rank: (rank >= _NEAREST_SHOWN, -poll.weights[rank])
        )
        return [
            Voter(
                **vars(self._item(poll.nodes[rank])),
                score=poll.scores[rank],
                labels=list(poll.ballots[rank]),
                weight=poll.weights[rank],
            )
            for rank in sorted(ranks if self._method.k else ranks[:_SHOWN])
        ]
