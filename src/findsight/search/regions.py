"""Region search: shortlist by looks, verify by keypoints, and expand from what is verified."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.memo import once
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.view import View
from findsight.core.boxes import Outline, boxes_of
from findsight.core.errors import LimitError
from findsight.core.recent import Recent
from findsight.search.confirming import Confirmation
from findsight.search.cutouts import cut_out
from findsight.search.fusion import Strengths
from findsight.search.leaves import RegionLeaf
from findsight.search.preview import Preview
from findsight.search.probes import Probes, in_library
from findsight.search.query import Example
from findsight.search.shortlist import Shortlist, shortlist
from findsight.search.verification import Match, Sought, Verifier, in_cutout

_REMEMBERED = 4  # searches, since paging, filtering and explaining repeat them
_MOST_CHECKED = 10_000  # pictures of an exact search, which takes minutes for so many

# Looks alone stay below this strength, and so below a verified match that looks as good.
_CEILING = 0.95
_CEILING_WITHIN_LIMITS = 0.65  # below a good match, since it may well break the limits
_KNEE = 0.25  # how far below the ceiling strengths start to bend
# Keypoints' strength is their score and the picture's looks with these weights, above a floor.
_FLOOR, _BY_SCORE, _BY_LOOKS = 0.1, 1.2, 0.35
_INDIRECT = 0.5  # the score of a match through another picture: that of a bare direct one
_BY_THE_WEAKEST = 0.8  # of several regions; the rest of the weight goes to their mean


def region_search(view: View, probes: Probes, example: Example) -> "RegionSearch":
    source = in_library(view, example.source)
    content = source if isinstance(source, int) else (type(source), Preview.of(source))
    settings = [getattr(example, field.name) for field in fields(example) if field.name != "source"]
    key: tuple[object, ...] = (content, repr(settings), *probes.columns(view).values())
    known: Recent[RegionSearch] = once(view.table, "regions", lambda: Recent(_REMEMBERED))
    return known.get(key, lambda: RegionSearch(view, probes, example, source))


class RegionSearch:
    """It knows of no filter, so that none changes a score. `leaf` is what it has found."""

    def __init__(self, view: View, probes: Probes, example: Example, source: Any) -> None:
        cutouts = cut_out(probes.store, view, source, boxes_of(example.box))
        own = source if isinstance(source, int) else None
        pool = shortlist(view, probes, example, cutouts, own)
        pictures = view.table.picture[pool.nodes]
        self._example, self._verifier = example, Verifier(probes.store)
        self._poses: list[list[Sought]] = []
        found = Confirmation(view, self._verifier, pool, example.matching)
        if example.verify is False:
            strengths = _joined(pool.looks)
        else:
            poses = [cutouts, [cutout.mirrored() for cutout in cutouts]][: 1 + example.mirror]
            self._poses = [list(map(in_cutout, pose)) for pose in poses]
            found.run(self._poses, own)
            strengths = _joined(_verified_strengths(pool, found, example))

        by_picture = np.minimum(pool.estimates, strengths.min(initial=np.inf) - 0.01)
        by_picture[pictures] = strengths
        matches = found.matches | {place: [match] for place, match in found.indirect.items()}
        outlines = {int(pictures[place]): _outlines(each) for place, each in matches.items()}
        self.leaf = RegionLeaf(
            by_picture[view.table.picture], pool.comparisons, outlines, pool.notice
        )
        self._later: dict[int, list[Match]] = {}  # by picture, from exact searches

    def unchecked(self, view: View, mask: Mask) -> Ids:
        """The nodes of `mask` that are judged by their looks, where keypoints were asked for."""
        is_checked = np.isin(view.table.picture, list(self.leaf.outlines)) | (not self._poses)
        return np.flatnonzero(mask & ~is_checked & ~np.isnan(self.leaf.strengths))

    def completed(self, view: View, mask: Mask) -> RegionLeaf:
        """With all of `mask` checked. That is done for each picture alone, with no expansion."""
        nodes = self.unchecked(view, mask)
        if len(nodes) > _MOST_CHECKED:
            raise LimitError(
                f"an exact search checks at most {_MOST_CHECKED:,} pictures for a detail, and"
                f" {len(nodes):,} pass the filter; narrow it"
            )
        pictures, example = view.table.picture[nodes].tolist(), self._example
        new = {p: int(n) for p, n in zip(pictures, nodes, strict=True) if p not in self._later}
        found = self._verifier.in_any_pose(view, self._poses, [*new.values()], example.matching)
        self._later.update(zip(new, found, strict=True))

        strengths, outlines = self.leaf.strengths.copy(), dict(self.leaf.outlines)
        if pictures:
            scores = np.transpose([[match.score for match in self._later[p]] for p in pictures])
            strengths[nodes] = _joined(_raised(strengths[nodes], scores, example))
            outlines |= {picture: _outlines(self._later[picture]) for picture in pictures}
        return replace(self.leaf, strengths=strengths, outlines=outlines)

    def notice(self, view: View, mask: Mask) -> str | None:
        """For a filter, whose pictures may all lie below those that were checked."""
        if not 0 < (count := len(self.unchecked(view, mask))) <= _MOST_CHECKED:
            return None
        return (
            f"In {count:,} of the {np.count_nonzero(mask):,} pictures that pass the filter, the"
            " detail was not looked for closely; an exact search checks them all"
        )


def _outlines(matches: list[Match]) -> tuple[Outline, ...]:
    return tuple(match.visible_outline for match in matches if match.visible_outline)


def _verified_strengths(pool: Shortlist, found: Confirmation, example: Example) -> Strengths:
    """For each region and each picture of the pool."""
    looks = pool.looks.copy()
    if len(looks) == 1:
        # Expansion always finds something. So it gives the order, and looks give the strengths.
        looks[0, np.argsort(-found.merits, kind="stable")] = -np.sort(-looks[0])
    is_limited = example.max_rotation < 180 or example.max_scale is not None
    ceiling = _CEILING_WITHIN_LIMITS if is_limited else _CEILING
    looks = _below(ceiling if example.keypoints == "geometry" else _FLOOR, looks)

    scores = np.zeros_like(looks)
    for place, matches in found.matches.items():
        scores[:, place] = [match.score for match in matches]
    scores[0, list(found.indirect)] = _INDIRECT
    return _raised(looks, scores, example)


def _raised(looks: Strengths, scores: NDArray[np.floating], example: Example) -> Strengths:
    """By the `scores` that keypoints have given."""
    by_looks = (example.keypoints == "geometry") * _BY_LOOKS
    earned = _FLOOR + _BY_SCORE * scores + by_looks * np.maximum(looks, 0)
    return np.where(scores > 0, np.maximum(looks, earned), looks).astype(np.float32)


def _below(ceiling: float, strengths: Strengths) -> Strengths:
    """In the same order, with the highest bent so that none reaches `ceiling`."""
    excess = np.maximum(strengths - (ceiling - _KNEE), 0)
    return np.asarray(strengths - excess + _KNEE * excess / (_KNEE + excess), np.float32)


def _joined(regions: Strengths) -> Strengths:
    """A picture must hold all regions, but one that holds some comes before one with none."""
    joined = _BY_THE_WEAKEST * regions.min(axis=0) + (1 - _BY_THE_WEAKEST) * regions.mean(axis=0)
    return np.asarray(joined, np.float32)
