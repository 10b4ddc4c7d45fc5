"""Where a picture was taken, from geotagged ones that show the same (after Springmann 2014).

What a picture shows says where the camera pointed, and only roughly where it stood. So if the same
camera took geotagged shots moments before or after, those settle the position.
"""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Mask
from findsight.catalogue.positions import positions
from findsight.catalogue.view import View
from findsight.core.boxes import Box
from findsight.core.dates import parse_date
from findsight.core.geography import Position, distance
from findsight.core.places import USUAL_GAP, Evidence, Suggestion
from findsight.search import ranking
from findsight.search.engine import Engine
from findsight.search.fusion import GOOD_SCORE, to_scores
from findsight.search.preview import Preview
from findsight.search.probes import in_library
from findsight.search.query import Example
from findsight.search.verification import Match
from findsight.tasks.places.shots import Shot, Traveller, shots_of

LIKELY = 0.5

_SHORTLIST = 40
_ALWAYS_VERIFIED, _HOPELESS = 5, 0.15  # past the first few, a lower score spares the keypoints
_ENOUGH_ALONE = 16  # matches, for a picture that does not look alike as a whole
_LEAST_AREA = 0.02  # of the reference that the matches span; a watermark spans less
_HALF_SURE = 12  # matches; one kind of paving or window can give nearly as many
_ONE_SITE = 300  # metres, from within which one thing is photographed
_SURROUNDINGS = 1_000  # metres


class _Reference(NamedTuple):
    node: int
    position: Position
    likeness: float  # the search's score
    matches: int | None = None


class _Site(NamedTuple):
    position: Position
    confidence: float
    evidence: dict[int, int | None]  # nodes, and their matches


def suggest(engine: Engine, view: View, example: Example, where: str | None) -> list[Suggestion]:
    """Best first. Pictures with a position that pass `where` are the references."""
    source = in_library(view, example.source)
    references = filter_mask(view, where) & view.table.mask_of(positions(view).nodes)
    if isinstance(source, int):
        view.require(source)
        references[source] = False
    shortlist = _shortlist(engine, view, example, references)
    hopeful = shortlist[: max(_ALWAYS_VERIFIED, sum(r.likeness >= _HOPELESS for r in shortlist))]
    matches = engine.verifier.verify(view, example, [r.node for r in hopeful], example.matching)
    ranked = sorted(zip(hopeful, matches, strict=True), key=lambda pair: -pair[1].score)
    seen = [r._replace(matches=m.matches) for r, m in ranked if _is_convincing(m, r.likeness)]
    sites = _sites(seen)
    familiar = [*seen, *(r for r in shortlist if r.likeness >= GOOD_SCORE)]
    if shortlist and (passed := _by_time(view, source, references, familiar)):
        sites = _joined(passed, sites)
    return [_as_suggestion(view, site) for site in sites]


def _shortlist(engine: Engine, view: View, example: Example, references: Mask) -> list[_Reference]:
    """By looks alone. SigLIP knows the kind of scene, and DINOv2 the very building."""
    looks = replace(example, verify=False)
    described = {d.name for d, column in engine.probes.columns(view).items() if len(column)}
    uses_both = "instance" in described and not (example.box or example.using)
    scorer = engine.scorer(view, looks | replace(looks, using="instance") if uses_both else looks)
    assert scorer is not None
    nodes, strengths, _ = ranking.best(scorer, references, _SHORTLIST)
    places = positions(view).of(nodes)
    return list(map(_Reference, nodes.tolist(), places, to_scores(strengths).tolist()))


def _is_convincing(match: Match, likeness: float) -> bool:
    if not match.is_verified or (likeness < GOOD_SCORE and match.matches < _ENOUGH_ALONE):
        return False
    span = Box.around(match.points[:, 1])
    return span.width * span.height >= _LEAST_AREA * match.size[0] * match.size[1]


def _sites(seen: list[_Reference]) -> list[_Site]:
    """Each at its best reference. A thing that was seen at several sites makes all doubtful."""
    groups: list[list[_Reference]] = []
    for reference in seen:
        near = (g for g in groups if distance(g[0].position, reference.position) <= _ONE_SITE)
        if group := next(near, None):
            group.append(reference)
        else:
            groups.append([reference])
    support = [max(reference.matches or 0 for reference in group) for group in groups]
    return [
        _Site(
            group[0].position,
            0.95 * own / (sum(support) + _HALF_SURE),
            {r.node: r.matches for r in group},
        )
        for group, own in zip(groups, support, strict=True)
    ]


def _by_time(view: View, source: Any, references: Mask, familiar: list[_Reference]) -> _Site | None:
    """A model's name does not tell two phones apart, so the folder or the scenery has to agree."""
    if (shot := _shot_of(view, source)) is None or shot.camera is None:
        return None
    around = view.ids(
        "SELECT node FROM fields WHERE wins AND name = 'date' AND low BETWEEN ? AND ?",
        [shot.time - USUAL_GAP, shot.time + USUAL_GAP],
    )
    others = shots_of(view, around[references[around]].tolist())
    traveller = Traveller([other for other in others if other.camera == shot.camera])
    estimate = traveller.estimate(shot.time, USUAL_GAP)
    if estimate is None or estimate.confidence < LIKELY:
        return None
    is_beside = any(o.folder == shot.folder for o in others if o.node in estimate.evidence)
    if is_beside or any(distance(r.position, estimate.position) <= _SURROUNDINGS for r in familiar):
        return _Site(estimate.position, estimate.confidence, dict.fromkeys(estimate.evidence))
    return None


def _shot_of(view: View, source: Any) -> Shot | None:
    """Of an item, a file or an upload. Mere pixels have no time."""
    if isinstance(source, int):
        return next(iter(shots_of(view, [source])), None)
    if isinstance(source, str | os.PathLike | bytes):
        source = Preview.of_file(source if isinstance(source, bytes) else Path(source).expanduser())
    if not (isinstance(source, Preview) and source.date):
        return None
    span = parse_date(source.date)
    is_exact = span and span.end - span.start <= 60
    return Shot(0, span.start, 0, source.camera, None) if span and is_exact else None


def _joined(passed: _Site, sites: list[_Site]) -> list[_Site]:
    """The site that the camera passed takes in those that were seen from there."""
    confidence, evidence, others = passed.confidence, passed.evidence, []
    for site in sites:
        if distance(site.position, passed.position) <= _ONE_SITE:
            confidence, evidence = max(confidence, site.confidence), evidence | site.evidence
        else:
            others.append(site)
    joined = _Site(passed.position, confidence, evidence)
    return sorted([joined, *others], key=lambda site: -site.confidence)


def _as_suggestion(view: View, site: _Site) -> Suggestion:
    items = load_items(view, list(site.evidence))
    return Suggestion(
        latitude=site.position.latitude,
        longitude=site.position.longitude,
        confidence=round(site.confidence, 2),
        evidence=[Evidence(**vars(item), matches=site.evidence[item.id]) for item in items],
    )
