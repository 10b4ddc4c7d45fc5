"""The pictures that look as if they may hold the regions of an example."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import ModelError
from findsight.descriptors.dinov2_statistics import Floats, unit
from findsight.search.comparison import Comparison
from findsight.search.cutouts import Cutout
from findsight.search.fusion import Strengths
from findsight.search.probes import Probes
from findsight.search.query import Example
from findsight.search.using import backlog

_POOL = 2000  # of the best estimates, which are scored
_DEFAULTS = {"instance": 1, "patches": 0.6}
_STRICTNESS = 0.14  # a region asks for the same thing, and an example only for the same kind


class Vectors(NamedTuple):
    query: Floats
    pool: Floats


@dataclass(frozen=True)
class Shortlist:
    comparisons: list[Comparison]
    notice: str | None
    estimates: Strengths  # by picture id
    nodes: Ids  # one for each picture of the pool
    looks: Strengths  # (regions, pool)
    details: Strengths  # (pool,): by the patches alone, which notice smaller things
    vectors: Vectors | None  # to expand the query with, if it is one region


def shortlist(
    view: View, probes: Probes, example: Example, cutouts: list[Cutout], own: int | None
) -> Shortlist:
    """From the whole library, so that a filter changes no score. The item `own` is always on it."""
    regions, notice = _compare(view, probes, example, cutouts)
    node_of = np.zeros(view.table.picture.max() + 1, np.int64)
    node_of[view.table.picture[view.visible]] = np.flatnonzero(view.visible)
    everything = np.arange(len(node_of))
    names = [comparison.descriptor.name for comparison in regions[0]]
    weights = np.array([comparison.weight for comparison in regions[0]], np.float32)
    weights /= weights.sum()
    detailed = names.index("patches") if "patches" in names else 0

    scans = np.array([[c.scan(everything, 0) for c in region] for region in regions]).min(axis=0)
    estimates = np.einsum("d,dp->p", weights, scans)
    known = everything[(everything > 0) & (node_of > 0) & ~np.isnan(estimates)]
    leading = [_best(known, estimates, _POOL), _best(known, scans[detailed], _POOL // 2)]
    pool = np.unique(np.concatenate([*leading, known[known == view.table.picture[own or 0]]]))

    scores = np.array([[c.score(pool) for c in region] for region in regions])
    vectors = None
    if "instance" in names and len(regions) == 1:
        instance = regions[0][names.index("instance")]
        rows = instance.descriptor.export(instance.column.rows(pool))
        vectors = Vectors(unit(instance.probes[0].direction), rows)
    return Shortlist(
        [
            replace(alike[0], probes=[probe for one in alike for probe in one.probes])
            for alike in zip(*regions, strict=True)
        ],
        notice,
        estimates,
        node_of[pool],
        np.einsum("d,rdp->rp", weights, scores) - _STRICTNESS,
        scores[:, detailed].min(axis=0),
        vectors,
    )


def _compare(
    view: View, probes: Probes, example: Example, cutouts: list[Cutout]
) -> tuple[list[list[Comparison]], str | None]:
    """Each region's comparisons. SigLIP stands in while DINOv2 is absent or has yet to catch up."""

    def compare(query: Example) -> list[list[Comparison]]:
        return [probes.for_image(view, query, cutout.crop()[0]) for cutout in cutouts]

    columns = probes.columns(view)
    chosen = [descriptor for descriptor in columns if descriptor.name in _DEFAULTS]
    if example.using is not None or not chosen:
        return compare(example), None
    if lacking := max(backlog(columns, descriptor) for descriptor in chosen):
        reason = f"{lacking:,} of the pictures are not yet described for that"
        return compare(example), f"Details may be missed: {reason}; see `findsight status`"
    try:
        return compare(replace(example, using={d.name: _DEFAULTS[d.name] for d in chosen})), None
    except ModelError as error:
        return compare(example), f"Details may be missed: {error}"


def _best(pictures: Ids, estimates: Strengths, count: int) -> Ids:
    if len(pictures) <= count:
        return pictures
    return pictures[np.argpartition(-estimates[pictures], count)[:count]]
