"""What people write about items."""

import math
import re
import sqlite3
from collections.abc import Mapping, Sequence

from findsight.catalogue.place_names import name_places
from findsight.catalogue.schemes import check_choice, keeping_to_scheme
from findsight.catalogue.values import Source, set_fields
from findsight.catalogue.vocabulary.tags import preferred_tags
from findsight.core.dates import parse_date
from findsight.core.errors import InputError, LimitError
from findsight.core.fields import BUILT_IN, Value, canonical, field_named
from findsight.core.text import readable
from findsight.store.database import scalar

Changes = Mapping[str, Value | Sequence[Value] | None]

MAX_FIELDS = 200
MAX_VALUES = 1_000
MAX_VALUE_CHARACTERS = 100_000

_FIELD_NAME = re.compile(r"[^\W\d]\w{0,63}")
_DEGREES = {"latitude": 90, "longitude": 180}
FROM_THE_FILE = {"name", "folder", "format", "width", "height", "size", "page", "pages"}
FROM_THE_FILE |= {"shot", "shots"}


def edit(db: sqlite3.Connection, node: int, changes: Changes) -> None:
    """Set a person's values. An empty text clears a field; None returns it to the file's value."""
    if scalar(db, "SELECT kind FROM nodes WHERE id = ?", [node]) == "folder":
        raise InputError("a folder cannot be edited, since it has no identity but its path")
    if len(changes) > MAX_FIELDS:
        raise LimitError(f"an edit can change at most {MAX_FIELDS} fields")
    named = {editable(name): given for name, given in changes.items()}
    values = {name: _values(name, named[name]) for name in named}
    if tags := values.get("tag"):
        values["tag"] = preferred_tags(db, node, tags)
    check_choice(db, node, values.get("scheme") or [])
    with keeping_to_scheme(db, [node] if named.keys() & {"level", "scheme"} else []):
        set_fields(db, node, Source.PERSON, values)
    if named.keys() & _DEGREES:
        name_places(db, [node])


def editable(name: str) -> str:
    """The usual spelling of a field that people may write to."""
    name = canonical(name)
    if not _FIELD_NAME.fullmatch(name):
        raise InputError(f"{name[:80]!r} cannot name a field: use letters, digits and _")
    if name in FROM_THE_FILE or name in BUILT_IN:
        raise InputError(f"{name} describes the file itself, and cannot be edited")
    return name


def _values(name: str, given: Value | Sequence[Value] | None) -> list[Value] | None:
    if given is None:
        return None
    values = [given] if isinstance(given, str | int | float) else list(given)
    texts = [readable(str(value)).replace("\0", "").strip() for value in values]
    if len(texts) > MAX_VALUES or sum(map(len, texts)) > MAX_VALUE_CHARACTERS:
        raise LimitError(
            f"a field holds at most {MAX_VALUES:,} values and {MAX_VALUE_CHARACTERS:,} characters"
        )
    return [typed(name, text) for text in dict.fromkeys(texts) if text]


def typed(name: str, text: str) -> Value:
    match field_named(name).type:
        case "date" if parse_date(text) is None:
            raise InputError(
                f"{text[:80]!r} is not a date that can be read only one way; "
                "write it like 1891-03-24, 1891, 1890s or c. 1900"
            )
        case "number":
            try:
                number = float(text)
            except ValueError:
                number = math.nan
            if not abs(number) < 1e15:
                raise InputError(f"{name} takes a number, not {text[:80]!r}")
            if abs(number) > (most := _DEGREES.get(name, math.inf)):
                raise InputError(f"{name} must lie between -{most} and {most}")
            return int(number) if number.is_integer() else number
    return text
