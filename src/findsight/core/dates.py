"""Dates of any precision, as ranges of local time."""

import calendar
import re
from datetime import date, datetime
from typing import NamedTuple

_DAY = 86_400
_CIRCA_YEARS = 5

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number
    for number, month in enumerate(_MONTHS.split(), start=1)
    for spelling in (month, month[:3], month[:4])
}
_CIRCA = re.compile(r"(?:circa|ca|c|about|approx|~)\.? ?(\d.*)|(.*\d)[?~]")
_DECADE = re.compile(r"(\d{2,3})(?:0['\u2019]?s|x|u|-\??)")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th)[ -]c(?:entury|ent)?")
_NUMERIC = re.compile(
    r"(\d{3,4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)"
    r"(?:[t ](\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?)? ?(?:z|utc|[+-]\d\d(?::?\d\d)?)?)?)?)?"
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_DAY_NUMBER = r"(\d\d?)(?:st|nd|rd|th|\.)?"
_WORDED = re.compile(rf"(?:{_DAY_NUMBER}[ -])?([a-z]+)\.?,?[ -](?:{_DAY_NUMBER},? )?(\d{{3,4}})")
_YEAR_FIRST = re.compile(r"(\d{4}),? ([a-z]+)\.?(?: (\d\d?))?")
_MONTH_FIRST = re.compile(r"(\d\d?)[/.](\d{4})")
_SHORT_SPAN = re.compile(r"(\d\d)(\d\d)(?:[-/](1[3-9]|[2-9]\d)|–(\d\d))")  # 1901-02 is a month
_YEAR = re.compile(r"([12]\d{3})(s?)")
_SHORT_CHOICE = re.compile(r"(\d{4}) or (\d\d?)\b(?! [a-z])")  # 1767 or 9
_HEDGES = """
    about and approximately autumn between bulk c ca circa d early fall from late mid n or
    possibly probably spring summer to undated winter
    active born died established exhibited fl flourished founded
"""
_LOOSE_WORDS = {*_HEDGES.split(), *_MONTH_NUMBERS}
_SPAN_MARK = re.compile(r" ?(?:\.\.|–|—|/|-| to ) ?")
_IN_A_YEAR = rf"(?:{_DAY_NUMBER} ?)?(?:([a-z]{{3,}})\.?(?: {_DAY_NUMBER})?)?"
_YEAR_SHARED = re.compile(rf"{_IN_A_YEAR} ?(?:–|—|-| to ) ?{_IN_A_YEAR},? (\d{{4}})")


class DateRange(NamedTuple):
    """Seconds on the local clock, from `start` up to but not including `end`."""

    start: int
    end: int

    @property
    def years(self) -> range:
        first, last = (date.fromordinal(second // _DAY) for second in (self.start, self.end - 1))
        return range(first.year, last.year + 1)


def parse_date(text: str) -> DateRange | None:
    """Read a date as cameras and cataloguers write it, or return None.

    A time zone is dropped, since pictures are filtered and sorted by the local time of capture.
    Forms whose day and month could be swapped, such as 01/02/2024, are not dates here.
    """
    text = " ".join(text.lower().split()).replace("[", "").replace("]", "").removesuffix(".")
    if len(text) > 80:
        return None
    if single := _single(text):
        return single
    for mark in _SPAN_MARK.finditer(text):
        first, last = _single(text[: mark.start()]), _single(text[mark.end() :])
        if first and last and first.start < last.end:
            return DateRange(first.start, last.end)
    return _sharing_a_year(text) or _loosely(text)


def _sharing_a_year(text: str) -> DateRange | None:
    """A span that names its year once: "Dec. 17-18, 1987", "3 May to 2 June 1901"."""
    if not (match := _YEAR_SHARED.fullmatch(text)):
        return None
    ends = (
        (match[1] or match[3], match[2] or match[5]),
        (match[4] or match[6], match[5] or match[2]),
    )
    year = int(match[7])
    first, last = (f"{day or ''} {month}".strip() for day, month in ends)
    start, end = _single(f"{first} {year}"), _single(f"{last} {year}")
    if start and end and start.start >= end.end and ends[0][1] != ends[1][1]:  # over New Year
        start = _single(f"{first} {year - 1}")
    return DateRange(start.start, end.end) if start and end and start.start < end.end else None


def _loosely(text: str) -> DateRange | None:
    """The years in wording such as "between 1890 and 1895" or "1880-1910, bulk 1890s"."""
    text = _SHORT_CHOICE.sub(lambda m: f"{m[1]} or {m[1][: -len(m[2])]}{m[2]}", text)
    words = re.findall(r"\d+s?|[^\W\d]+", text)
    years = [year for year in map(_YEAR.fullmatch, words) if year]
    others = {word for word in words if not _YEAR.fullmatch(word)}
    if others & _MONTH_NUMBERS.keys():
        others = {word for word in others if not (word.isdecimal() and len(word) <= 2)}
    is_hedged = others or any(mark in text for mark in ",;?")
    if not (years and is_hedged and others <= _LOOSE_WORDS):
        return None
    if (day := _WORDED.fullmatch(text)) and (day[1] or day[3]):  # such as 30 February
        return None
    return _years(
        min(int(year[1]) for year in years), max(int(year[1]) + 9 * len(year[2]) for year in years)
    )


def _single(text: str) -> DateRange | None:
    try:
        if (match := _SHORT_SPAN.fullmatch(text)) and (end := match[3] or match[4]) > match[2]:
            return _years(int(match[1] + match[2]), int(match[1] + end))
        if match := _MONTH_FIRST.fullmatch(text):
            return _period(int(match[2]), int(match[1]))
        if (match := _YEAR_FIRST.fullmatch(text)) and match[2] in _MONTH_NUMBERS:
            days = [int(match[3])] if match[3] else []
            return _period(int(match[1]), _MONTH_NUMBERS[match[2]], *days)
        if match := _NUMERIC.fullmatch(text) or _COMPACT.fullmatch(text):
            return _period(*(int(part) for part in match.groups() if part))
        if match := _DECADE.fullmatch(text):
            return _years(int(match[1]) * 10, int(match[1]) * 10 + 9)
        if match := _CENTURY.fullmatch(text):
            return _years(max(1, int(match[1]) * 100 - 100), int(match[1]) * 100 - 1)
        if (match := _WORDED.fullmatch(text)) and match[2] in _MONTH_NUMBERS:
            days = [int(day) for day in (match[1], match[3]) if day][:1]
            return _period(int(match[4]), _MONTH_NUMBERS[match[2]], *days)
        if match := _CIRCA.fullmatch(text):
            about = match[1] or match[2]
            if about.isdecimal() and len(about) in (3, 4):
                return _years(int(about) - _CIRCA_YEARS, int(about) + _CIRCA_YEARS)
            return parse_date(about)
    except ValueError:  # a 13th month, or the 0000:00:00 of a camera with no clock
        pass
    return None


def _years(first: int, last: int) -> DateRange:
    return DateRange(_period(first).start, _period(last).end)


def _period(*parts: int) -> DateRange:
    """The year, month, day, hour, minute or second that the leading `parts` name."""
    year, month, day, hour, minute, second = parts + (1, 1, 1, 0, 0, 0)[len(parts) :]
    ordinal = datetime(year, month, day, hour, minute, second).toordinal()
    start = ordinal * _DAY + hour * 3600 + minute * 60 + second
    year_length = (365 + calendar.isleap(year)) * _DAY
    month_length = calendar.monthrange(year, month)[1] * _DAY
    return DateRange(start, start + (year_length, month_length, _DAY, 3600, 60, 1)[len(parts) - 1])
