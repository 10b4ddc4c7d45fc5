"""Descriptor weights refitted to marks, by constrained least squares (May, 2004)."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import nnls

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.view import View
from findsight.core.items import Weights
from findsight.search import ranking
from findsight.search.corrections import Numbers
from findsight.search.leaves import Leaf
from findsight.search.probes import Probes
from findsight.search.query import Combination, Query, Visual
from findsight.search.tree import Tree
from findsight.search.using import settings_of

# A few marks would put all the weight on one descriptor, so the present weights count as well.
_LOYALTY = 0.3
_LEADERS = 10
_RIVALS = 300
_STEPS = 1, 0.7, 0.5, 0.35, 0.25, 0.15, 0.08, 0
_TIE = 1e-6
_STRICTNESS = 1e3  # of the row that makes the weights add up to 1


def reweigh(
    view: View, probes: Probes, query: Query, targets: Mapping[int, float]
) -> tuple[Query, Weights]:
    """`query` with the weights that bring the marked nodes nearest to their target strengths."""
    wanted = np.array(list(targets.values()))
    learnt: Weights = {}

    def refit(part: Query) -> Query:
        if isinstance(part, Combination):
            parts = [(weight, refit(p) if weight > 0 else p) for weight, p in part.parts]
            return replace(part, parts=tuple(parts))
        if not isinstance(part, Visual):
            return part
        settings = settings_of(probes.columns(view), part.kind, part.using)
        even = replace(part, fuse="score", using=_weighted(settings, np.ones(len(settings))))
        trees = [Tree(view, probes, trial) for trial in (part, even)]
        if not isinstance(leaf := trees[1].leaves.get(even), Leaf):
            return part  # a drawing of which everything is unwanted, or a region
        rivals = [ranking.best(tree, filter_mask(view, None), _RIVALS).nodes for tree in trees]
        pictures = view.table.picture[[*targets, *np.union1d(*rivals)]]
        strengths = np.nan_to_num([comparison.score(pictures) for comparison in leaf.comparisons])
        marked, others = np.split(strengths.T, [len(targets)])
        present = np.array([options["weight"] for options in settings.values()], float)
        weights = _beside_rivals(marked, others, wanted, present / present.sum()).round(3)
        learnt[part.kind] = dict(zip(settings, weights.tolist(), strict=True))
        return replace(part, using=_weighted(settings, weights))

    return refit(query), learnt


def _beside_rivals(marked: Numbers, rivals: Numbers, wanted: Numbers, present: Numbers) -> Numbers:
    """Weights that raise every score change no rank, so marks are measured from the leading hits.

    The fit can overshoot, and is followed only as far as the marks near the ranks they should have.
    """
    if not len(rivals):
        return present

    def log_ranks(strengths: Numbers, weights: Numbers) -> Numbers:
        return np.asarray(np.log1p(np.sum(rivals @ weights > strengths[:, None] + _TIE, axis=1)))

    leaders = rivals[np.argsort(rivals @ present)[-_LEADERS:]].mean(axis=0)
    fitted = on_simplex(marked - leaders, wanted - leaders @ present, present)
    goal = log_ranks(wanted, present)
    tried = [present + step * (fitted - present) for step in _STEPS]
    return min(tried, key=lambda w: float(np.linalg.norm(log_ranks(marked @ w, w) - goal)))


def on_simplex(strengths: Numbers, wanted: Numbers, present: Numbers) -> Numbers:
    """Weights of at least 0 that add up to 1, for `strengths` of shape (marks, descriptors)."""
    count = len(present)
    weights: Numbers = nnls(
        np.vstack([strengths, _LOYALTY * np.eye(count), np.full(count, _STRICTNESS)]),
        np.concatenate([wanted, _LOYALTY * present, [_STRICTNESS]]),
    )[0]
    return weights / float(weights.sum())


def _weighted(
    settings: Mapping[str, Mapping[str, object]], weights: Numbers
) -> dict[str, Mapping[str, object]]:
    return {
        name: {**options, "weight": weight}
        for (name, options), weight in zip(settings.items(), weights.tolist(), strict=True)
    }
