"""A catalogue's names and values as Findsight stores them. What does not fit is kept beside."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from findsight.catalogue.edits import MAX_FIELDS, MAX_VALUE_CHARACTERS, MAX_VALUES, editable, typed
from findsight.core.dates import parse_date
from findsight.core.errors import InputError, LimitError
from findsight.core.fields import Fields, Value, field_named
from findsight.core.imports import ProblemKind
from findsight.core.text import number_in, readable
from findsight.interchange.importing.batch import Batch
from findsight.interchange.records import Record

_DAY_AND_MONTH = re.compile(
    r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?:,? (\d\d?:\d\d(?::\d\d)?)| 12:00(?::00)? AM)?"
)
_UNDATED = re.compile(r"\W*+(n\.? ?d|s\.? ?d|o\.? ?[dj]|undated|unknown|no date|n/a|)\W*", re.I)
# A date that loses its format becomes a count of days. Those before 1906 still pass for years.
_SPREADSHEET_EPOCH, _LAST_YEAR = date(1899, 12, 30), 2100
_FOREVER = 1e12  # seconds
_YEAR_AS_NUMBER = re.compile(r"([12])[,.\s']?(\d{3})(?:[.,]0+)?")
_SIGN_BEHIND = re.compile(r"([\d.,]+)°? ?([-NSEW])")


class Cleaned(NamedTuple):
    fields: Fields
    problem: tuple[ProblemKind, str] | None = None


def set_aside(name: str) -> str:
    """Where the values go that cannot have the name `name`."""
    return f"catalogue_{name}"[:64]


@lru_cache(1024)
def field_name(heading: str) -> str:
    """A name that filters understand, and that does not hide one of the file's own fields."""
    name = "_".join(re.findall(r"[^\W_]+", readable(heading).lower()))[:64]
    try:
        return editable(name)
    except InputError:
        return set_aside(name).rstrip("_")


def clean(name: str, values: Iterable[Value], day_first: bool | None) -> Cleaned:
    """The values of one field."""
    texts = [readable(str(value)).replace("\0", "").strip() for value in values]
    texts = [text for text in dict.fromkeys(texts) if text]
    if len(texts) > MAX_VALUES or sum(map(len, texts)) > MAX_VALUE_CHARACTERS:
        raise LimitError(
            f"{name} can hold at most {MAX_VALUES:,} values and {MAX_VALUE_CHARACTERS:,} characters"
        )
    if not texts:
        return Cleaned({})
    match field_named(name).type:
        case "date":
            dates = [_date(text, day_first) for text in texts]
            problem = next((problem for _, problem in dates if problem), None)
            return Cleaned({name: [text for text, _ in dates]}, problem)
        case "number":
            try:
                return Cleaned({name: [typed(name, _with_point(name, text)) for text in texts]})
            except InputError as error:
                aside = set_aside(name)
                return Cleaned({aside: [*texts]}, ("value", f"{error}; kept as {aside}"))
    return Cleaned({name: [*texts]})


def clean_records(
    batch: Batch, records: list[Record], day_first: bool | None, depth: int = 0
) -> None:
    for record in records:
        batch.require_depth(depth)
        given, record.fields = record.fields, {}
        # An old address such as caf%E9.jpg stands for bytes that are not UTF-8.
        record.files = list(map(readable, record.files))
        record.key = record.key and readable(record.key)
        if len(given) > MAX_FIELDS:
            raise LimitError(f"{batch.name}, {record.origin}: at most {MAX_FIELDS} fields fit")
        for name, values in given.items():
            try:
                fields, problem = clean(field_name(name), values, day_first)
            except LimitError as error:
                raise LimitError(f"{batch.name}, {record.origin}: {error}") from None
            for stored, kept in fields.items():
                record.fields[stored] = record.fields.get(stored, []) + kept
            if problem:
                batch.report.problems.append(batch.problem(problem[0], record.origin, problem[1]))
        if not all(abs(time or 0) < _FOREVER for time in (record.start, record.end)):
            raise InputError(f"{batch.name}, {record.origin}: its time span is not a number")
        clean_records(batch, record.parts, day_first, depth + 1)


def _date(text: str, day_first: bool | None) -> tuple[str, tuple[ProblemKind, str] | None]:
    """A date keeps its wording, unless that is day and month in numbers, or a year like 1,891."""
    if text.isdecimal() and len(text) <= 5 and int(text) > _LAST_YEAR:
        meant = _SPREADSHEET_EPOCH + timedelta(int(text))
        return text, ("value", f"“{text}” may be a spreadsheet's {meant}; format it as a date")
    if parse_date(text) or _UNDATED.fullmatch(text):
        return text, None
    if number := _YEAR_AS_NUMBER.fullmatch(text):
        return number[1] + number[2], None
    readings: set[date] = set()
    if match := _DAY_AND_MONTH.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        for is_day_first, day, month in ((True, first, second), (False, second, first)):
            if day_first in (None, is_day_first) and parse_date(f"{year}-{month}-{day}"):
                readings.add(date(year, month, day))
        if len(readings) == 1:
            return f"{readings.pop()} {match[5] or ''}".strip(), None
    if readings:
        return text, ("date", "“{}” may be {} or {}".format(text, *sorted(readings)))
    return text, ("value", f"“{text[:80]}” is kept as written, but date filters cannot read it")


def _with_point(name: str, text: str) -> str:
    """1,234 is over a thousand, unless it counts degrees."""
    text, is_degrees = unicodedata.normalize("NFKC", text), name in ("latitude", "longitude")
    if (signed := _SIGN_BEHIND.fullmatch(text)) and (is_degrees or signed[2] == "-"):
        text = "-" * (signed[2] in "-SW") + signed[1]
    number = number_in(text.replace(",", ".") if is_degrees else text)
    return text if number is None else repr(number)
