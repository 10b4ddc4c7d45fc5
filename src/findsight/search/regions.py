"""Region search: shortlist by looks, verify by keypoints, and expand from what is verified."""

from dataclasses import fields
from typing import Any

import numpy as np

from findsight.catalogue.memo import once
from findsight.catalogue.view import View
from findsight.core.boxes import boxes_of
from findsight.core.recent import Recent
from findsight.search.confirming import Confirmation
from findsight.search.cutouts import cut_out
from findsight.search.fusion import Strengths
from findsight.search.leaves import RegionLeaf
from findsight.search.preview import Preview
from findsight.search.probes import Probes, in_library
from findsight.search.query import Example
from findsight.search.shortlist import Shortlist, shortlist
from findsight.search.verification import Verifier, in_cutout

_REMEMBERED = 4  # searches, since paging, filtering and explaining repeat them

# Looks alone stay below this strength, and so below a verified match that looks as good.
_CEILING = 0.95
_CEILING_WITHIN_LIMITS = 0.65  # below a good match, since it may well break the limits
_KNEE = 0.25  # how far below the ceiling strengths start to bend
# Keypoints' strength is their score and the picture's looks with these weights, above a floor.
_FLOOR, _BY_SCORE, _BY_LOOKS = 0.1, 1.2, 0.35
_INDIRECT = 0.5  # the score of a match through another picture: that of a bare direct one
_BY_THE_WEAKEST = 0.8  # of several regions; the rest of the weight goes to their mean


def region_leaf(view: View, probes: Probes, example: Example) -> RegionLeaf:
    source = in_library(view, example.source)
    content = source if isinstance(source, int) else (type(source), Preview.of(source))
    settings = [getattr(example, field.name) for field in fields(example) if field.name != "source"]
    key: tuple[object, ...] = (content, repr(settings), *probes.columns(view).values())
    known: Recent[RegionLeaf] = once(view.table, "regions", lambda: Recent(_REMEMBERED))
    return known.get(key, lambda: _search(view, probes, example, source))


def _search(view: View, probes: Probes, example: Example, source: Any) -> RegionLeaf:
    cutouts = cut_out(probes.store, view, source, boxes_of(example.box))
    own = source if isinstance(source, int) else None
    pool = shortlist(view, probes, example, cutouts, own)
    found = Confirmation(view, Verifier(probes.store), pool, example.matching)
    if example.verify is False:
        strengths = _joined(pool.looks)
    else:
        poses = [cutouts, [cutout.mirrored() for cutout in cutouts]][: 1 + example.mirror]
        found.run([list(map(in_cutout, pose)) for pose in poses], own)
        strengths = _joined(_verified_strengths(pool, found, example))

    pictures = view.table.picture[pool.nodes]
    by_picture = np.minimum(pool.estimates, strengths.min(initial=np.inf) - 0.01)
    by_picture[pictures] = strengths
    matches = found.matches | {place: [match] for place, match in found.indirect.items()}
    outlines = {
        int(pictures[place]): tuple(m.visible_outline for m in each if m.visible_outline)
        for place, each in matches.items()
    }
    return RegionLeaf(by_picture[view.table.picture], pool.comparisons, outlines, pool.notice)


def _verified_strengths(pool: Shortlist, found: Confirmation, example: Example) -> Strengths:
    """For each region and each picture of the pool."""
    looks = pool.looks.copy()
    if len(looks) == 1:
        # Expansion always finds something. So it gives the order, and looks give the strengths.
        looks[0, np.argsort(-found.merits, kind="stable")] = -np.sort(-looks[0])
    by_geometry = example.keypoints == "geometry"
    is_limited = example.max_rotation < 180 or example.max_scale is not None
    ceiling = _FLOOR if not by_geometry else _CEILING_WITHIN_LIMITS if is_limited else _CEILING
    looks = _below(ceiling, looks)

    scores = np.zeros_like(looks)
    for place, matches in found.matches.items():
        scores[:, place] = [match.score for match in matches]
    scores[0, list(found.indirect)] = _INDIRECT
    earned = _FLOOR + _BY_SCORE * scores + by_geometry * _BY_LOOKS * np.maximum(looks, 0)
    return np.where(scores > 0, np.maximum(looks, earned), looks).astype(np.float32)


def _below(ceiling: float, strengths: Strengths) -> Strengths:
    """In the same order, with the highest bent so that none reaches `ceiling`."""
    excess = np.maximum(strengths - (ceiling - _KNEE), 0)
    return np.asarray(strengths - excess + _KNEE * excess / (_KNEE + excess), np.float32)


def _joined(regions: Strengths) -> Strengths:
    """A picture must hold all regions, but one that holds some comes before one with none."""
    joined = _BY_THE_WEAKEST * regions.min(axis=0) + (1 - _BY_THE_WEAKEST) * regions.mean(axis=0)
    return np.asarray(joined, np.float32)
