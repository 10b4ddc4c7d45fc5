"""A field's values in one cell of a table, and out of it again."""

import json
import re
from contextlib import suppress

from findsight.core.fields import DERIVED, KNOWN_FIELDS, Value
from findsight.interchange.tables import shielded, unshielded

SEPARATOR = re.compile(r"[;|\n]")

_BEFORE_FORMULA = re.compile(r";(?=\s*[-+=@])")
_LISTS = re.compile(r"date|subjects?(_.*)?")


def holds_lists(field: str) -> bool:
    return (field in KNOWN_FIELDS and KNOWN_FIELDS[field].many) or bool(_LISTS.fullmatch(field))


def values_in(field: str, cell: str) -> list[str]:
    """As people write them: only a field that usually has several values is split."""
    texts = map(str.strip, SEPARATOR.split(cell)) if holds_lists(field) else [cell]
    return list(map(unshielded, texts))


def exported_values_in(field: str, cell: str) -> list[str]:
    """The reverse of `cell_of`."""
    if cell.startswith('["'):
        with suppress(ValueError, RecursionError):
            return list(map(str, json.loads(cell)))
    return values_in(field, cell)


def cell_of(field: str, given: Value | list[Value], *, shield: bool) -> Value:
    """Values are joined by "; " where that reads back the same, and else are a list in JSON."""
    if isinstance(given, int | float):
        return given
    texts = list(map(str, given)) if isinstance(given, list) else [given]
    # Each value is shielded, since a spreadsheet in much of Europe splits lines at semicolons.
    cell = "; ".join(map(shielded, texts) if shield else texts)
    if field in DERIVED or exported_values_in(field, cell) == texts:
        return cell
    return _BEFORE_FORMULA.sub(r"\\u003b", json.dumps(texts, ensure_ascii=False))
