"""`library.places`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from findsight.catalogue.filter_syntax import narrowed
from findsight.catalogue.gazetteer import gazetteer
from findsight.catalogue.place_names import has_gazetteer
from findsight.catalogue.view import View
from findsight.core.checks import require_count
from findsight.core.errors import InputError
from findsight.core.matching import KeypointScore
from findsight.core.paths import PathLike
from findsight.core.places import (
    USUAL_GAP,
    WORLD,
    Bounds,
    Guess,
    GuessReport,
    Map,
    Suggestion,
    Target,
    Town,
    WriteReport,
)
from findsight.core.progress import OnProgress, Progress
from findsight.search.options import Items
from findsight.search.query import Example, Query
from findsight.tasks.places import tracks
from findsight.tasks.places.clusters import map_of, unwrapped
from findsight.tasks.places.guesses import (
    Estimate,
    as_guesses,
    keep_guesses,
    keep_positions,
    kept_guesses,
    waiting_guesses,
)
from findsight.tasks.places.pins import Place, position_named
from findsight.tasks.places.series import captures_of, entered, series_of, unlocated
from findsight.tasks.places.shots import interpolate, shots_of
from findsight.tasks.workspace import Workspace

MAX_TOWNS = 200


class Places:
    """Where pictures were taken.

    A verb works on a series: `items` (hits or ids), those that pass the filter `where`, or with
    both, those of `items` that pass it. Only `write` touches files.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._view = workspace.catalogue.view
        self._database = workspace.store.catalogue

    def suggest(
        self,
        picture: Any,
        *,
        among: str | None = None,
        where: str | None = None,
        k: int = 3,
        keypoints: KeypointScore = "geometry",
    ) -> list[Suggestion]:
        """Where one picture may have been taken, best first, as `Library.geotag` gives it."""
        from findsight.tasks.places.recognition import suggest

        example = picture if isinstance(picture, Example) else Example(picture)
        if keypoints != "geometry":
            example = replace(example, keypoints=keypoints)
        count = _count(k)
        with self._view() as view:
            return suggest(self._workspace.engine, view, example, narrowed(among, where))[:count]

    def recognise(
        self,
        items: Items | None = None,
        *,
        where: str | None = None,
        among: str | None = None,
        keypoints: KeypointScore = "geometry",
        progress: OnProgress | None = None,
    ) -> GuessReport:
        """Keep each picture's best suggestion as its guess. `among` filters the references."""
        with self._view() as view:
            nodes = unlocated(view, series_of(view, items, where))
        estimates = {}
        try:
            for done, node in enumerate(nodes, start=1):
                for best in self.suggest(node, among=among, k=1, keypoints=keypoints):
                    estimates[node] = Estimate.of(best)
                if progress:
                    progress(Progress(done, len(nodes)))
        finally:  # an interrupted run keeps what it has found
            keep_guesses(self._database, estimates)
        with self._view() as view:
            return GuessReport(as_guesses(view, estimates), len(nodes) - len(estimates))

    def interpolate(
        self,
        items: Items | None = None,
        *,
        where: str | None = None,
        max_gap: float = USUAL_GAP,
        any_camera: bool = False,
    ) -> GuessReport:
        """Guess positions from geotagged shots before and after, at most `max_gap` seconds apart.

        These come from the same camera and folder, unless `any_camera` says that all the cameras
        of the series and its folders travelled together.
        """
        _check_seconds(max_gap)
        with self._view() as view:
            series = captures_of(view, items, where)
            estimates = interpolate(view, series, max_gap, any_camera)
            source = "" if any_camera else " from the same camera, in the same folder"
            notice = f"A picture needs a time of day, and a geotagged one close in time{source}."
            return self._keep(view, series, estimates, None if estimates else notice)

    def match_track(
        self,
        track: PathLike | bytes | Sequence[PathLike | bytes],
        items: Items | None = None,
        *,
        where: str | None = None,
        zone: str | None = None,
        clock_ahead: float = 0,
        max_gap: float = USUAL_GAP,
    ) -> GuessReport:
        """Guess positions from one GPX file or several.

        `zone` is that of the camera's clock, such as "Europe/Paris" or "+02:00"; without it, the
        one where the track lies. `clock_ahead` is the seconds by which that clock was fast.
        """
        _check_seconds(max_gap, abs(clock_ahead))
        journey = tracks.read_tracks(
            [track] if isinstance(track, str | bytes | os.PathLike) else track
        )
        with self._view() as view:
            series = captures_of(view, items, where)
            found = tracks.match_track(journey, shots_of(view, series), zone, clock_ahead, max_gap)
            return self._keep(view, series, *found)

    def guesses(self, items: Items | None = None, *, where: str | None = None) -> list[Guess]:
        """The guesses that wait for a decision: all of them, or those in a series."""
        with self._view() as view:
            return as_guesses(view, waiting_guesses(view, items, where or "has:guessed_latitude"))

    def confirm(self, items: Items | None = None, *, where: str | None = None) -> list[int]:
        """Make guesses facts, and with that references. Returns the ids of the items changed."""
        with self._view() as view:
            waiting = waiting_guesses(view, items, where)
        keep_positions(
            self._workspace, "Confirmed", {node: guess.position for node, guess in waiting.items()}
        )
        return list(waiting)

    def reject(self, items: Items | None = None, *, where: str | None = None) -> list[int]:
        """Forget guesses. Returns the ids of the items that had one."""
        with self._view() as view:
            series = series_of(view, items, where) + captures_of(view, items, where)
            nodes = list(kept_guesses(view, list(dict.fromkeys(series))))
        keep_guesses(self._database, dict.fromkeys(nodes))
        return nodes

    def pin(
        self, place: Place, items: Items | None = None, *, where: str | None = None
    ) -> list[int]:
        """Put a series at `place`, which may be another item. Returns their ids."""
        with self._view() as view:
            position, series = position_named(view, place), series_of(view, items, where)
        if position == (0, 0):
            raise InputError("(0, 0) is what a receiver with no fix says, so it is no position")
        keep_positions(self._workspace, "Set", dict.fromkeys(series, position))
        return series

    def unpin(self, items: Items | None = None, *, where: str | None = None) -> list[int]:
        """Take back `pin` and `confirm`: the items are where their files say, or nowhere."""
        with self._view() as view:
            series = series_of(view, items, where)
        keep_positions(self._workspace, "Withdrew", dict.fromkeys(series))
        return series

    def write(
        self,
        items: Items | None = None,
        *,
        where: str | None = None,
        to: Target = "sidecar",
        only_entered: bool = False,
    ) -> WriteReport:
        """Copy positions from the catalogue into XMP sidecars, or with `to="file"` into Exif.

        `only_entered` passes over the pictures whose position came from their files.
        """
        from findsight.tasks.places.writing import write_positions

        self._workspace.require("archivist", "write to files")
        if to not in get_args(Target):
            raise InputError('a position is written to "sidecar" or "file"')
        with self._view() as view:
            series = series_of(view, items, where)
            series = entered(view, series) if only_entered else series
            return write_positions(self._workspace.store, view, series, to)

    def find(self, name: str, k: int = 10) -> list[Town]:
        """Towns for "Basel", "Paris, Texas" or the start of a name. From GeoNames (CC BY 4.0)."""
        return gazetteer().find(name, _count(k))

    def towns(self, bounds: Bounds = WORLD, k: int = 50) -> list[Town]:
        """The largest towns in a rectangle, to label a map with. None without the extra."""
        return gazetteer().largest(*unwrapped(bounds), _count(k)) if has_gazetteer() else []

    def map(
        self,
        query: str | Query | None = None,
        *,
        where: str | None = None,
        bounds: Bounds = WORLD,
        zoom: int = 2,
        **marks: Any,
    ) -> Map:
        """A search's good matches as markers for a web map. `marks` are as in `Library.search`."""
        with self._view() as view:
            matches = self._workspace.engine.matches(view, query, where, marks)
            return map_of(view, matches, bounds, zoom)

    def _keep(
        self, view: View, series: list[int], estimates: Mapping[int, Estimate], notice: str | None
    ) -> GuessReport:
        keep_guesses(self._database, estimates)
        unplaced = len(unlocated(view, series)) - len(estimates)
        return GuessReport(as_guesses(view, estimates), unplaced, notice)


def _check_seconds(*spans: float) -> None:
    if not all(0 <= span < 1e10 for span in spans):
        raise InputError("a gap or a clock's error is a number of seconds")


def _count(k: int) -> int:
    require_count("k", k, most=MAX_TOWNS)
    return k
