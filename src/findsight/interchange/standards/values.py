"""Between the text in a document, and field values and file names."""

import math
import re
from urllib.parse import quote, unquote

from findsight.core.fields import Fields, Value, canonical, field_named

NAMESPACE = "urn:findsight:fields"
"""Of the elements that carry what a standard has no place for."""

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://|(?:urn|hdl|doi|ark):", re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_FILE_SCHEME = re.compile(r"^file:(?://(?:localhost)?(?=/))?(?:/(?=[a-z]:))?", re.IGNORECASE)
_PAGE = re.compile(r"#page=\d+$")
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
        return {name: list(values) for name, values in self._values.items()}


def uri_of(file: str) -> str:
    if _ADDRESS.match(file):
        return quote(file, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    if page := _PAGE.search(file):
        return uri_of(file[: page.start()]) + page[0]
    path = file.replace("\\", "/") if file[1:3] == ":\\" or file.startswith("\\\\") else file
    if not _ABSOLUTE.match(path):
        return quote(path, errors="surrogateescape")
    return "file:///" + quote(path.removeprefix("/"), safe="/:", errors="surrogateescape")


def file_of(uri: str) -> str:
    """A path, or an address as it is."""
    path = _FILE_SCHEME.sub("", uri)
    return uri if _ADDRESS.match(path) else unquote(path, errors="surrogateescape")


def _typed(name: str, text: str) -> Value:
    if field_named(name).type != "number" or not (number := _NUMBER.fullmatch(text)):
        return text
    if not any(number.groups()):
        return int(text)
    return float(text) if math.isfinite(float(text)) else text
