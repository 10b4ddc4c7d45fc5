"""Placing shots on GPX tracks. A track's times are UTC, and a camera's are local."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from findsight.catalogue.filters import not_among
from findsight.catalogue.gazetteer import gazetteer
from findsight.catalogue.place_names import has_gazetteer
from findsight.core.errors import InputError, LimitError
from findsight.core.geography import distance, to_vectors
from findsight.core.paths import PathLike, checked, start_of
from findsight.tasks.places.guesses import Estimate
from findsight.tasks.places.journeys import Journey
from findsight.tasks.places.shots import Shot

MAX_TRACK_BYTES = 30_000_000

_EPOCH = datetime(1970, 1, 1)
_EPOCH_ON_CAMERAS = _EPOCH.toordinal() * 86_400
_YEARS = range(1980, 2200)  # outside these, a logger's clock was not set
_OFFSET = re.compile(r"(?:utc|gmt)?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)
_ELSEWHERE = 100_000  # metres: too far to blame on a clock


def read_tracks(sources: Sequence[PathLike | bytes]) -> Journey:
    legs = [leg for source in sources for leg in _legs(source)]
    if not legs:
        raise InputError("name at least one GPX file")
    rows = np.array([(*point, number) for number, leg in enumerate(legs) for point in leg])
    times, latitudes, longitudes, numbers = rows[np.argsort(rows[:, 0], kind="stable")].T
    return Journey(times, to_vectors(latitudes, longitudes), numbers.astype(np.int64))


def match_track(
    track: Journey, shots: Sequence[Shot], zone: str | None, clock_ahead: float, max_gap: float
) -> tuple[dict[int, Estimate], str]:
    """Estimates for the shots that have no position, and a notice of what was assumed."""
    clock = _zone_named(zone) if zone else _zone_of(track, shots)
    fixes = {}
    for shot in shots:
        if (moment := _moment(shot.time - clock_ahead)).year in _YEARS:
            fixes[shot] = track.fix(moment.replace(tzinfo=clock).timestamp(), max_gap)
    # A camera whose own positions contradict the track was not on this journey.
    absent = {
        (shot.folder, shot.camera)
        for shot, fix in fixes.items()
        if fix and shot.position and distance(shot.position, fix.position) > _ELSEWHERE
    }
    estimates = {
        shot.node: Estimate(fix.position, fix.confidence, "track")
        for shot, fix in fixes.items()
        if fix and not shot.position and (shot.folder, shot.camera) not in absent
    }
    ends = (datetime.fromtimestamp(time, clock) for time in track.times[[0, -1]])
    notice = f"In the time zone {clock}, the track runs {_span(*ends)}."
    if absent:
        notice += " A camera whose own positions are far from the track was left out."
    elif shots and not estimates:
        first, last = (_moment(shot.time - clock_ahead) for shot in (shots[0], shots[-1]))
        notice += f" The pictures were taken {_span(first, last)}."
    return estimates, notice


def _legs(source: PathLike | bytes) -> list[list[tuple[float, float, float]]]:
    """The time, latitude and longitude of the points of each segment."""
    import gpxpy.gpx

    name = "the track" if isinstance(source, bytes) else repr(checked(source))
    content = source if isinstance(source, bytes) else start_of(source, MAX_TRACK_BYTES + 1)
    if len(content) > MAX_TRACK_BYTES:
        raise LimitError(f"{name} is larger than {MAX_TRACK_BYTES // 10**6} MB; split it")
    # Only numbers matter, so a name in some other encoding does no harm.
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace").strip()
    if "<!DOCTYPE" in text:
        raise InputError(f"{name} is not a GPX file: it declares a document type")
    try:
        tracks = gpxpy.parse(re.sub(r"^<\?xml[^>]*>", "", text)).tracks
    except (gpxpy.gpx.GPXException, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{name} is not a GPX file: {str(error)[:120]}") from None
    legs = [
        [
            (p.time.replace(tzinfo=p.time.tzinfo or UTC).timestamp(), p.latitude, p.longitude)
            for p in segment.points
            if p.time and p.time.year in _YEARS and (p.latitude or p.longitude)
            if abs(p.latitude) <= 90 and abs(p.longitude) <= 180
        ]
        for track in tracks
        for segment in track.segments
    ]
    if not any(legs):
        raise InputError(f"{name} has no track points with times; it may be a planned route")
    return legs


def _zone_named(name: str) -> tzinfo:
    if match := _OFFSET.fullmatch(name.strip()):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    zones = {zone.lower(): zone for zone in available_timezones()}
    if zone := zones.get(name.strip().lower().replace(" ", "_")):
        return ZoneInfo(zone)
    raise InputError(not_among(name, zones.values(), "time zone"))


def _zone_of(track: Journey, shots: Sequence[Shot]) -> tzinfo:
    """That of the place where the track was, about when the middle shot was taken."""
    if not has_gazetteer():
        raise InputError("give the time zone of the camera's clock, like Europe/Paris or +02:00")
    middle = shots[len(shots) // 2].time - _EPOCH_ON_CAMERAS if shots else 0
    return _zone_named(gazetteer().nearest(track.vectors[abs(track.times - middle).argmin()]).zone)


def _moment(time: float) -> datetime:
    since = np.clip(time - _EPOCH_ON_CAMERAS, -6e10, 2e11)  # within what a datetime can hold
    return _EPOCH + timedelta(seconds=float(since))


def _span(first: datetime, last: datetime) -> str:
    day = "" if first.date() == last.date() else f"{last.date()} "
    return f"from {first.date()} {first:%H:%M} to {day}{last:%H:%M}"
