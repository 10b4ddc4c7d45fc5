"""Coordinates, however they were written."""

import re

from findsight.core.fields import Fields
from findsight.media.metadata.values import number, text, tidy

_PART = re.compile(r"-?\d+(?:\.\d+)?(?:/\d+)?")


def degrees(value: object, hemisphere: object = None) -> float | None:
    """From a number, (degrees, minutes, seconds) or text such as "34,47.847S"."""
    words = text(value).upper()
    raw = _PART.findall(words) if words else value
    parts = [number(part) for part in (raw[:3] if isinstance(raw, list | tuple) else [raw])]
    if not parts or parts[0] is None:
        return None
    # Some cameras write 0/0 for the seconds that they do not use.
    magnitude = sum(abs(part or 0) / 60.0**place for place, part in enumerate(parts))
    # A minus sign and an S say the same thing twice; they do not cancel.
    is_negative = (
        any(part and part < 0 for part in parts)
        or words.startswith(("-", "S", "W"))
        or words.endswith(("S", "W"))
        or text(hemisphere).upper().startswith(("S", "W"))
    )
    return -magnitude if is_negative else magnitude


def position(
    latitude: float | None,
    longitude: float | None,
    altitude: float | None = None,
    *,
    below_sea: bool = False,
) -> Fields:
    """Both coordinates or neither. A receiver with no fix writes (0, 0)."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return {}
    if abs(latitude) > 90 or abs(longitude) > 180:
        return {}
    if altitude and below_sea:
        altitude = -abs(altitude)
    return tidy(latitude=latitude, longitude=longitude, altitude=altitude)
