"""Descriptor weights refitted to marks, by constrained least squares (May, 2004)."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

from findsight.catalogue.view import View
from findsight.core.items import Weights
from findsight.search.probes import Probes
from findsight.search.query import Combination, Query, Visual
from findsight.search.tree import Tree
from findsight.search.using import settings_of

# A few marks would put all the weight on one descriptor, so the present weights count as well.
_LOYALTY = 0.3
_STRICTNESS = 1e3  # of the row that makes the weights add up to 1


def reweigh(
    view: View, probes: Probes, query: Query, targets: Mapping[int, float]
) -> tuple[Query, Weights]:
    """`query` with the weights that bring the marked nodes nearest to their target strengths."""
    pictures = view.table.picture[list(targets)]
    wanted = np.array(list(targets.values()))
    learnt: Weights = {}

    def refit(part: Query) -> Query:
        if isinstance(part, Combination):
            parts = [(weight, refit(p) if weight > 0 else p) for weight, p in part.parts]
            return replace(part, parts=tuple(parts))
        if not isinstance(part, Visual):
            return part
        settings = settings_of(probes.columns(view), part.kind, part.using)
        trial = replace(part, fuse="score", using=_weighted(settings, np.ones(len(settings))))
        if not (leaf := Tree(view, probes, trial).leaves.get(trial)):
            return part  # a drawing of which everything is unwanted
        strengths = np.nan_to_num([comparison.score(pictures) for comparison in leaf.comparisons])
        present = np.array([options["weight"] for options in settings.values()], float)
        weights = on_simplex(strengths.T, wanted, present / (present.sum() or 1)).round(3)
        learnt[part.kind] = dict(zip(settings, weights.tolist(), strict=True))
        return replace(part, using=_weighted(settings, weights))

    return refit(query), learnt


def on_simplex(
    strengths: NDArray[np.floating], wanted: NDArray[np.floating], present: NDArray[np.floating]
) -> NDArray[np.float64]:
    """Weights of at least 0 that add up to 1, for `strengths` of shape (marks, descriptors)."""
    count = len(present)
    weights: NDArray[np.float64] = nnls(
        np.vstack([strengths, _LOYALTY * np.eye(count), np.full(count, _STRICTNESS)]),
        np.concatenate([wanted, _LOYALTY * present, [_STRICTNESS]]),
    )[0]
    return weights / float(weights.sum())


def _weighted(
    settings: Mapping[str, Mapping[str, object]], weights: NDArray[np.float64]
) -> dict[str, Mapping[str, object]]:
    return {
        name: {**options, "weight": weight}
        for (name, options), weight in zip(settings.items(), weights.tolist(), strict=True)
    }
