"""Which descriptors answer a query, with which weights and options."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from findsight.catalogue.filters import not_among
from findsight.core.encoding import DINOV2
from findsight.core.errors import InputError
from findsight.descriptors.base import Descriptor
from findsight.descriptors.registry import all_names, descriptor_named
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
    ready = columns if using is not None else [d for d in columns if not backlog(columns, d)]
    chosen = []
    for name, options in settings_of(ready, kind, using).items():
        if weight := options.pop("weight"):
            descriptor = by_name[name]
            column = columns[descriptor]
            chosen.append(Use(descriptor, column, float(weight), _options(descriptor, options)))
    if not chosen and kind != "text":
        raise InputError(f"no descriptor is in use for this {kind}; see `findsight descriptors`")
    return chosen


def backlog(columns: Mapping[Descriptor, Column], descriptor: Descriptor) -> int:
    """By how many pictures a descriptor of the second model is behind those of the first.

    Until it has caught up, it is no default, or it would keep those pictures out of the hits.
    """
    if descriptor.model != DINOV2:
        return 0
    first = [len(column) for d, column in columns.items() if d.needs_encoder and d.model != DINOV2]
    return max(max(first, default=0) - len(columns[descriptor]), 0)


def settings_of(
    descriptors: Iterable[Descriptor], kind: str, using: Iterable[str] | None
) -> dict[str, dict[str, Any]]:
    """Any form of `using` as options by descriptor, each with its "weight", which may be 0."""
    by_name = {descriptor.name: descriptor for descriptor in descriptors}
    if using is None:
        using = {name: d.answers[kind] for name, d in by_name.items() if kind in d.answers}
    settings = {}
    for name, given in _by_name(using).items():
        _require(by_name, name, kind)
        options = settings[name] = dict(given) if isinstance(given, Mapping) else {"weight": given}
        weight = options.setdefault("weight", 1)
        if not (isinstance(weight, int | float | np.number) and 0 <= weight <= _MAX_WEIGHT):
            raise InputError(f"the weight of {name} must be a number from 0 to {_MAX_WEIGHT:,}")
        if not weight and by_name[name].reads != "preview":
            del settings[name]  # feedback must not raise its weight, since stills have no rows
    return settings


def answering(kind: str, using: Iterable[str]) -> dict[str, Any]:
    """The part of `using` that suits one kind of query. Unknown names stay, to be reported."""
    return {
        name: use
        for name, use in _by_name(using).items()
        if name not in all_names() or kind in descriptor_named(name).answers
    }


def _by_name(using: Iterable[str]) -> Mapping[str, Any]:
    if isinstance(using, Mapping):
        return using
    return dict.fromkeys([using] if isinstance(using, str) else using, 1)


def _require(by_name: Mapping[str, Descriptor], name: str, kind: str) -> None:
    if name not in by_name:
        if name not in all_names():
            raise InputError(not_among(name, all_names(), "descriptor"))
        raise InputError(f"{name} is switched off; run `findsight descriptors --enable {name}`")
    if kind not in (answers := by_name[name].answers):
        raise InputError(f"{name} answers {' and '.join(answers) or 'no'} queries, but not {kind}")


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
