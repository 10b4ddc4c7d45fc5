"""Pictures as moments: when they were taken, with what, and where, if that is known."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from findsight.catalogue.view import View
from findsight.core.geography import Position, to_vectors
from findsight.tasks.places.guesses import Estimate
from findsight.tasks.places.journeys import Journey

_VALUE = "(SELECT value FROM fields WHERE node = nodes.id AND name = '{}' AND +wins)"
_VALUES = ", ".join(map(_VALUE.format, ("camera", "latitude", "longitude")))
_SHOTS = f"""
    SELECT nodes.id, low, nodes.parent, {_VALUES}
    FROM json_each(?) AS listed CROSS JOIN nodes ON nodes.id = listed.value
    CROSS JOIN fields ON node = nodes.id AND name = 'date' AND +wins
    WHERE +high - +low < 60 ORDER BY +low, nodes.id
"""


class Shot(NamedTuple):
    node: int
    time: float  # seconds on the camera's clock, as `core.dates` counts them
    folder: int
    camera: str | None
    position: Position | None


class Traveller:
    """Whoever took some shots, which come in the order of their times."""

    def __init__(self, shots: Sequence[Shot]) -> None:
        self._known = [shot for shot in shots if shot.position]
        times = np.array([shot.time for shot in self._known])
        vectors = to_vectors(*np.reshape([shot.position for shot in self._known], (-1, 2)).T)
        self._journey = Journey(times, vectors, np.zeros(len(times), np.int64))
        is_leap = self._journey.is_leap
        self._leaps = np.append(times[:-1][is_leap], times[1:][is_leap])

    def estimate(self, time: float, max_gap: float) -> Estimate | None:
        # Around a leap there are two travellers, and no telling whose shot this is.
        if (abs(self._leaps - time) <= max_gap).any():
            return None
        if (fix := self._journey.fix(time, max_gap)) is None:
            return None
        evidence = [self._known[row].node for row in fix.rows]
        return Estimate(fix.position, fix.confidence, "time", evidence)


def shots_of(view: View, nodes: Sequence[int]) -> list[Shot]:
    """Those of `nodes` whose time is known to the minute, earliest first."""
    rows = view.db.execute(_SHOTS, [json.dumps(nodes)])
    return [
        Shot(node, time, folder, camera, None if None in degrees else Position(*degrees))
        for node, time, folder, camera, *degrees in rows
    ]


def interpolate(
    view: View, series: Sequence[int], max_gap: float, any_camera: bool
) -> dict[int, Estimate]:
    """Place shots between the geotagged ones that the same camera left in the same folder.

    A model's name does not tell two phones apart, but their folders usually do. With `any_camera`,
    all the geotagged shots of the series and its folders count as one journey.
    """
    beside = view.ids(
        "SELECT id AS node FROM nodes WHERE parent IN"
        " (SELECT nodes.parent FROM json_each(?) CROSS JOIN nodes ON nodes.id = value)",
        [json.dumps(series)],
    )
    travellers = defaultdict(list)
    for shot in shots_of(view, beside[view.visible[beside]].tolist()):
        travellers[None if any_camera else (shot.folder, shot.camera)].append(shot)
    wanted, estimates = set(series), {}
    for shots in travellers.values():
        traveller = Traveller(shots)
        for shot in shots:
            is_wanted = shot.node in wanted and not shot.position
            if is_wanted and (estimate := traveller.estimate(shot.time, max_gap)):
                estimates[shot.node] = estimate
    return estimates
