"""Between the text in a document, and field values and file names."""

import math
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from findsight.core.fields import Fields, Value, canonical, field_named
from findsight.interchange.records import Record

NAMESPACE = "urn:findsight:fields"
"""Of the elements that carry what a standard has no place for."""

STAND_INS = {"caption": "description", "creator": "photographer", "tag": "subject"}
"""What spreadsheets often call these fields. Each fills the standard's element if that is empty."""

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://|(?:urn|oai|hdl|doi|ark):", re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_FILE_SCHEME = re.compile(r"^file:(?://(?:localhost)?(?=/))?(?:/(?=[a-z]:))?", re.IGNORECASE)
_PART = re.compile(r"#(?:page=\d+|t=(\d{1,9}(?:\.\d+)?)(?:,(\d{1,9}(?:\.\d+)?))?)$")
_NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d+)?(e[-+]?\d+)?")


class Collector:
    """Gathers a record's fields in order, without blanks and repetitions."""

    def __init__(self) -> None:
        self._values: dict[str, dict[Value, None]] = {}

    def add(self, name: str, *texts: str) -> None:
        name = canonical(name.strip())
        for text in texts:
            if name and text:
                self._values.setdefault(name, {})[_typed(name, text)] = None

    @property
    def fields(self) -> Fields:
        """Without the copies that an export made of its stand-ins."""
        return {
            name: list(values)
            for name, values in self._values.items()
            if name not in STAND_INS or values != self._values.get(STAND_INS[name])
        }


def uri_of(file: str) -> str:
    if _ADDRESS.match(file):
        return quote(file, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    if part := _PART.search(file):
        return uri_of(file[: part.start()]) + part[0]
    path = file.replace("\\", "/") if file[1:3] == ":\\" or file.startswith("\\\\") else file
    if not _ABSOLUTE.match(path):
        return quote(path, errors="surrogateescape")
    return "file:///" + quote(path.removeprefix("/"), safe="/:", errors="surrogateescape")


def file_of(uri: str) -> str:
    """A path, or an address as it is."""
    path = _FILE_SCHEME.sub("", uri)
    return uri if _ADDRESS.match(path) else unquote(path, errors="surrogateescape")


def with_span(file: str, start: float, end: float | None) -> str:
    """A part of a recording as a W3C media fragment, for a format that knows no time."""
    first, last = milliseconds(start, end)
    return f"{file}#t={first / 1000}" + ("" if last is None else f",{last / 1000}")


def milliseconds(start: float, end: float | None) -> tuple[int, int | None]:
    """Rounded inwards, so that a shot does not come to overlap its neighbours."""
    first = math.ceil(round(max(start, 0) * 1000, 6))
    return first, None if end is None else max(first, math.floor(round(end * 1000, 6)))


def located(fields: Fields, key: str | None, uris: Iterable[str]) -> Record:
    return timed(Record(fields, key, [file_of(uri) for uri in dict.fromkeys(uris) if uri]))


def timed(record: Record) -> Record:
    """The reverse of `with_span`."""
    if len(record.files) == 1 and (part := _PART.search(record.files[0])) and part[1]:
        record.files = [record.files[0][: part.start()]]
        record.start, record.end = float(part[1]), float(part[2]) if part[2] else None
    return record


def _typed(name: str, text: str) -> Value:
    if field_named(name).type != "number" or not (number := _NUMBER.fullmatch(text)):
        return text
    if not any(number.groups()):
        return int(text)
    return float(text) if math.isfinite(float(text)) else text
