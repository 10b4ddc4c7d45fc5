"""Make whatever a file holds into clean, bounded field values."""

import math
import re
import unicodedata

from findsight.core.dates import parse_date
from findsight.core.fields import Fields, Value, field_named

MAX_TEXT_LENGTH = 4_000
MAX_VALUES = 500

FALLBACK_DATE = "fallback_date"
"""When a file was scanned, saved or uploaded. It becomes the date only if none other is known."""

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_TIMESTAMP = re.compile(r"(\d{4})[-:/.](\d\d)[-:/.](\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?).*)?")
_BOILERPLATE = re.compile(
    # What cameras write
    r"(?:(?:olympus|minolta|konica|sanyo|kodak|samsung|pentax|nikon|hp|benq) (?:\S+ ){0,2})?"
    r"digital (?:still )?camera|sony dsc|samsung(?: camera pictures| csc)?|<(?:samsung|digimax).*"
    r"|exif[_ ]jpeg\w*|dcim\S*|dcf ?1\.0|(?:oplus|oppo)_\w+|my beautiful picture"
    # What programs write
    r"|(?:created with gimp|lead technologies|file written by).*"
    r"|default|untitled|unknown|none|binary comment|user comments?|copyright,?"
    # A hash, a list of settings, or punctuation alone
    r"|[0-9a-f]{32,64}|(?:\w+[=:] ?[^;\s]*;\s*){3}.*|[^\w\u2600-\U0001faff]*",
    re.IGNORECASE | re.DOTALL,
)
_OFTEN_BOILERPLATE = {"title", "caption", "creator", "rights", "lens"}
_NEVER_ZERO = {"iso", "aperture", "exposure", "focal_length", "rating"}
_LARGEST_NUMBER = 2**53


def tidy(**raw: object) -> Fields:
    """Fields from raw values or lists of them. What is empty or senseless is left out."""
    fields = {}
    for name, given in raw.items():
        if given is None:
            continue
        candidates = given if isinstance(given, list | tuple) else [given]
        cleaned = (_clean(name, value) for value in candidates)
        if values := list(dict.fromkeys(value for value in cleaned if value is not None)):
            fields[name] = values[: MAX_VALUES if holds_many(name) else 1]
    return fields


def holds_many(name: str) -> bool:
    return name == "damage" or field_named(name).many


def text(value: object) -> str:
    """Text that is safe to store. Bytes are UTF-8 where they can be, and else Windows-1252."""
    if isinstance(value, bytes):
        data = value.partition(b"\0")[0]
        try:
            value = data.decode()
        except UnicodeDecodeError:
            value = data.decode("cp1252", errors="ignore")
    if not isinstance(value, str):
        return ""
    lines = value.strip()[:MAX_TEXT_LENGTH].replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", lines)).strip()


def number(value: object) -> float | None:
    """A finite number, also from text such as "1/250" and from the first of several."""
    if isinstance(value, list | tuple):
        value = value[0] if value else None
    try:
        if isinstance(value, int | float):
            result = float(value)
        else:
            numerator, _, denominator = text(value).partition("/")
            result = float(numerator) / float(denominator or 1)
    except (ValueError, ArithmeticError):
        return None
    return result if math.isfinite(result) and abs(result) < _LARGEST_NUMBER else None


def camera_name(make: object, model: object) -> str:
    """Such as "NIKON D70" from "NIKON CORPORATION" and "NIKON D70"."""
    maker, name = text(make), text(model)
    brand = maker.partition(" ")[0].rstrip(",")
    repeats = any(word in name.lower().split() for word in maker.lower().split())
    is_company = re.search(r"\b(?:corp|co|ltd|inc|company)", maker, re.IGNORECASE)
    return name if repeats else f"{brand if is_company else maker} {name}"


def _clean(name: str, value: object) -> Value | None:
    kind = "date" if name == FALLBACK_DATE else field_named(name).type
    if kind == "number":
        return _clean_number(name, number(value))
    words = text(value)
    if kind == "date":
        return _clean_date(words)
    is_boilerplate = name in _OFTEN_BOILERPLATE and _BOILERPLATE.fullmatch(words)
    return None if is_boilerplate else words or None


def _clean_number(name: str, value: float | None) -> Value | None:
    if value is None or (value == 0 and name in _NEVER_ZERO):
        return None
    return int(value) if value.is_integer() else float(f"{value:.10g}")


def _clean_date(words: str) -> str | None:
    """A timestamp as ISO local time, and a vague date as it was written."""
    if match := _TIMESTAMP.fullmatch(words):
        day = "-".join(match.group(1, 2, 3)).removesuffix("-00").removesuffix("-00")
        words = f"{day}T{match[4]}" if match[4] and len(day) == 10 else day
    return words if parse_date(words) else None
