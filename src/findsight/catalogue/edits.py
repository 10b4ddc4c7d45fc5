"""What people write about items."""

import math
import re
import sqlite3
from collections.abc import Mapping, Sequence

from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.place_names import name_places
from findsight.catalogue.schemes import check_choice, keeping_to_scheme
from findsight.catalogue.values import Source
from findsight.catalogue.vocabulary.tags import preferred_tags
from findsight.core.dates import parse_date
from findsight.core.errors import InputError, LimitError
from findsight.core.fields import BUILT_IN, EVIDENCE, Value, canonical, field_named
from findsight.core.text import readable
from findsight.store.database import scalar

Changes = Mapping[str, Value | Sequence[Value] | None]
Checked = dict[str, list[Value] | None]

MAX_FIELDS = 200
MAX_RATING = 5
MAX_VALUES = 1_000
MAX_VALUE_CHARACTERS = 100_000

_FIELD_NAME = re.compile(r"[^\W\d]\w{0,63}")
_DEGREES = {"latitude": 90, "longitude": 180}
FROM_THE_FILE = {"name", "folder", "format", "width", "height", "size", "page", "pages"}
FROM_THE_FILE |= {"shot", "shots"}


def edit(db: sqlite3.Connection, node: int, changes: Changes) -> None:
    """Set a person's values. An empty text clears a field; None returns it to the file's value."""
    edit_all(db, {node: checked(changes)})


def edit_all(db: sqlite3.Connection, changes: Mapping[int, Checked]) -> None:
    query = "SELECT 1 FROM json_each(?) CROSS JOIN folders ON node = value"
    if scalar(db, query, [str(list(changes))]):
        raise InputError("a folder cannot be edited, since it has no identity but its path")
    stored = {
        node: own | {"tag": preferred_tags(db, node, tags)} if (tags := own.get("tag")) else own
        for node, own in changes.items()
    }
    placed = [node for node, own in changes.items() if own.keys() & {"level", "scheme"}]
    for node in placed:
        check_choice(db, node, changes[node].get("scheme") or [])
    with keeping_to_scheme(db, placed):
        set_many_fields(db, Source.PERSON, stored)
    name_places(db, [node for node, own in changes.items() if own.keys() & _DEGREES])


def checked(changes: Changes) -> Checked:
    """The names and values as they are stored, if people may write them."""
    if len(changes) > MAX_FIELDS:
        raise LimitError(f"an edit can change at most {MAX_FIELDS} fields")
    named = {editable(name): given for name, given in changes.items()}
    fields = {name: _values(name, given) for name, given in named.items()}
    stars = fields.get("rating") or []
    if len(stars) > 1 or any(value not in range(MAX_RATING + 1) for value in stars):
        raise InputError(f"a rating is a whole number of stars, from 0 to {MAX_RATING}")
    return fields


def editable(name: str) -> str:
    """The usual spelling of a field that people may write to."""
    name = canonical(name)
    if not _FIELD_NAME.fullmatch(name):
        raise InputError(f"{name[:80]!r} cannot name a field: use letters, digits and _")
    if name in FROM_THE_FILE or name in BUILT_IN:
        raise InputError(f"{name} describes the file itself, and cannot be edited")
    if name == EVIDENCE:
        raise InputError(f"{name} is the evidence of a guess, and cannot be edited")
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
