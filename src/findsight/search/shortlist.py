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

_POOL = 2000  # of the best estimates, which are scored
_DEFAULTS = {"instance": 1, "patches": 0.7}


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
        np.einsum("d,rdp->rp", weights, scores),
        scores[:, detailed].min(axis=0),
        vectors,
    )


def _compare(
    view: View, probes: Probes, example: Example, cutouts: list[Cutout]
) -> tuple[list[list[Comparison]], str | None]:
    """Each region's comparisons. Until DINOv2 has described most pictures, SigLIP stands in."""

    def compare(query: Example) -> list[list[Comparison]]:
        return [probes.for_image(view, query, cutout.crop()[0]) for cutout in cutouts]

    counts = {descriptor.name: len(column) for descriptor, column in probes.columns(view).items()}
    using = {name: weight for name, weight in _DEFAULTS.items() if name in counts}
    if example.using is not None or not using:
        return compare(example), None
    lacking = counts.get("subject", 0) - min(counts[name] for name in using)
    reason = f"{lacking:,} pictures are not yet described for that; see `findsight status`"
    notice = f"Details may be missed: {reason}" if lacking > 0 else None
    if 2 * lacking > counts.get("subject", 0):
        return compare(example), notice
    try:
        return compare(replace(example, using=using)), notice
    except ModelError as error:
        return compare(example), f"Details may be missed: {error}"


def _best(pictures: Ids, estimates: Strengths, count: int) -> Ids:
    if len(pictures) <= count:
        return pictures
    return pictures[np.argpartition(-estimates[pictures], count)[:count]]
