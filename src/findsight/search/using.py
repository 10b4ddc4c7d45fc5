"""Which descriptors answer a query, with which weights and options."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from findsight.catalogue.filters import not_among
from findsight.core.errors import InputError
from findsight.descriptors.base import Descriptor
from findsight.descriptors.registry import all_names
from findsight.store.column import Column

_MAX_WEIGHT = 1_000_000


class Use(NamedTuple):
    descriptor: Descriptor
    column: Column
    weight: float
    options: Any


def uses(columns: Mapping[Descriptor, Column], kind: str, using: Iterable[str] | None) -> list[Use]:
    """Of the descriptors that are switched on, those named in `using`, or else the defaults."""
    by_name = {descriptor.name: descriptor for descriptor in columns}
    if using is None:
        using = {name: d.answers[kind] for name, d in by_name.items() if d.answers.get(kind)}
    elif not isinstance(using, Mapping):
        using = dict.fromkeys([using] if isinstance(using, str) else using, 1)
    chosen = []
    for name, given in using.items():
        descriptor = _descriptor(by_name, name, kind)
        options = dict(given) if isinstance(given, Mapping) else {"weight": given}
        weight = options.pop("weight", 1)
        if not (isinstance(weight, int | float | np.number) and 0 <= weight <= _MAX_WEIGHT):
            raise InputError(f"the weight of {name} must be a number from 0 to {_MAX_WEIGHT:,}")
        if weight:
            column = columns[descriptor]
            chosen.append(Use(descriptor, column, float(weight), _options(descriptor, options)))
    if not chosen and kind != "text":
        raise InputError(f"no descriptor is in use for this {kind}; see `findsight descriptors`")
    return chosen


def _descriptor(by_name: Mapping[str, Descriptor], name: str, kind: str) -> Descriptor:
    if name not in by_name:
        if name not in all_names():
            raise InputError(not_among(name, all_names(), "descriptor"))
        raise InputError(f"{name} is switched off; run `findsight descriptors --enable {name}`")
    if kind not in (answers := by_name[name].answers):
        raise InputError(f"{name} answers {' and '.join(answers)} queries, but not {kind}")
    return by_name[name]


def _options(descriptor: Descriptor, given: Mapping[str, Any]) -> Any:
    if not given:
        return descriptor.Options()
    from pydantic import TypeAdapter, ValidationError

    names = [field.name for field in dataclasses.fields(descriptor.Options)]
    for name in given.keys() - names:
        raise InputError(f"{descriptor.name}: {not_among(name, names, 'option')}")
    try:
        return TypeAdapter(descriptor.Options).validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join([descriptor.name, *map(str, first["loc"][:1])])
        raise InputError(f"{place}: {first['msg'].removeprefix('Value error, ')}") from None
