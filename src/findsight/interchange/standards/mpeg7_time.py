"""MPEG-7's points and durations, such as T00:01:05:12F25 and PT2S739N1000F, in seconds."""

import re

from findsight.core.errors import InputError
from findsight.interchange.standards.parsing import Element, name_of, text_of

_POINT = re.compile(
    r"[\d-]*T(\d{1,4})(?::(\d\d)(?::(\d\d)(?:[:,](\d{1,12}))?)?)?(?:F(\d{1,12}))?(?:[+-][\d:]+)?"
)
_DURATION = re.compile(
    r"P(?:(\d{1,4})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:\.\d+)?)S)?"
    r"(?:(\d{1,12})N)?)?(?:(\d{1,12})F)?"
)


def span(time: Element, base: float) -> tuple[float, float | None]:
    """The start and end of a MediaTime. A relative point counts from `base`."""
    start, length = base, None
    for part in time:
        name = name_of(part)
        if name.endswith("Duration"):
            length = _value(part)
        elif name.endswith("TimePoint"):
            start = _value(part) + (base if "Rel" in name else 0)
    return round(start, 6), None if length is None else round(start + length, 6)


def point(milliseconds: int) -> str:
    return "T{:02}:{:02}:{:02}:{}F1000".format(*_parts(milliseconds))


def duration(milliseconds: int) -> str:
    return "PT{}H{}M{}S{}N1000F".format(*_parts(milliseconds))


def _parts(milliseconds: int) -> tuple[int, int, int, int]:
    whole, thousandths = divmod(milliseconds, 1000)
    return whole // 3600, whole // 60 % 60, whole % 60, thousandths


def _value(element: Element) -> float:
    text = text_of(element)
    if "Incr" not in name_of(element):
        seconds = _seconds(text)
    else:
        units = (holder.get("mediaTimeUnit") for holder in (element, *element.iterancestors()))
        unit = _seconds(next(filter(None, units), ""))
        seconds = int(text) * unit if unit and re.fullmatch(r"\d{1,12}", text) else None
    if seconds is None:
        raise InputError(f"line {element.sourceline}: {text[:40]!r} is no time of MPEG-7")
    return seconds


def _seconds(text: str) -> float | None:
    if match := _POINT.fullmatch(text):
        numbers = ["0", *match.groups()]
    elif match := _DURATION.fullmatch(text):
        numbers = list(match.groups())
    else:
        return None
    days, hours, minutes, seconds, fractions, to_a_second = (float(n or 0) for n in numbers)
    whole = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    return whole + (fractions / to_a_second if to_a_second else 0)
