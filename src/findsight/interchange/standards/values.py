"""From the text in a document to field values."""

import math
import re

from findsight.core.fields import Fields, Value, canonical, field_named

NAMESPACE = "urn:findsight:fields"
"""Of the elements that carry what a standard has no place for."""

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


def _typed(name: str, text: str) -> Value:
    if field_named(name).type != "number" or not (number := _NUMBER.fullmatch(text)):
        return text
    if not any(number.groups()):
        return int(text)
    return float(text) if math.isfinite(float(text)) else text
