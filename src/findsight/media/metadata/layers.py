"""Combine what several records say about one picture."""

from findsight.core.dates import parse_date
from findsight.core.fields import Fields
from findsight.media.metadata.values import FALLBACK_DATE, MAX_VALUES, holds_many


def overlay(*layers: Fields) -> Fields:
    """Later layers win, but lists are joined, and a date never replaces its own finer form."""
    fields: Fields = {}
    for layer in layers:
        for name, values in layer.items():
            earlier = fields.get(name)
            if earlier and holds_many(name):
                fields[name] = list(dict.fromkeys(earlier + values))[:MAX_VALUES]
            elif not (earlier and name == "date" and _lies_within(earlier[0], values[0])):
                fields[name] = values
    fallback = fields.pop(FALLBACK_DATE, None)
    if fallback and ("date" not in fields or _is_time_of_day(fallback[0], fields["date"][0])):
        fields["date"] = fallback
    return fields


def _lies_within(fine: object, coarse: object) -> bool:
    inner, outer = parse_date(str(fine)), parse_date(str(coarse))
    return bool(inner and outer and outer.start <= inner.start and inner.end <= outer.end)


def _is_time_of_day(moment: object, day: object) -> bool:
    return str(moment).startswith(f"{day}T")
