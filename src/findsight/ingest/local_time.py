"""Most videos are stamped in UTC, but the photos beside them in local time."""

import re
import sqlite3
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from findsight.catalogue.place_names import has_gazetteer
from findsight.catalogue.values import Source
from findsight.core.fields import Fields
from findsight.ingest.entries import Entry

_TIME_IN_NAME = re.compile(r"(?<!\d)(\d{4})\D?(\d\d)\D?(\d\d)\D{0,4}(\d\d)\D?(\d\d)\D?(\d\d)")
_ZONE_STEP, _FARTHEST_ZONE = 900, 14 * 3600  # seconds
_SLACK = 60  # seconds between naming a file and stamping it
_NEIGHBOURS = """
    SELECT json_extract(fields, '$.utc_offset[0]'),
           json_extract(fields, '$.latitude[0]'), json_extract(fields, '$.longitude[0]')
    FROM files JOIN contents ON contents.id = content
    WHERE files.node IN (
        SELECT node FROM fields WHERE wins AND name = 'date' AND source = :file
        AND low BETWEEN :second - :reach AND :second + :reach
    ) AND +folder = :folder AND ifnull(
        json_extract(fields, '$.utc_offset'), json_extract(fields, '$.latitude')
    ) NOT NULL
    ORDER BY abs(julianday(json_extract(fields, '$.date[0]')) - julianday(:utc)) LIMIT 1
"""


def with_local_date(db: sqlite3.Connection, entry: Entry, fields: Fields) -> Fields:
    """By the first that is known: the time in the file's name, the zone of its position, that of
    a photo of the same day in its folder, and that of this computer."""
    if not (stamp := str(fields.get("date", [""])[0])).endswith("Z"):
        return fields
    local = utc = datetime.fromisoformat(stamp)
    with suppress(OverflowError, OSError):  # a year that the system's clock cannot convert
        zone = _zone_by_name(entry.path.name, utc, float(fields["duration"][0]))
        if not zone and "latitude" in fields:
            zone = _zone_at(float(fields["latitude"][0]), float(fields["longitude"][0]))
        local = utc.astimezone(zone or _zone_of_neighbour(db, entry, utc))
    return fields | {"date": [local.isoformat()[:19]]}


def _zone_by_name(name: str, utc: datetime, duration: float) -> tzinfo | None:
    """Phones name a file as recording starts, and may stamp it as that ends."""
    if (match := _TIME_IN_NAME.search(name)) and not name.startswith("PXL_"):  # Pixels use UTC
        with suppress(ValueError):
            ahead = datetime.fromisoformat("{}{}{}T{}{}{}Z".format(*match.groups())) - utc
            for seconds in (ahead.total_seconds() + duration, ahead.total_seconds()):
                offset = round(seconds / _ZONE_STEP) * _ZONE_STEP
                if abs(seconds - offset) <= _SLACK and abs(offset) <= _FARTHEST_ZONE:
                    return timezone(timedelta(seconds=offset))
    return None


def _zone_at(latitude: float, longitude: float) -> tzinfo:
    if has_gazetteer():
        from findsight.catalogue.gazetteer import gazetteer
        from findsight.core.geography import to_vectors

        with suppress(KeyError):  # a zone newer than the system's list
            return ZoneInfo(gazetteer().nearest(to_vectors([latitude], [longitude])[0]).zone)
    return timezone(timedelta(hours=round(longitude / 15)))


def _zone_of_neighbour(db: sqlite3.Connection, entry: Entry, utc: datetime) -> tzinfo | None:
    key = {"folder": entry.folder, "file": Source.FILE, "reach": 2 * _FARTHEST_ZONE}
    key["second"] = utc.toordinal() * 86_400 + utc.hour * 3600
    for offset, latitude, longitude in db.execute(_NEIGHBOURS, key | {"utc": utc.isoformat()}):
        return (
            _zone_at(latitude, longitude) if offset is None else timezone(timedelta(hours=offset))
        )
    return None
