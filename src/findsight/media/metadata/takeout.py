"""The JSON records of a Google Photos export as fields."""

import json
from datetime import datetime, timedelta

from findsight.core.dates import parse_date
from findsight.core.fields import Fields
from findsight.media.metadata.gps import position
from findsight.media.metadata.values import FALLBACK_DATE, number, tidy

_OWN_KEYS = {"photoTakenTime", "creationTime", "geoData", "googlePhotosOrigin"}
_EPOCH = datetime(1970, 1, 1)
_ZONE_STEP = 15 * 60
_WIDEST_ZONE = 14 * 3600
_CLOCK_SLACK = 30


def takeout_fields(data: bytes, known: Fields) -> Fields:
    """What a record adds to the `known` fields. Other programs' JSON adds nothing."""
    record = json.loads(data)
    if not isinstance(record, dict) or not _OWN_KEYS & record.keys():
        return {}
    people = record.get("people")
    return (
        _date(record, known)
        | (_position(record.get("geoData")) or _position(record.get("geoDataExif")))
        | tidy(
            caption=record.get("description"),
            person=[_get(person, "name") for person in people] if isinstance(people, list) else [],
            tag=record.get("tags"),
        )
    )


def _get(record: object, key: str) -> object:
    return record.get(key) if isinstance(record, dict) else None


def _position(place: object) -> Fields:
    return position(*(number(_get(place, key)) for key in ("latitude", "longitude", "altitude")))


def _date(record: dict[str, object], known: Fields) -> Fields:
    taken = number(_get(record.get("photoTakenTime"), "timestamp"))
    if not taken:
        return {}
    try:
        utc = (_EPOCH + timedelta(seconds=int(taken))).isoformat()
    except OverflowError:
        return {}
    if any(_is_same_moment(str(local), utc) for local in known.get("date", [])):
        return {}
    # Google repeats the time of upload where it found no other.
    is_upload = taken == number(_get(record.get("creationTime"), "timestamp"))
    return tidy(**{FALLBACK_DATE if is_upload else "date": utc})


def _is_same_moment(local: str, utc: str) -> bool:
    """Whether the two differ by a time zone and no more."""
    here, there = parse_date(local), parse_date(utc)
    if not here or not there:
        return False
    gap = abs(here.start - there.start) + _CLOCK_SLACK
    return gap <= _WIDEST_ZONE + 2 * _CLOCK_SLACK and gap % _ZONE_STEP <= 2 * _CLOCK_SLACK
